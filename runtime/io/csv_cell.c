// Reads the cells that are not plain: quoted, padded, missing, grouped, or wrong.
#include "io/csv.h"

#include <ctype.h>

static bool is_null_marker(const BeamCsvLayout *layout, BeamKind kind, BeamString text) {
  static const BeamString usual[] = {BEAM_STRING_INIT("NA"), BEAM_STRING_INIT("N/A"),
                                     BEAM_STRING_INIT("#N/A"), BEAM_STRING_INIT("NULL"),
                                     BEAM_STRING_INIT("NaN")};
  const BeamReadSettings *settings = layout->settings;
  for (int64_t i = 0; i < settings->nulls.count; i++)
    if (beam_string_equal(text, BEAM_ITEMS(BeamString, settings->nulls)[i])) return true;
  for (size_t i = 0; !settings->has_nulls && kind != BEAM_KIND_STRING && i < sizeof usual / sizeof *usual;
       i++)
    if (text.size == usual[i].size && beam_starts_with_any_case(text, usual[i])) return true;
  return false;
}

// The size of the group mark at `at`: the other decimal mark, or a space, breaking or not.
static size_t group_mark(const char *at, char point) {
  if (*at == ' ' || *at == (point == '.' ? ',' : '.')) return 1;
  return memcmp(at, "\u00a0", 2) == 0 ? 2 : memcmp(at, "\u202f", 3) == 0 ? 3 : 0;
}

static size_t count_digits(const char *at, const char *end) {
  size_t count = 0;
  while (at + count < end && isdigit((unsigned char)at[count])) count++;
  return count;
}

// Rewrites a number that uses `point` in the plain form. False if it misuses the other mark.
static bool normalize(BeamContext *cx, BeamString text, char point, bool may_group, BeamString *plain) {
  const char *at = text.data, *end = at + text.size;
  char *start = beam_allocate(cx, text.size), *out = start;
  if (at < end && (*at == '-' || *at == '+')) *out++ = *at++;
  size_t lead = count_digits(at, end);
  may_group &= lead >= 1 && lead <= 3 && *at != '0';
  for (size_t digits = lead;; digits = 3) {
    out = mempcpy(out, at, digits);
    at += digits;
    size_t mark = may_group && at < end ? group_mark(at, point) : 0;
    if (!mark || count_digits(at + mark, end) != 3) break;
    at += mark;
  }
  for (; at < end; at++) {
    if (*at != point && (*at == '.' || *at == ',')) return false;
    *out++ = (char)(*at == point ? '.' : *at);
  }
  *plain = beam_string_between(start, out);
  return true;
}

static bool read_with(BeamContext *cx, BeamKind kind, BeamString text, char point, bool may_group,
                      BeamCell *cell) {
  if ((point != '.' || may_group) && !normalize(cx, text, point, may_group, &text)) return false;
  return kind == BEAM_KIND_INT ? beam_parse_whole_number(text, &cell->integer)
                               : beam_parse_float_strict(text, &cell->real);
}

// Whether it is one group of three after a mark, which is a fraction under one convention and not the other.
static bool has_two_readings(BeamContext *cx, BeamString text) {
  BeamCell with_point, with_comma;
  return read_with(cx, BEAM_KIND_FLOAT, text, '.', true, &with_point) &&
         read_with(cx, BEAM_KIND_FLOAT, text, ',', true, &with_comma) && with_point.real != with_comma.real &&
         !__builtin_isnan(with_point.real);
}

