// Finds the rows of a CSV file, and says what is wrong with a broken one.
#include "io/csv.h"

#include "value/utf8.h"

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static BeamRowEnd end_row(BeamIndex *index, const char *text, size_t at, BeamRowEnd how) {
  index->ends[index->end_count++] = (uint32_t)at;
  if (text[at] == '\r' && text[at + 1] == '\n') index->ends[index->end_count++] = (uint32_t)at + 1;
  index->rows[index->row_count++] = (uint32_t)index->end_count | (how == BEAM_ROW_WHOLE ? 0 : BEAM_FLAWED);
  return how;
}

// The offset after the quote that closes the cell opened at `at`, or SIZE_MAX.
static size_t after_quotes(const char *text, size_t at, size_t size) {
  while (at < size && text[at] == '"') {
    const char *closing = memchr(text + at + 1, '"', size - at - 1);
    if (!closing) return SIZE_MAX;
    at = (size_t)(closing + 1 - text);
  }
  return at;
}

BeamRowEnd beam_csv_scan_row(BeamIndex *index, const char *text, size_t from, size_t size, bool is_last,
                             char delimiter) {
  BeamRowEnd how = BEAM_ROW_WHOLE;
  for (size_t at = from; at < size; at++) {
    if (how == BEAM_ROW_WHOLE && text[at] == '"') {
      size_t after = after_quotes(text, at, size);
      if (after >= size && !is_last) break;
      if (after == SIZE_MAX)
        how = BEAM_QUOTE_UNCLOSED;
      else if (after < size && text[after] != delimiter && !is_line_end(text[after]))
        how = BEAM_TEXT_AFTER_QUOTE;
      else
        at = after;
    }
    while (at < size && !is_line_end(text[at]) && (text[at] != delimiter || how != BEAM_ROW_WHOLE)) at++;
    if (at < size && is_line_end(text[at])) return end_row(index, text, at, how);
    if (at < size) index->ends[index->end_count++] = (uint32_t)at;
  }
  return how == BEAM_ROW_WHOLE || !is_last ? BEAM_ROW_UNFINISHED : how;
}

static size_t after_row(const BeamChunk *chunk, size_t row) {
  return chunk->index.ends[(chunk->index.rows[row] & ~BEAM_FLAWED) - 1] + 1;
}

// Forgets any cells of an unfinished row, and returns where that row starts.
static size_t rewind_to_row(BeamChunk *chunk) {
  BeamIndex *index = &chunk->index;
  index->end_count = index->rows[(ptrdiff_t)index->row_count - 1] & ~BEAM_FLAWED;
  return index->row_count ? after_row(chunk, index->row_count - 1) : 0;
}

// The kernel takes what it can, and rows with stray quotes are scanned exactly.
static bool scan_csv(BeamContext *cx, BeamChunk *chunk, size_t stop) {
  (void)cx;
  const BeamCsvLayout *layout = chunk->input->layout;
  BeamIndex *index = &chunk->index;
  for (size_t at = 0, size = layout ? chunk->size : 0; at < BEAM_MIN(stop, size);) {
    size_t reached = beam_kernel()->cells(index, chunk->text, at, size, layout->delimiter);
    at = rewind_to_row(chunk);
    if (at == size || (reached == size && !chunk->is_last)) break;
    index->has_high_bytes = index->has_inner_lines = true;
    for (; at <= reached && at < size; at = rewind_to_row(chunk))
      if (beam_csv_scan_row(index, chunk->text, at, size, chunk->is_last, layout->delimiter) ==
          BEAM_ROW_UNFINISHED)
        size = 0;
  }
  index->row_count = beam_records_before(chunk, index->row_count, stop, after_row);
  chunk->consumed = rewind_to_row(chunk);
  chunk->lines = index->has_inner_lines ? beam_count_lines(chunk->text, chunk->consumed, true)
                                        : (int64_t)index->row_count;
  beam_flag_bad_text(chunk, index->row_count, index->rows, after_row);
  return true;
}

