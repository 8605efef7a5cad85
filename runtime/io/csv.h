// What the files of the CSV reader share.
#pragma once

#include "io/csv_read.h"
#include "io/reader.h"

enum { BEAM_MOST_COLUMNS = 65536 };

typedef enum { BEAM_ROW_WHOLE, BEAM_ROW_UNFINISHED, BEAM_QUOTE_UNCLOSED, BEAM_TEXT_AFTER_QUOTE } BeamRowEnd;

// Appends the ends of one row's cells to the index, a byte at a time. A row with a broken quote ends with the
// line on which that quote opens. `text` ends with a line end if `is_last`.
BeamRowEnd beam_csv_scan_row(BeamIndex *index, const char *text, size_t from, size_t size, bool is_last,
                             char delimiter);

// Finds a file's header and makes its layout.
BeamProgress beam_csv_begin(BeamContext *cx, BeamChunk *chunk);

// The runs of undeclared columns follow a layout's `columns`: their count, then each one's first and last.
static inline uint32_t *beam_csv_runs(const BeamCsvLayout *layout) {
  return (uint32_t *)layout->columns + layout->type->field_count;
}