// Returns what is wrong, to follow the cell in a message, or NULL.
static const char *read_number(BeamContext *cx, const BeamCsvLayout *layout, BeamKind kind, BeamString text,
                               BeamCell *cell) {
  bool may_be_grouped = text.size > 4 && text.data[text.size - 4] == ',';
  if (kind == BEAM_KIND_FLOAT && layout->doubts_point && !may_be_grouped &&
      beam_scan_decimal(text, ',', &cell->real))
    return NULL; // the usual `19,99`
  const char *problem = kind == BEAM_KIND_INT ? "is not an int" : "is not a float";
  if (layout->settings->decimal.data)
    return read_with(cx, kind, text, layout->point, true, cell) ? NULL : problem;
  bool has_comma = memchr(text.data, ',', text.size);
  if ((layout->doubts_point || has_comma) && has_two_readings(cx, text))
    return "is ambiguous: say decimal=\".\" or decimal=\",\"";
  if (read_with(cx, kind, text, layout->doubts_point && has_comma ? ',' : '.', false, cell)) return NULL;
  if (read_with(cx, kind, text, '.', true, cell)) return "has its digits in groups: say decimal=\".\"";
  if (read_with(cx, kind, text, ',', true, cell))
    return "is not written with a decimal point: say decimal=\",\"";
  if (kind != BEAM_KIND_INT || !beam_parse_float_strict(text, &cell->real)) return problem;
  return __builtin_fabs(cell->real) < 0x1p63 ? "is not a whole number" : "does not fit in an int";
}

static const char *read_time(const BeamCsvLayout *layout, BeamString text, BeamCell *cell) {
  BeamString format = layout->settings->time_format;
  if (format.data)
    return beam_try_timestamp_as(text, format, &cell->integer)
               ? NULL
               : "is not a real time in the form of time_format=";
  if (beam_try_timestamp(text, &cell->integer)) return NULL;
  return "is not a real ISO 8601 time in the years 1 to 9999; for another form, say time_format=";
}

static const char *read_value(BeamContext *cx, const BeamCsvLayout *layout, BeamKind kind, BeamString text,
                              BeamCell *cell) {
  if (kind == BEAM_KIND_TIMESTAMP) return read_time(layout, text, cell);
  if (kind == BEAM_KIND_BOOL)
    return beam_try_bool(text, &cell->boolean) ? NULL : "is not true, false, yes, no, 1 or 0";
  if (kind == BEAM_KIND_DURATION)
    return beam_try_duration(text, &cell->integer) ? NULL : "is not a duration such as 90s";
  return read_number(cx, layout, kind, text, cell);
}

BeamCell beam_csv_parse_cell(BeamContext *cx, const BeamCsvLayout *layout, int field, BeamString cell) {
  const BeamField *declared = &layout->type->fields[field];
  bool is_optional = declared->type->kind == BEAM_KIND_OPTIONAL, is_quoted = cell.size && *cell.data == '"';
  BeamKind kind = (is_optional ? declared->type->item : declared->type)->kind;
  BeamString text = beam_unquote_cell(cell, is_quoted ? beam_allocate(cx, cell.size) : NULL);
  if (kind == BEAM_KIND_STRING) {
    bool is_null = is_optional && (text.size ? is_null_marker(layout, kind, text) : !is_quoted);
    return (BeamCell){is_null ? BEAM_CELL_NULL : BEAM_CELL_VALUE, .string = text};
  }
  if (is_quoted) text = beam_trim(text);
  bool is_null = text.size == 0 || is_null_marker(layout, kind, text);
  BeamCell result = {.state = is_null ? BEAM_CELL_NULL : BEAM_CELL_VALUE};
  const char *problem = !is_null      ? read_value(cx, layout, kind, text, &result)
                        : is_optional ? NULL
                                      : "is a missing value; to allow those, end the field's type with `?`";
  if (!problem) return result;
  BeamBuffer *cause = &cx->cause;
  cause->size = 0;
  beam_append_cstring(cause, "column `");
  beam_append_string(cause, declared->name);
  beam_append_cstring(cause, "`: ");
  beam_append_cstring(cause, beam_quoted(cx, text));
  beam_append_char(cause, ' ');
  beam_append_cstring(cause, problem);
  return (BeamCell){.state = BEAM_CELL_FAILED};
}
