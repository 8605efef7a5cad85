// Quoting CSV cells, and setting up a CSV writer.
#include "io/csv_write.h"

#include "io/reader.h"
#include "value/rest.h"
#include "value/text.h"
#include "value/time.h"

static const char formula_starts[] = "=+-@\t\r";

static bool needs_quotes(const BeamCsvWriter *csv, BeamString text) {
  for (size_t i = 0; i < text.size; i++)
    if (text.data[i] == csv->delimiter || text.data[i] == '"' || text.data[i] == '\n' || text.data[i] == '\r')
      return true;
  return *text.data == ' ' || text.data[text.size - 1] == ' ' ||
         beam_starts_with(text, BEAM_STRING("\xef\xbb\xbf"));
}

char *beam_csv_put_carefully(const BeamCsvWriter *csv, char *out, BeamString text, BeamCsvCellKind kind) {
  bool is_quoted = text.size ? needs_quotes(csv, text) : kind == BEAM_CSV_OPTIONAL_TEXT;
  if (is_quoted) *out++ = '"';
  if (csv->writer.settings.spreadsheet && kind != BEAM_CSV_VALUE && text.size && *text.data &&
      strchr(formula_starts, *text.data))
    *out++ = '\'';
  while (text.size) {
    bool is_quote;
    size_t size = beam_copy_through(out, text, '"', &is_quote);
    out[size] = '"';
    out += size + is_quote;
    text = beam_drop_bytes(text, size);
  }
  if (is_quoted) *out++ = '"';
  return out;
}

char *beam_csv_put_text_apart(const BeamCsvWriter *csv, char *out, BeamString text, BeamCsvCellKind kind) {
  return beam_csv_put_text(csv, out, text, kind);
}

bool beam_csv_time_text(BeamContext *cx, const BeamCsvWriter *csv, int64_t time, BeamString *text) {
  if (csv->writer.settings.time_format.data)
    return beam_format_time(cx, time, csv->writer.settings.time_format, text);
  char *start = beam_allocate(cx, BEAM_TIMESTAMP_TEXT);
  *text = beam_string_between(start, beam_put_timestamp(start, time));
  return true;
}

char *beam_csv_disguise_row(const BeamCsvWriter *csv, char *start, char *end) {
  bool is_blank = *start == csv->delimiter || *start == '\n';
  if (!is_blank && !csv->writer.settings.has_header) return end;
  for (BeamString rest = beam_string_between(start, end - 1); rest.size || is_blank;) {
    BeamString cell = beam_take_cell(&rest, csv->delimiter);
    if (cell.size && *cell.data == '"') continue;
    char *first = (char *)cell.data, *after = first + cell.size;
    memmove(after + 2, after, (size_t)(end - after));
    memmove(first + 1, first, cell.size);
    *first = after[1] = '"';
    return end + 2;
  }
  return end;
}

static BeamString make_header(BeamCsvWriter *csv) {
  BeamBuffer *line = beam_text_begin(&csv->writer.memory);
  for (int i = 0; i < csv->shape.column_count; i++) {
    BeamString name = csv->shape.columns[i].name;
    beam_buffer_advance(
        line, beam_csv_put_text(csv, beam_buffer_reserve(line, beam_csv_room(name)), name, BEAM_CSV_TEXT));
    beam_append_char(line, (char)(i + 1 < csv->shape.column_count ? csv->delimiter : '\n'));
  }
  return beam_text_end(&csv->writer.memory);
}

void beam_csv_writer_init(BeamCsvWriter *csv, const BeamStep *step, BeamCsvShape shape,
                          BeamWriteSettings settings) {
  BeamWriter *writer = &csv->writer;
  beam_check_setting(step, "delimiter", settings.delimiter);
  if (settings.time_format.data && !beam_check_time_format(&writer->memory, settings.time_format))
    beam_step_die(step, "`time_format=`: %s", beam_buffer_cstring(&writer->memory.cause));
  csv->shape = shape;
  csv->delimiter = (char)(settings.delimiter.data ? *settings.delimiter.data : ',');
  csv->quotes_first[' '] = csv->quotes_first[0xef] = true;
  for (const char *c = formula_starts; settings.spreadsheet && *c; c++) csv->quotes_first[(uint8_t)*c] = true;
  writer->is_segmented = shape.open_count > 0;
  beam_writer_init(writer, step, settings);
  writer->preamble = settings.spreadsheet ? BEAM_STRING("\xef\xbb\xbf") : BEAM_STRING("");
  if (shape.open_count) return;
  csv->header = make_header(csv);
  if (settings.has_header)
    writer->preamble = beam_arena_concat(&writer->memory.arena, writer->preamble, csv->header);
}