// A line end is outside quotes if the last quote before it follows a cell's text, since that quote can
// neither open a cell nor be the second of a pair.
static size_t cut_csv(const BeamChunk *chunk) {
  const BeamCsvLayout *layout = chunk->input->layout;
  const char *text = chunk->text;
  for (const char *quote = text + chunk->size, *end; (end = memrchr(text, '\n', (size_t)(quote - text)));) {
    quote = memrchr(text, '"', (size_t)(end - text));
    if (!quote ||
        (quote > text && !is_line_end(quote[-1]) && quote[-1] != '"' && quote[-1] != layout->delimiter))
      return (size_t)(end + 1 - text);
  }
  return 0;
}

BeamSource *beam_csv_source(const BeamStep *step, const BeamType *type, BeamReadSettings settings) {
  static const BeamFraming framing = {beam_csv_begin, scan_csv, cut_csv, true};
  beam_check_setting(step, "delimiter", settings.delimiter);
  beam_check_setting(step, "decimal", settings.decimal);
  BeamContext cx = {0};
  if (settings.time_format.data && !beam_check_parse_format(&cx, settings.time_format))
    beam_step_die(step, "`time_format=`: %s", beam_buffer_cstring(&cx.cause));
  beam_context_free(&cx);
  return &beam_reader_new(step, &framing, type, settings)->source;
}

BeamCsvRows beam_csv_rows(BeamContext *cx) {
  const BeamChunk *chunk = beam_chunk(cx);
  const BeamIndex *index = &chunk->index;
  return (BeamCsvRows){.text = chunk->text,
                       .ends = index->ends,
                       .row = index->rows,
                       .last = index->rows + index->row_count,
                       .layout = chunk->input->layout};
}

static bool is_blank(BeamString row, char delimiter) {
  for (size_t i = 0; i < row.size; i++)
    if (row.data[i] != ' ' && row.data[i] != delimiter) return false;
  return true;
}

// Files that were joined with `cat` repeat the BOM with the header.
static bool is_header(const BeamCsvLayout *layout, BeamString row) {
  if (beam_starts_with(row, BEAM_STRING("\xef\xbb\xbf"))) row = beam_drop_bytes(row, 3);
  return layout->header.size && beam_string_equal(row, layout->header);
}

static void explain_flaw(BeamContext *cx, const BeamCsvLayout *layout, BeamString row) {
  if (beam_utf8_valid_prefix(row.data, row.size) < row.size) {
    beam_bad_encoding(cx, row);
    return;
  }
  BeamIndex index = {0};
  beam_index_reset(&index, row.size);
  bool is_unclosed =
      beam_csv_scan_row(&index, row.data, 0, row.size, true, layout->delimiter) == BEAM_QUOTE_UNCLOSED;
  beam_set_cause(cx,
                 is_unclosed
                     ? "the quote that opens cell %zu is never properly closed"
                     : "cell %zu has text after its closing quote; a quote inside quotes is written \"\"",
                 index.end_count + 1);
  beam_index_free(&index);
}

BeamRowKind beam_csv_classify(BeamContext *cx, const BeamCsvLayout *layout, BeamString row,
                              uint32_t cell_count) {
  if (is_blank(row, layout->delimiter) || is_header(layout, row)) return BEAM_ROW_SKIPPED;
  if (cell_count == layout->column_count) return BEAM_ROW_SOUND;
  if (cell_count & BEAM_FLAWED)
    explain_flaw(cx, layout, row);
  else if (cell_count > BEAM_MOST_COLUMNS)
    beam_set_cause(cx, "the row has more than 65,536 columns, which is the limit");
  else
    beam_set_cause(cx, "the row has %u cell%s, but %s %u", cell_count, cell_count == 1 ? "" : "s",
                   layout->header.size ? "the header has" : "there should be", layout->column_count);
  return BEAM_ROW_BROKEN;
}

void beam_csv_rest(BeamContext *cx, const BeamCsvLayout *layout, const char *text, const uint32_t *cells,
                   void *rest) {
  const uint32_t *runs = beam_csv_runs(layout);
  BeamList pieces = beam_list_new(cx, sizeof(BeamString), *runs++);
  BeamString *items = pieces.items;
  for (int64_t i = 0; i < pieces.count; i++, runs += 2)
    items[i] = beam_string_between(text + ((cells + runs[0])[-1] + 1), text + cells[runs[1]]);
  memcpy(rest, &(BeamRest){layout->open_columns->id, pieces}, sizeof(BeamRest));
}
