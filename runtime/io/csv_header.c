// Finds a CSV file's header, and matches its columns to the declared fields.
#include "io/csv.h"

#include "value/dict.h"
#include "value/utf8.h"

#include <utf8proc.h>

enum { LINES_SEARCHED = 50, NOWHERE = -1, REPEATED = -2 };

// One line read with one delimiter.
typedef struct {
  char delimiter;
  size_t start, after;
  BeamString text;
  int count;
  BeamColumn *columns;
  int *positions; // of each field, or NOWHERE or REPEATED
  int found, exact;
} Candidate;

static int declared_count(const BeamType *type) { return type->field_count - type->is_open; }

// Just the letters and digits, in lower case. NULs stay, so that UTF-16 is not taken for UTF-8.
static BeamString loosen(BeamContext *cx, BeamString name) {
  char *loose = beam_allocate(cx, 2 * name.size), *out = loose;
  for (const char *at = name.data, *end = at + beam_utf8_valid_prefix(at, name.size); at < end;) {
    int32_t code_point = utf8proc_tolower((int32_t)beam_take_code_point(&at));
    if (!code_point || strchr("LN", *utf8proc_category_string(code_point)))
      out = beam_put_code_point(out, (uint32_t)code_point);
  }
  return beam_string_between(loose, out);
}

static void match_fields(BeamContext *cx, const BeamType *type, Candidate *line, bool is_loose) {
  BeamDict positions = NULL; // plus one, so that a new entry is 0
  for (int i = 0; i < line->count; i++) {
    if (line->columns[i].field.data) continue;
    BeamString name = is_loose ? loosen(cx, line->columns[i].name) : line->columns[i].name;
    int64_t *position = beam_dict_insert(cx, &beam_type_names, &positions, &name);
    *position = *position ? REPEATED + 1 : i + 1;
  }
  for (int field = 0; field < declared_count(type); field++) {
    BeamString name = is_loose ? loosen(cx, type->fields[field].name) : type->fields[field].name;
    const int64_t *position = name.size ? beam_dict_find(&beam_type_names, positions, &name) : NULL;
    if (line->positions[field] != NOWHERE || !position ||
        (*position > 0 && line->columns[*position - 1].field.data))
      continue;
    line->positions[field] = (int)*position - 1;
    if (*position > 0) line->columns[*position - 1].field = type->fields[field].name;
    line->found++;
    line->exact += !is_loose;
  }
}

static BeamProgress read_candidate(BeamContext *cx, BeamChunk *chunk, Candidate *line) {
  BeamIndex *index = &chunk->index;
  beam_index_reset(index, chunk->size);
  if (beam_csv_scan_row(index, chunk->text, line->start, chunk->size, chunk->is_last, line->delimiter) ==
      BEAM_ROW_UNFINISHED)
    return BEAM_WANTS_MORE;
  size_t last = index->ends[index->end_count - 1];
  line->after = last + 1;
  line->count = (int)index->end_count - (last > line->start && chunk->text[last - 1] == '\r');
  line->text = beam_string_between(chunk->text + line->start, chunk->text + index->ends[line->count - 1]);
  if (line->count > BEAM_MOST_COLUMNS) {
    beam_set_cause(cx, "the file has more than 65,536 columns, which is the limit");
    return BEAM_FAILED;
  }
  line->columns = beam_allocate(cx, sizeof(BeamColumn) * (size_t)line->count);
  for (size_t i = 0, start = line->start; i < (size_t)line->count; start = index->ends[i++] + 1) {
    BeamString cell = beam_string_between(chunk->text + start, chunk->text + index->ends[i]);
    line->columns[i] = (BeamColumn){.name = beam_unquote_cell(cell, beam_allocate(cx, cell.size))};
  }
  int field_count = declared_count(chunk->input->reader->type);
  line->positions = beam_allocate(cx, sizeof(int) * (size_t)field_count);
  for (int field = 0; field < field_count; field++) line->positions[field] = NOWHERE;
  if (index->rows[0] & BEAM_FLAWED) line->count = 0;
  return BEAM_DONE;
}

static bool has_text(const Candidate *line) {
  for (int i = 0; i < line->count; i++)
    if (line->columns[i].name.size) return true;
  return line->count == 0;
}

