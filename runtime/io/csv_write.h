// WriteToCsv, as generated code uses it.
#pragma once

#include "io/write.h"
#include "value/simd.h"

typedef struct {
  BeamString name;
  int open_record; // which of the row's open records it lies in, or -1; `name` then follows the field's own
  int field;       // and in which of its fields
} BeamCsvColumn;

typedef struct {
  BeamString prefix;
  const BeamType *type;
  int first_column; // how many columns come before it
} BeamCsvOpenRecord;

// What a writer's rows are made of.
typedef struct {
  const BeamCsvColumn *columns;
  int column_count;
  const BeamCsvOpenRecord *open_records;
  int open_count;
  BeamSource *const *const *readers; // those upstream that read open records; ends with NULL
} BeamCsvShape;

typedef struct {
  BeamWriter writer;
  BeamCsvShape shape;
  char delimiter;
  BeamString header;          // with its line end
  bool quotes_first[256];     // text that starts with this byte takes the careful path
  struct BeamCsvPlans *plans; // for open records
} BeamCsvWriter;

void beam_csv_writer_init(BeamCsvWriter *csv, const BeamStep *step, BeamCsvShape shape,
                          BeamWriteSettings settings);

// The room that a cell of text needs.
BEAM_INLINE size_t beam_csv_room(BeamString text) { return 2 * text.size + 4; }

typedef enum {
  BEAM_CSV_TEXT,
  BEAM_CSV_OPTIONAL_TEXT, // so that an empty one is quoted
  BEAM_CSV_VALUE,         // a number, a time or JSON, which no spreadsheet takes for a formula
} BeamCsvCellKind;

char *beam_csv_put_carefully(const BeamCsvWriter *csv, char *out, BeamString text, BeamCsvCellKind kind);

BEAM_INLINE char *beam_csv_put_text(const BeamCsvWriter *csv, char *out, BeamString text,
                                    BeamCsvCellKind kind) {
  uint8_t delimiter = (uint8_t)csv->delimiter;
  for (size_t at = 0;; at += 16) {
    BeamBytes bytes = beam_load_bytes(text.data + at);
    beam_store_bytes(out + at, bytes);
    unsigned specials =
        beam_byte_mask((BeamBytes)((bytes == delimiter) | (bytes == '"') | (bytes <= '\r'))) | 1u << 16;
    size_t plain = (size_t)__builtin_ctz(specials);
    if (BEAM_LIKELY(at + plain >= text.size)) break;
    if (plain < 16) return beam_csv_put_carefully(csv, out, text, kind);
  }
  if (text.size == 0
          ? kind == BEAM_CSV_OPTIONAL_TEXT
          : BEAM_UNLIKELY(csv->quotes_first[(uint8_t)*text.data] || text.data[text.size - 1] == ' '))
    return beam_csv_put_carefully(csv, out, text, kind);
  return out + text.size;
}

char *beam_csv_put_text_apart(const BeamCsvWriter *csv, char *out, BeamString text, BeamCsvCellKind kind);

// A time as text, in the writer's `time_format=` if it has one.
bool beam_csv_time_text(BeamContext *cx, const BeamCsvWriter *csv, int64_t time, BeamString *text);

// Quotes the first cell of a row that a reader would skip, and returns its new end.
char *beam_csv_disguise_row(const BeamCsvWriter *csv, char *start, char *end) BEAM_COLD;

// The room that a row needs besides its text. `plain_count` of its cells are numbers, times or bools.
BEAM_INLINE size_t beam_csv_row_room(size_t cell_count, size_t plain_count) {
  return 4 + cell_count + 32 * plain_count;
}

// Finishes the row that runs from the end of `out` up to `end`, with a delimiter after each cell.
BEAM_INLINE void beam_csv_end_row(BeamContext *cx, const BeamCsvWriter *csv, BeamBuffer *out, char *end,
                                  BeamString header, int column_count) {
  char *start = out->data + out->size;
  size_t size = (size_t)(end - start);
  end[-1] = '\n';
  bool is_header = *start == *header.data && size == header.size && memcmp(start, header.data, size) == 0;
  if (BEAM_UNLIKELY(size == (size_t)column_count || is_header)) end = beam_csv_disguise_row(csv, start, end);
  beam_buffer_advance(out, end);
  beam_wrote(cx, out);
}

// Writes a row that has open records. `cells` holds its declared columns, ready to write, and `records` each
// open record, or NULL where one is null.
bool beam_csv_write_open(BeamContext *cx, BeamCsvWriter *csv, BeamString key, const BeamString *cells,
                         const void *const *records);
void beam_csv_open_init(BeamCsvWriter *csv);
