// Writing ints, floats and strings in a parsed format.
#include "value/format.h"

#include "value/number_text.h"
#include "value/text.h"
#include "value/utf8.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { DEFAULT_PRECISION = 6, LONGEST_FLOAT = DBL_MAX_10_EXP + BEAM_FORMAT_LIMIT + 8 };

// A number before it is grouped and padded.
typedef struct {
  bool is_negative;
  BeamString text; // with no sign
  size_t whole;    // how many digits start it
  size_t group;    // how many of them go between separators
} Number;

static void append_fill(BeamBuffer *buffer, const BeamFormat *format, size_t count) {
  if (count == 0) return;
  char *out = beam_buffer_reserve(buffer, count * BEAM_CODE_POINT_TEXT);
  while (count--) out = beam_put_code_point(out, (uint32_t)format->fill);
  beam_buffer_advance(buffer, out);
}

static size_t padding_for(const BeamFormat *format, size_t length) {
  return (size_t)format->width > length ? (size_t)format->width - length : 0;
}

static size_t padding_after(const BeamFormat *format, size_t padding) {
  return format->align == '<' ? padding : format->align == '^' ? (padding + 1) / 2 : 0;
}

void beam_format_string(BeamBuffer *buffer, BeamString text, const BeamFormat *format) {
  if (format->precision >= 0) text = beam_string_slice(text, 0, format->precision);
  size_t padding = padding_for(format, (size_t)beam_string_length(text)),
         after = padding_after(format, padding);
  append_fill(buffer, format, padding - after);
  beam_append_string(buffer, text);
  append_fill(buffer, format, after);
}

// Leading zeros make the whole part up to `digits`.
static void append_grouped(BeamBuffer *buffer, const Number *number, size_t digits, char separator) {
  char *out = beam_buffer_reserve(buffer, 2 * digits);
  for (size_t left = digits; left > 0; left--) {
    if (left < digits && left % number->group == 0) *out++ = separator;
    *out++ = left > number->whole ? '0' : number->text.data[number->whole - left];
  }
  beam_buffer_advance(buffer, out);
  beam_append_string(buffer, beam_drop_bytes(number->text, number->whole));
}

static void append_number(BeamBuffer *buffer, const Number *number, const BeamFormat *format) {
  char sign = number->is_negative ? '-' : (char)format->sign;
  size_t length = (sign != 0) + number->text.size, digits = number->whole;
  bool is_grouped = format->grouping && digits;
  if (is_grouped) length += (digits - 1) / number->group;
  if (is_grouped && format->fill == '0' && format->align == '=') // such zeros are grouped too
    for (; length < (size_t)format->width; digits++) length += 1 + (digits % number->group == 0);
  size_t padding = padding_for(format, length), after = padding_after(format, padding);
  if (format->align != '=') append_fill(buffer, format, padding - after);
  if (sign) beam_append_char(buffer, sign);
  if (format->align == '=') append_fill(buffer, format, padding);
  if (is_grouped)
    append_grouped(buffer, number, digits, (char)format->grouping);
  else
    beam_append_string(buffer, number->text);
  append_fill(buffer, format, after);
}

static char *put_fixed(char *out, double magnitude, int places) {
  uint64_t scaled;
  if (!beam_scale_by_ten(magnitude, places, &scaled))
    return out + snprintf(out, LONGEST_FLOAT, "%.*f", places, magnitude);
  uint64_t scale = beam_powers_of_ten[places], fraction = scaled % scale;
  out = beam_put_unsigned(out, scaled / scale);
  if (places == 0) return out;
  *out++ = '.';
  for (; places > 8; places -= 8, fraction %= beam_powers_of_ten[places])
    out = beam_put_padded(out, (uint32_t)(fraction / beam_powers_of_ten[places - 8]), 8);
  return beam_put_padded(out, (uint32_t)fraction, places);
}

static char *put_scientific(char *out, double magnitude, int places) {
  return out + snprintf(out, LONGEST_FLOAT, "%.*e", places, magnitude);
}

static char *put_general(char *out, double magnitude, int digits) {
  return out + snprintf(out, LONGEST_FLOAT, "%.*g", digits, magnitude);
}

// A precision with no type is `g`, except that a whole number gets ".0" if that fits, or else an exponent.
static char *put_untyped(char *out, double magnitude, int digits) {
  char *end = put_general(out, magnitude, digits);
  if (strpbrk(out, ".e")) return end;
  if (end - out < digits) return beam_put_string(end, BEAM_STRING(".0"));
  while (end > out + 1 && end[-1] == '0') end--;
  return put_scientific(out, magnitude, (int)(end - out) - 1);
}

static char *put_magnitude(char *out, double magnitude, const BeamFormat *format) {
  int precision = format->precision < 0 ? DEFAULT_PRECISION : format->precision;
  if (!isfinite(magnitude) || (!format->type && format->precision < 0)) return beam_put_float(out, magnitude);
  switch (format->type) {
  case 0: return put_untyped(out, magnitude, BEAM_MAX(precision, 1));
  case 'e':
  case 'E': return put_scientific(out, magnitude, precision);
  case 'g':
  case 'G': return put_general(out, magnitude, precision);
  default: return put_fixed(out, magnitude, precision);
  }
}

static void capitalise(char *at, const char *end) {
  for (; at < end; at += sizeof(BeamBytes)) beam_store_bytes(at, beam_flip_case(beam_load_bytes(at), 'a'));
}

void beam_format_float(BeamBuffer *buffer, double x, const BeamFormat *format) {
  char text[LONGEST_FLOAT + BEAM_SLACK];
  char *end = put_magnitude(text, fabs(format->type == '%' ? x * 100 : x), format);
  if (format->type == '%') *end++ = '%';
  if (format->type >= 'A' && format->type <= 'Z') capitalise(text, end);
  Number number = {
      .is_negative = signbit(x) && !isnan(x), .text = beam_string_between(text, end), .group = 3};
  while (format->grouping && text + number.whole < end && beam_is_digit(text[number.whole])) number.whole++;
  append_number(buffer, &number, format);
}

// In base 2^`bits`.
static char *put_binary(char *out, uint64_t n, int bits) {
  for (int shift = (63 - __builtin_clzll(n | 1)) / bits * bits; shift >= 0; shift -= bits)
    *out++ = "0123456789abcdef"[n >> shift & ((1u << bits) - 1)];
  return out;
}

void beam_format_int(BeamBuffer *buffer, int64_t n, const BeamFormat *format) {
  int type = format->type, bits = type == 'x' || type == 'X' ? 4 : type == 'o' ? 3 : type == 'b';
  if (!bits && type && type != 'd') {
    beam_format_float(buffer, (double)n, format);
    return;
  }
  char text[64 + BEAM_SLACK];
  char *end = bits ? put_binary(text, beam_magnitude(n), bits) : beam_put_unsigned(text, beam_magnitude(n));
  if (type == 'X') capitalise(text, end);
  BeamString digits = beam_string_between(text, end);
  append_number(buffer,
                &(Number){.is_negative = n < 0, .text = digits, .whole = digits.size, .group = bits ? 4 : 3},
                format);
}