static bool is_better(const Candidate *a, const Candidate *b) {
  if (a->found != b->found) return a->found > b->found;
  return a->exact != b->exact ? a->exact > b->exact : a->count > b->count;
}

static void note_runs(BeamCsvLayout *layout, const Candidate *line) {
  uint32_t *count = beam_csv_runs(layout), *run = count + 1;
  for (int i = 0; i < line->count; i++) {
    if (line->columns[i].field.data) continue;
    if (i == 0 || line->columns[i - 1].field.data) ++*count, *run = (uint32_t)i, run += 2;
    run[-1] = (uint32_t)i;
  }
}

static bool may_hide_number(BeamList nulls) {
  for (int64_t i = 0; i < nulls.count; i++) {
    BeamString marker = BEAM_ITEMS(BeamString, nulls)[i];
    if (marker.size && marker.data[marker.size > 1 && marker.data[0] == '-'] - (unsigned)'0' < 10)
      return true;
  }
  return false;
}

static void make_layout(BeamInput *input, const Candidate *line, BeamString header) {
  const BeamType *type = input->reader->type;
  const BeamReadSettings *settings = &input->reader->settings;
  size_t size = sizeof(BeamCsvLayout) + sizeof(uint32_t) * (3 * (size_t)type->field_count + 1);
  BeamCsvLayout *layout = input->layout = beam_calloc(1, size + header.size + BEAM_SLACK);
  *layout = (BeamCsvLayout){type,
                            settings,
                            .delimiter = line->delimiter,
                            .point = settings->decimal.data ? *settings->decimal.data : '.',
                            .has_plain_numbers = !may_hide_number(settings->nulls),
                            .column_count = (uint32_t)line->count};
  layout->has_plain_times = layout->has_plain_numbers && !settings->time_format.data;
  layout->doubts_point = line->delimiter == ';' && !settings->decimal.data;
  layout->header = (BeamString){memcpy((char *)layout + size, header.data, header.size), header.size};
  layout->header_mask = header.size && header.size < 8 ? ((uint64_t)1 << 8 * header.size) - 1 : UINT64_MAX;
  layout->header_start = beam_load64(layout->header.data);
  for (int field = 0; field < declared_count(type); field++)
    layout->columns[field] = (uint32_t)line->positions[field];
  if (!type->is_open) return;
  note_runs(layout, line);
  layout->open_columns = beam_columns_intern(&(BeamColumns){
      .delimiter = line->delimiter, .count = line->count, .items = line->columns, .path = input->path});
  input->columns = layout->open_columns;
}

// With no header, fields take the columns in order. An open record keeps those that follow, by number.
static BeamProgress begin_by_position(BeamContext *cx, BeamChunk *chunk, char delimiter) {
  const BeamType *type = chunk->input->reader->type;
  Candidate line = {.delimiter = delimiter, .start = chunk->consumed};
  if (type->is_open) {
    BeamProgress progress = read_candidate(cx, chunk, &line);
    if (progress != BEAM_DONE) return progress;
  }
  line.count = BEAM_MAX(line.count, declared_count(type));
  line.columns = beam_allocate(cx, sizeof(BeamColumn) * (size_t)line.count);
  line.positions = beam_allocate(cx, sizeof(int) * (size_t)line.count);
  for (int i = 0; i < line.count; i++) {
    char *number = beam_allocate(cx, BEAM_INT_TEXT);
    line.positions[i] = i;
    line.columns[i] = i < declared_count(type)
                          ? (BeamColumn){type->fields[i].name, type->fields[i].name}
                          : (BeamColumn){.name = beam_string_between(number, beam_put_int(number, i))};
  }
  make_layout(chunk->input, &line, BEAM_STRING(""));
  return BEAM_DONE;
}

static bool is_utf8(BeamString text) { return beam_utf8_valid_prefix(text.data, text.size) == text.size; }

