// Gathers diagnostics, prints them with their source lines, and suggests spellings.
#include "support/diagnostic.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>

enum {
  MAX_PRINTED_ERRORS = 20,
  MAX_EXCERPT_BYTES = 160,
  CLIPPED_CONTEXT_BYTES = 60, // kept before the caret in a longer line
  MAX_COMPARED_LENGTH = 64,
};

// Gathering

static Diagnostic *add(Diagnostics *diagnostics, bool is_warning, Span span, const char *message) {
  Diagnostic *diagnostic = NEW(Diagnostic, .is_warning = is_warning, .span = span, .message = message);
  diagnostics->error_count += !is_warning;
  const char *key = format("%p %u %d %s", (const void *)span.source, span.start, is_warning, message);
  if (!map_get(&diagnostics->seen, key)) {
    map_put(&diagnostics->seen, key, diagnostic);
    vec_push(&diagnostics->all, diagnostic);
  }
  return diagnostic;
}

Diagnostic *diagnostic_error(Diagnostics *diagnostics, Span span, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  const char *message = format_list(template, arguments);
  va_end(arguments);
  return add(diagnostics, false, span, message);
}

Diagnostic *diagnostic_warning(Diagnostics *diagnostics, Span span, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  const char *message = format_list(template, arguments);
  va_end(arguments);
  return add(diagnostics, true, span, message);
}

void diagnostic_help(Diagnostic *diagnostic, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  diagnostic->help = format_list(template, arguments);
  va_end(arguments);
}

void diagnostic_note(Diagnostic *diagnostic, Span span, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  Note note = {span, format_list(template, arguments)};
  va_end(arguments);
  vec_push(&diagnostic->notes, note);
}

// Printing

typedef struct {
  const char *bold, *error, *warning, *note, *caret, *reset;
} Palette;

static const Palette PLAIN = {"", "", "", "", "", ""};
static const Palette COLOURED = {.bold = "\33[1m",
                                 .error = "\33[1;31m",
                                 .warning = "\33[1;35m",
                                 .note = "\33[1;36m",
                                 .caret = "\33[1;32m",
                                 .reset = "\33[0m"};

typedef struct {
  FILE *stream;
  Palette palette;
} Printer;

static bool is_unprintable(int32_t code_point) {
  if (code_point < 0 || utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC) return true;
  int direction = utf8proc_get_property(code_point)->bidi_class; // overrides would reorder the line
  return (direction >= UTF8PROC_BIDI_CLASS_LRE && direction <= UTF8PROC_BIDI_CLASS_LRO) ||
         (direction >= UTF8PROC_BIDI_CLASS_RLE && direction <= UTF8PROC_BIDI_CLASS_PDF) ||
         direction >= UTF8PROC_BIDI_CLASS_LRI;
}

// Appends text in a form that is safe for a terminal, and returns the columns that it takes.
static int add_visible(Builder *shown, const char *text, size_t size) {
  int width = 0;
  for (const char *end = text + size; text < end;) {
    int32_t code_point;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)text, end - text, &code_point);
    if (code_point == '\t') {
      builder_format(shown, "    ");
      width += 4;
    } else if (is_unprintable(code_point)) {
      builder_format(shown, "\uFFFD");
      width++;
    } else {
      builder_add(shown, text, (size_t)length);
      width += utf8proc_charwidth(code_point);
    }
    text += length > 0 ? length : 1;
  }
  return width;
}

static const char *visible(const char *text) {
  Builder shown = {0};
  add_visible(&shown, text, strlen(text));
  return builder_string(&shown);
}

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

// Without its line end.
static Span line_around(Span span) {
  const Source *source = span.source;
  int number = span_line(span);
  Span line = {source, source->line_starts.items[number - 1], (uint32_t)source->text.size};
  if (number < source->line_starts.count) line.end = source->line_starts.items[number] - 1;
  if (line.end > span.start && source->text.data[line.end - 1] == '\r' && source->text.data[line.end] == '\n')
    line.end--;
  return line;
}

static Span clip(Span line, uint32_t caret) {
  if (line.end - line.start <= MAX_EXCERPT_BYTES) return line;
  const char *text = line.source->text.data;
  Span part = line;
  part.start = caret - smaller(caret - line.start, CLIPPED_CONTEXT_BYTES);
  part.end = smaller(line.end, part.start + MAX_EXCERPT_BYTES);
  while (part.start < caret && (text[part.start] & 0xC0) == 0x80) part.start++;
  while (part.end > caret && (text[part.end] & 0xC0) == 0x80) part.end--;
  return part;
}

