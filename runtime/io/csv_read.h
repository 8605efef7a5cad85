// ReadFromCsv, as generated code uses it. Plain cells are read inline, and all others out of line.
#pragma once

#include "io/read.h"
#include "value/number_text.h"
#include "value/rest.h"
#include "value/text.h"
#include "value/time.h"

// How one file is laid out.
typedef struct {
  const BeamType *type;
  const BeamReadSettings *settings;
  const BeamColumns *open_columns; // for an open record
  char delimiter, point;
  bool has_plain_numbers; // no null marker looks like one
  bool has_plain_times;
  bool doubts_point; // `1.500` may be a thousand and a half
  uint32_t column_count;
  BeamString header;
  uint64_t header_start, header_mask; // its first bytes, to spot a repeat cheaply
  uint32_t columns[];                 // of each declared field
} BeamCsvLayout;

typedef struct {
  const char *text;
  const uint32_t *ends, *row, *last;
  const BeamCsvLayout *layout;
  const uint32_t *cells; // the ends of the current row's
  bool is_sound;         // if not, the context says why
} BeamCsvRows;

BeamSource *beam_csv_source(const BeamStep *step, const BeamType *type, BeamReadSettings settings);
BeamCsvRows beam_csv_rows(BeamContext *cx);

// The current row, without its line end.
BEAM_INLINE BeamString beam_csv_row_text(const BeamCsvRows *rows) {
  const char *start = rows->text + (rows->cells[-1] + 1),
             *end = rows->text + rows->ends[(rows->row[-1] & ~BEAM_FLAWED) - 1];
  return beam_string_between(start, end - (end > start && end[-1] == '\r'));
}

typedef enum { BEAM_ROW_SOUND, BEAM_ROW_SKIPPED, BEAM_ROW_BROKEN } BeamRowKind;
BeamRowKind beam_csv_classify(BeamContext *cx, const BeamCsvLayout *layout, BeamString row,
                              uint32_t cell_count);

BEAM_INLINE bool beam_next_row(BeamContext *cx, BeamCsvRows *rows) {
  const BeamCsvLayout *layout = rows->layout;
  while (rows->row < rows->last) {
    uint32_t first = rows->row[-1] & ~BEAM_FLAWED, after = *rows->row++;
    rows->cells = rows->ends + first;
    const char *start = cx->record = rows->text + (rows->cells[-1] + 1),
               *end = rows->text + rows->ends[(after & ~BEAM_FLAWED) - 1];
    uint32_t count = after - first - (end[-1] == '\r' && end > start); // a flawed row keeps its mark
    bool may_be_blank = (uint8_t)*start <= ' ' || *start == layout->delimiter;
    bool may_be_header =
        (beam_load64(start) & layout->header_mask) == layout->header_start || *start == '\xef';
    rows->is_sound = true;
    if (BEAM_LIKELY(count == layout->column_count && !may_be_blank && !may_be_header)) return true;
    BeamRowKind kind = beam_csv_classify(cx, layout, beam_csv_row_text(rows), count);
    rows->is_sound = kind == BEAM_ROW_SOUND;
    if (kind != BEAM_ROW_SKIPPED) return true;
  }
  return false;
}

BEAM_INLINE BeamString beam_csv_cell(const BeamCsvRows *rows, int field) {
  const uint32_t *end = rows->cells + rows->layout->columns[field];
  uint32_t start = end[-1] + 1;
  return (BeamString){rows->text + start, *end - start};
}

typedef struct {
  enum { BEAM_CELL_FAILED, BEAM_CELL_NULL, BEAM_CELL_VALUE } state;
  union {
    int64_t integer;
    double real;
    bool boolean;
    BeamString string;
  };
} BeamCell;

// Reads any cell of any type.
BeamCell beam_csv_parse_cell(BeamContext *cx, const BeamCsvLayout *layout, int field, BeamString cell);

// Each of these reads a field of the current row. `present` is NULL unless the field is optional.
// The `_apart` form is the same but not inline.
#define BEAM_CSV_READER(name, Type, member, is_plain)                                                        \
  BEAM_INLINE bool name(BeamContext *cx, const BeamCsvRows *rows, int field, Type *value, bool *present) {   \
    const BeamCsvLayout *layout = rows->layout;                                                              \
    BeamString cell = beam_csv_cell(rows, field);                                                            \
    *value = (Type){0};                                                                                      \
    if (present && !(*present = cell.size > 0)) return true;                                                 \
    if (BEAM_LIKELY(is_plain)) return true;                                                                  \
    BeamCell parsed = beam_csv_parse_cell(cx, layout, field, cell);                                          \
    *value = parsed.member;                                                                                  \
    if (present) *present = parsed.state == BEAM_CELL_VALUE;                                                 \
    return parsed.state != BEAM_CELL_FAILED;                                                                 \
  }                                                                                                          \
  static BEAM_APART __attribute__((unused)) bool name##_apart(BeamContext *cx, const BeamCsvRows *rows,      \
                                                              int field, Type *value, bool *present) {       \
    return name(cx, rows, field, value, present);                                                            \
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
BEAM_CSV_READER(beam_csv_int, int64_t, integer, (layout->has_plain_numbers && beam_scan_int(cell, value)))
BEAM_CSV_READER(beam_csv_float, double, real,
                layout->has_plain_numbers && !(layout->doubts_point && (cell.data + cell.size)[-4] == '.') &&
                    beam_scan_decimal(cell, layout->point, value))
BEAM_CSV_READER(beam_csv_timestamp, int64_t, integer,
                (layout->has_plain_times && beam_try_timestamp(cell, value)))
BEAM_CSV_READER(beam_csv_duration, int64_t, integer, false)
BEAM_CSV_READER(beam_csv_bool, bool, boolean,
                !layout->settings->has_nulls && (*value = beam_string_equal(cell, BEAM_STRING("true"))) !=
                                                    beam_string_equal(cell, BEAM_STRING("false")))
BEAM_CSV_READER(beam_csv_string, BeamString, string,
                (*value = cell, *cell.data != '"' && *cell.data != ' ' &&
                                    (cell.data + cell.size)[-1] != ' ' &&
                                    !(present && layout->settings->has_nulls)))
// NOLINTEND(bugprone-macro-parentheses)

// The undeclared cells of the current row.
void beam_csv_rest(BeamContext *cx, const BeamCsvLayout *layout, const char *text, const uint32_t *cells,
                   void *rest);
