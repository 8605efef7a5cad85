// Numbers, durations, strings and names, from the text that the lexer matched.
#include "syntax/literal.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

static const char DIGITS[] = "0123456789", HEX_DIGITS[] = "0123456789abcdefABCDEF";

// Numbers

static const char *without_underscores(Span span) {
  Text text = span_text(span);
  char *plain = allocate(text.size + 1), *end = plain;
  for (size_t i = 0; i < text.size; i++)
    if (text.data[i] != '_') *end++ = text.data[i];
  return plain;
}

Ast *literal_int(Parser *p, Span span) {
  const char *text = without_underscores(span), *digits = text + (*text == '-');
  bool is_hex = tolower(digits[1]) == 'x';
  errno = 0;
  int64_t value = strtoll(text, NULL, is_hex ? 16 : 10);
  if (errno == ERANGE)
    diagnostic_help(
        diagnostic_error(p->diagnostics, span, "this number does not fit in a 64-bit int"),
        "ints run from -9223372036854775808 to 9223372036854775807; a float, like `1e19`, can be larger");
  else if (!is_hex && *digits == '0' && value)
    diagnostic_help(diagnostic_error(p->diagnostics, span, "an int cannot start with a zero"), "write `%lld`",
                    (long long)value);
  return NEW(Ast, .kind = AST_INT, .span = span, .integer = value);
}

Ast *literal_float(Parser *p, Span span) {
  double value = strtod(without_underscores(span), NULL);
  if (isinf(value))
    diagnostic_help(diagnostic_error(p->diagnostics, span, "this number is too large for a float"),
                    "the largest float is about 1.8e308");
  return NEW(Ast, .kind = AST_FLOAT, .span = span, .real = value);
}

static int64_t microseconds_in(const char *unit) {
  if (same(unit, "ms")) return 1000;
  int64_t seconds = *unit == 'd' ? 86400 : *unit == 'h' ? 3600 : *unit == 'm' ? 60 : 1;
  return seconds * 1000000;
}

// Long multiplication of 0.DIGITS by `unit`. False if the product is not whole.
static bool scale_fraction(const char *digits, int64_t unit, int64_t *product) {
  *product = 0;
  for (size_t i = strspn(digits, DIGITS); i-- > 0;) {
    *product += (digits[i] - '0') * unit;
    if (*product % 10) return false;
    *product /= 10;
  }
  return true;
}

Ast *literal_duration(Parser *p, Span span) {
  const char *text = without_underscores(span);
  int64_t unit = microseconds_in(text + strspn(text, "-.0123456789")), fraction = 0, total = 0;
  char *rest;
  int64_t whole = strtoll(text, &rest, 10); // saturates, and then the product overflows
  if (*rest == '.' && !scale_fraction(rest + 1, unit, &fraction))
    diagnostic_help(
        diagnostic_error(p->diagnostics, span, "a duration must be a whole number of microseconds"),
        "the shortest is `0.001ms`");
  else if (__builtin_mul_overflow(whole, unit, &total) ||
           __builtin_add_overflow(total, *text == '-' ? -fraction : fraction, &total))
    diagnostic_help(diagnostic_error(p->diagnostics, span, "this duration is too large"),
                    "the longest is about `106751991d`");
  return NEW(Ast, .kind = AST_DURATION, .span = span, .integer = total);
}

// Strings

// These append the escape at the start of `rest` and return its size, or report it and return 0.

static uint32_t add_code_point(Parser *p, Builder *value, Span rest) {
  const char *text = rest.source->text.data + rest.start;
  uint32_t digit_count = text[2] == '{' ? (uint32_t)strspn(text + 3, HEX_DIGITS) : 0;
  if (!digit_count || text[3 + digit_count] != '}') {
    rest.end = rest.start + 2;
    diagnostic_help(diagnostic_error(p->diagnostics, rest, "`\\u` needs hexadecimal digits in braces"),
                    "write it like `\\u{e9}`; in a raw string, r\"...\", a backslash is plain text");
    return 0;
  }
  rest.end = rest.start + digit_count + 4;
  long code_point = strtol(text + 3, NULL, 16);
  if (code_point > 0x10FFFF || !utf8proc_codepoint_valid((int32_t)code_point)) {
    diagnostic_help(diagnostic_error(p->diagnostics, rest, "this is not a Unicode character"),
                    "code points run up to 10FFFF, leaving out the surrogates D800 to DFFF");
    return 0;
  }
  uint8_t bytes[4];
  builder_add(value, (char *)bytes, (size_t)utf8proc_encode_char((int32_t)code_point, bytes));
  return rest.end - rest.start;
}

static uint32_t add_escape(Parser *p, Builder *value, Span rest) {
  static const char letters[] = "ntr0\\\"'", meanings[] = "\n\t\r\0\\\"'";
  char letter = rest.end - rest.start > 1 ? rest.source->text.data[rest.start + 1] : '\0';
  if (letter == 'u') return add_code_point(p, value, rest);
  const char *known = letter ? strchr(letters, letter) : NULL;
  if (known) {
    builder_add(value, &meanings[known - letters], 1);
    return 2;
  }
  rest.end = rest.start + (isgraph((unsigned char)letter) ? 2 : 1);
  diagnostic_help(diagnostic_error(p->diagnostics, rest, "unknown escape `%s`", span_text(rest).data),
                  "write `\\\\` for a backslash, or use a raw string, r\"...\", for a regex or a path");
  return 0;
}

static Text unescape(Parser *p, Span rest, bool has_doubled_braces) {
  Builder value = {0};
  while (rest.start < rest.end) {
    const char *next = rest.source->text.data + rest.start;
    if (*next == '\\') {
      uint32_t size = add_escape(p, &value, rest);
      if (!size) break;
      rest.start += size;
    } else {
      builder_add(&value, next, 1);
      rest.start += has_doubled_braces && (*next == '{' || *next == '}') ? 2 : 1;
    }
  }
  return (Text){builder_string(&value), value.size};
}

Ast *literal_string(Parser *p, Span span) {
  bool is_raw = span.source->text.data[span.start] == 'r';
  Span inside = {span.source, span.start + (is_raw ? 2 : 1), span.end - 1};
  return NEW(Ast, .kind = AST_STRING, .span = span,
             .string = is_raw ? span_text(inside) : unescape(p, inside, false));
}

Ast *literal_format_text(Parser *p, Span span) {
  return NEW(Ast, .kind = AST_STRING, .span = span, .string = unescape(p, span, true));
}

// Names

static const char *text_without_nul(Parser *p, Span span, const char *what) {
  Text text = span_text(span);
  if (strlen(text.data) != text.size)
    diagnostic_error(p->diagnostics, span, "%s cannot hold a NUL character", what);
  return text.data;
}

Name literal_format_spec(Parser *p, Span span) {
  span.start++;
  return (Name){text_without_nul(p, span, "a format spec"), span};
}

Name literal_name(Parser *p, Span span) {
  Span inside = span;
  if (span.source->text.data[span.start] == '`') inside = (Span){span.source, span.start + 1, span.end - 1};
  if (inside.start == inside.end) diagnostic_error(p->diagnostics, span, "a name cannot be empty");
  return (Name){text_without_nul(p, inside, "a name"), span};
}