static void print_excerpt(const Printer *printer, Span span) {
  const char *text = span.source->text.data;
  Span line = line_around(span);
  uint32_t start = smaller(span.start, line.end);
  Span part = clip(line, start);
  uint32_t end = smaller(span.end > start ? span.end : start, part.end);
  Builder shown = {0};
  int indent = part.start > line.start ? add_visible(&shown, "...", 3) : 0;
  indent += add_visible(&shown, text + part.start, start - part.start);
  int width = add_visible(&shown, text + start, end - start);
  add_visible(&shown, text + end, part.end - end);

  const char *number = format("%5d", span_line(span));
  fprintf(printer->stream, "%s | %s%s\n", number, builder_string(&shown), part.end < line.end ? "..." : "");
  fprintf(printer->stream, "%*s | %*s%s^", (int)strlen(number), "", indent, "", printer->palette.caret);
  for (int i = 1; i < width; i++) fputc('~', printer->stream);
  fprintf(printer->stream, "%s\n", printer->palette.reset);
}

static void print_located(const Printer *printer, Span span, const char *colour, const char *severity,
                          const char *message) {
  const Palette *palette = &printer->palette;
  const char *place =
      span.source ? format("%s:%d:%d", span.source->path, span_line(span), span_column(span)) : "beamcc";
  fprintf(printer->stream, "%s%s: %s%s:%s %s\n", palette->bold, visible(place), colour, severity,
          palette->reset, visible(message));
  if (span.source) print_excerpt(printer, span);
}

static void print_diagnostic(const Printer *printer, const Diagnostic *diagnostic) {
  const Palette *palette = &printer->palette;
  if (diagnostic->is_warning)
    print_located(printer, diagnostic->span, palette->warning, "warning", diagnostic->message);
  else
    print_located(printer, diagnostic->span, palette->error, "error", diagnostic->message);
  if (diagnostic->help)
    fprintf(printer->stream, "  %shelp:%s %s\n", palette->note, palette->reset, visible(diagnostic->help));
  vec_each (note, diagnostic->notes) print_located(printer, note.span, palette->note, "note", note.message);
}

static bool wants_colour(FILE *stream) {
  const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(fileno(stream)) && !(no_colour && *no_colour) && !(terminal && same(terminal, "dumb"));
}

void diagnostics_print(const Diagnostics *diagnostics, FILE *stream) {
  Printer printer = {stream, wants_colour(stream) ? COLOURED : PLAIN};
  int errors = 0;
  vec_each (diagnostic, diagnostics->all) {
    errors += !diagnostic->is_warning;
    if (diagnostic->is_warning ? !diagnostics->error_count : errors <= MAX_PRINTED_ERRORS)
      print_diagnostic(&printer, diagnostic);
  }
  int hidden = errors - MAX_PRINTED_ERRORS;
  if (hidden > 0) fprintf(stream, "beamcc: %d more error%s not shown\n", hidden, hidden == 1 ? "" : "s");
}

// Spelling

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

// The insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`, ignoring case.
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
  uint32_t cost[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1];
  for (uint32_t i = 0; i <= a_length; i++) cost[i][0] = i;
  for (uint32_t j = 0; j <= b_length; j++) cost[0][j] = j;
  for (uint32_t i = 1; i <= a_length; i++) {
    for (uint32_t j = 1; j <= b_length; j++) {
      uint32_t replaced = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
      cost[i][j] = smaller(replaced, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[a_length][b_length];
}

const char *closest_word(const char *word, Strings candidates) {
  uint32_t length = (uint32_t)strlen(word);
  if (length > MAX_COMPARED_LENGTH) return NULL;
  const char *closest = NULL;
  uint32_t too_far = length / 3 + 1;
  vec_each (candidate, candidates) {
    uint32_t candidate_length = (uint32_t)strlen(candidate);
    if (candidate_length > MAX_COMPARED_LENGTH) continue;
    uint32_t distance = edit_distance(word, length, candidate, candidate_length);
    bool wins_tie = closest && distance == too_far && closest[0] != word[0] && candidate[0] == word[0];
    if (distance < too_far || wins_tie) {
      closest = candidate;
      too_far = distance;
    }
  }
  return closest;
}