static BeamProgress refuse(BeamContext *cx, BeamChunk *chunk, const Candidate *line, int problem) {
  const BeamType *type = chunk->input->reader->type;
  BeamBuffer names = {0};
  for (int field = 0; field < declared_count(type); field++)
    if (line->positions[field] == problem)
      beam_append_printf(&names, "%s`%.*s`", names.size ? ", " : "", (int)type->fields[field].name.size,
                         type->fields[field].name.data);
  chunk->consumed = line->start;
  if (!is_utf8(line->text))
    beam_bad_encoding(cx, line->text);
  else if (problem == NOWHERE && memchr(line->text.data, '\0', line->text.size))
    beam_set_cause(cx, "the header holds NUL bytes; name the file's encoding, as in encoding=\"UTF-16LE\"");
  else if (problem == REPEATED)
    beam_set_cause(cx, "more than one column matches %s in the header %s", beam_buffer_cstring(&names),
                   beam_quoted(cx, line->text));
  else
    beam_set_cause(cx, "no header has every field: the closest of the first 50 lines, %s, lacks %s%s",
                   beam_quoted(cx, line->text), beam_buffer_cstring(&names),
                   line->found ? "" : "; if the file has no header, say header=false");
  beam_buffer_free(&names);
  return BEAM_FAILED;
}

static BeamProgress accept(BeamContext *cx, BeamChunk *chunk, const Candidate *line) {
  for (int field = 0; field < declared_count(chunk->input->reader->type); field++)
    if (line->positions[field] == REPEATED) return refuse(cx, chunk, line, REPEATED);
  if (!is_utf8(line->text)) return refuse(cx, chunk, line, NOWHERE);
  make_layout(chunk->input, line, line->text);
  chunk->consumed = line->after;
  return BEAM_DONE;
}

// The best reading of the line at `start`. Its `positions` are NULL if the line is blank.
static BeamProgress read_line(BeamContext *cx, BeamChunk *chunk, size_t start, BeamString delimiters,
                              Candidate *best) {
  bool is_blank = false;
  for (size_t i = 0; i < delimiters.size; i++) {
    Candidate line = {.delimiter = delimiters.data[i], .start = start};
    BeamProgress progress = read_candidate(cx, chunk, &line);
    if (progress != BEAM_DONE) return progress;
    match_fields(cx, chunk->input->reader->type, &line, false);
    match_fields(cx, chunk->input->reader->type, &line, true);
    is_blank |= !has_text(&line);
    if (i == 0 || is_better(&line, best)) *best = line;
  }
  if (is_blank) best->positions = NULL;
  return BEAM_DONE;
}

static BeamProgress begin_by_name(BeamContext *cx, BeamChunk *chunk, BeamString delimiters) {
  Candidate closest = {0}, line = {.after = chunk->consumed};
  for (int64_t number = chunk->input->state; number < LINES_SEARCHED || !closest.positions; number++) {
    size_t start = line.after;
    if (start == chunk->size && !chunk->is_last) return BEAM_WANTS_MORE;
    if (start == chunk->size) break;
    BeamProgress progress = read_line(cx, chunk, start, delimiters, &line);
    if (progress != BEAM_DONE) return progress;
    if (!line.positions) continue;
    if (line.found == declared_count(chunk->input->reader->type) && line.count)
      return accept(cx, chunk, &line);
    if (!closest.positions || line.found > closest.found) closest = line;
  }
  if (closest.positions) return refuse(cx, chunk, &closest, NOWHERE);
  chunk->consumed = chunk->size;
  return BEAM_DONE;
}

// They are consumed, so that any number of them costs no memory, and counted in the input's `state`.
static void skip_blank_lines(BeamChunk *chunk, BeamString delimiters) {
  for (size_t at = 0; at < chunk->size; at++) {
    char c = chunk->text[at];
    if (c == '\n' || (c == '\r' && chunk->text[at + 1] != '\n')) {
      chunk->consumed = at + 1;
      chunk->input->state++;
    } else if (c != '\r' && c != ' ' && !memchr(delimiters.data, c, delimiters.size))
      return;
  }
}

BeamProgress beam_csv_begin(BeamContext *cx, BeamChunk *chunk) {
  const BeamReadSettings *settings = &chunk->input->reader->settings;
  BeamString delimiters = settings->delimiter.data ? settings->delimiter
                          : settings->has_header   ? BEAM_STRING(",;\t|")
                                                   : BEAM_STRING(",");
  skip_blank_lines(chunk, delimiters);
  if (chunk->consumed == chunk->size) return chunk->is_last ? BEAM_DONE : BEAM_WANTS_MORE;
  BeamMark mark = cx->arena.top;
  BeamProgress progress = settings->has_header ? begin_by_name(cx, chunk, delimiters)
                                               : begin_by_position(cx, chunk, *delimiters.data);
  beam_arena_release(&cx->arena, mark);
  return progress;
}
