// Writes rows that hold open records. Their columns are known only at run time, so each set of source headers
// gets a plan: the order in which declared cells and runs of undeclared ones are copied.
#include "io/csv_write.h"

#include "io/json_read.h"
#include "io/reader.h"

typedef struct {
  enum { MOVE_CELL, MOVE_RUN, MOVE_JSON } kind;
  int record, index; // of the cell, or of the piece in the record's BeamRest
  int skip, count;   // the cells of a run that are wanted
  bool is_whole;     // which is all of them
  char delimiter;
} Move;

typedef struct Plan {
  uint64_t signature;
  BeamRowHeader header;
  BeamBuffer moves, line;
  int column_count;
  struct Plan *next;
} Plan;

typedef struct BeamCsvPlans {
  BeamMonitor lock;
  Plan *_Atomic first;
} Plans;

static const BeamRest *rest_of(const BeamCsvWriter *csv, int index, const void *record) {
  const BeamType *type = csv->shape.open_records[index].type;
  return record ? beam_field(type, record, type->field_count - 1) : NULL;
}

// A null record, or an empty file, has the columns of the reader that declares most of its fields.
static const BeamColumns *likely_columns(const BeamCsvWriter *csv, const BeamType *type) {
  const BeamColumns *best = NULL;
  int best_score = -1;
  for (BeamSource *const *const *reader = csv->shape.readers; *reader; reader++) {
    const BeamColumns *columns = beam_reader_columns(**reader);
    int score = 0;
    for (int i = 0; columns && i < columns->count; i++)
      for (int field = 0; columns->items[i].field.data && field < type->field_count - 1; field++)
        score += beam_string_equal(columns->items[i].field, type->fields[field].name);
    if (columns && score > best_score) {
      best = columns;
      best_score = score;
    }
  }
  return best;
}

static void add_column(const BeamCsvWriter *csv, Plan *plan, BeamString prefix, BeamString name,
                       BeamString suffix) {
  BeamBuffer whole = {0};
  beam_append_string(&whole, prefix);
  beam_append_string(&whole, name);
  beam_append_string(&whole, suffix);
  name = beam_buffer_string(&whole);
  beam_buffer_advance(
      &plan->line,
      beam_csv_put_text(csv, beam_buffer_reserve(&plan->line, beam_csv_room(name)), name, BEAM_CSV_TEXT));
  beam_append_char(&plan->line, csv->delimiter);
  beam_buffer_free(&whole);
  plan->column_count++;
}

static void add_move(Plan *plan, Move move) { beam_append_bytes(&plan->moves, &move, sizeof move); }

// Where a walk over a header has got to among its runs of undeclared columns.
typedef struct {
  int column, run, start;
} RunCursor;

static void plan_undeclared(Plan *plan, int record, const BeamColumns *columns, RunCursor *at, int column) {
  for (; at->column <= column; at->column++)
    if (!columns->items[at->column].field.data &&
        (at->column == 0 || columns->items[at->column - 1].field.data)) {
      at->run++;
      at->start = at->column;
    }
  Move move = {MOVE_RUN, record, at->run, column - at->start, 0, false, columns->delimiter};
  Move *last = plan->moves.size ? (Move *)(plan->moves.data + plan->moves.size) - 1 : NULL;
  if (!last || last->kind != MOVE_RUN || last->record != record || last->index != move.index ||
      last->skip + last->count != move.skip)
    add_move(plan, move);
  last = (Move *)(plan->moves.data + plan->moves.size) - 1;
  last->count++;
  last->is_whole = last->skip == 0 && (column + 1 == columns->count || columns->items[column + 1].field.data);
}

static void plan_record(const BeamCsvWriter *csv, Plan *plan, int index, const void *record) {
  const BeamCsvOpenRecord *open = &csv->shape.open_records[index];
  BeamMembers members;
  if (record)
    beam_members_begin(&members, open->type, record);
  else
    beam_members_begin_blank(&members, open->type, likely_columns(csv, open->type));
  if (members.columns) plan->header.path = members.columns->path;
  RunCursor cursor = {.run = -1};
  for (BeamMember member; beam_members_next(&members, &member);) {
    for (int i = open->first_column; member.field >= 0 && i < csv->shape.column_count; i++) {
      const BeamCsvColumn *column = &csv->shape.columns[i];
      if (column->open_record != index || column->field != member.field) continue;
      add_column(csv, plan, open->prefix, member.name, column->name);
      add_move(plan, (Move){.kind = MOVE_CELL, .index = i});
    }
    if (member.field >= 0) continue;
    add_column(csv, plan, open->prefix, member.name, BEAM_STRING(""));
    if (members.columns)
      plan_undeclared(plan, index, members.columns, &cursor, member.column);
    else
      add_move(plan, (Move){.kind = MOVE_JSON, .record = index, .index = 2 * member.column + 1});
  }
}

static Plan *make_plan(const BeamCsvWriter *csv, const void *const *records) {
  Plan *plan = beam_calloc(1, sizeof *plan);
  plan->header.path = "a JSON record";
  for (int i = 0, open = 0; i <= csv->shape.column_count; i++) {
    for (; open < csv->shape.open_count && csv->shape.open_records[open].first_column == i; open++)
      plan_record(csv, plan, open, records ? records[open] : NULL);
    if (i == csv->shape.column_count || csv->shape.columns[i].open_record >= 0) continue;
    add_column(csv, plan, BEAM_STRING(""), csv->shape.columns[i].name, BEAM_STRING(""));
    add_move(plan, (Move){.kind = MOVE_CELL, .index = i});
  }
  if (plan->line.size) plan->line.data[plan->line.size - 1] = '\n';
  plan->header.line = beam_buffer_string(&plan->line);
  return plan;
}

static uint64_t signature_of(const BeamCsvWriter *csv, const void *const *records) {
  uint64_t signature = 0;
  for (int i = 0; i < csv->shape.open_count; i++) {
    const BeamRest *rest = rest_of(csv, i, records[i]);
    signature = signature * 0x9e3779b97f4a7c15 + (rest ? (uint64_t)rest->columns : 2);
    for (int64_t piece = 0; rest && !rest->columns && piece < rest->pieces.count; piece += 2) {
      const BeamString *member = BEAM_ITEMS(BeamString, rest->pieces) + piece;
      signature = beam_hash_bytes(member[0].data, member[0].size, signature + (member[1].size == 0));
    }
  }
  return signature;
}

static const Plan *find_plan(const Plans *plans, uint64_t signature) {
  const Plan *plan = plans->first;
  while (plan && plan->signature != signature) plan = plan->next;
  return plan;
}

static const Plan *plan_for(BeamCsvWriter *csv, const void *const *records) {
  uint64_t signature = signature_of(csv, records);
  const Plan *known = find_plan(csv->plans, signature);
  if (BEAM_LIKELY(known)) return known;
  Plan *plan = make_plan(csv, records);
  plan->signature = signature;
  beam_lock(&csv->plans->lock);
  plan->next = csv->plans->first;
  csv->plans->first = plan;
  beam_unlock(&csv->plans->lock);
  return plan;
}

// Copies a run whose cells have no quotes and no spaces around them, and says whether it was one.
static bool copy_plain_run(char *out, BeamString run, uint8_t delimiter) {
  unsigned flaws = run.size && (*run.data == ' ' || run.data[run.size - 1] == ' ');
  for (size_t at = 0; at < run.size; at += 16) {
    BeamBytes bytes = beam_load_bytes(run.data + at), next = beam_load_bytes(run.data + at + 1);
    beam_store_bytes(out + at, bytes);
    BeamBytes is_padding =
        (BeamBytes)(((bytes == ' ') & (next == delimiter)) | ((bytes == delimiter) & (next == ' ')));
    flaws |= beam_byte_mask((BeamBytes)(bytes == '"') | is_padding) & beam_first_bits(run.size - at);
  }
  return !flaws;
}

static char *put_undeclared(const BeamCsvWriter *csv, char *out, BeamString text, bool keeps_empty) {
  bool is_number = csv->writer.settings.spreadsheet && beam_parse_float_strict(text, &(double){0});
  out = beam_csv_put_text(csv, out, text,
                          is_number     ? BEAM_CSV_VALUE
                          : keeps_empty ? BEAM_CSV_OPTIONAL_TEXT
                                        : BEAM_CSV_TEXT);
  *out = csv->delimiter;
  return out + 1;
}

static char *put_run(BeamContext *cx, const BeamCsvWriter *csv, char *out, const Move *move, BeamString run) {
  if (move->is_whole && run.size && move->delimiter == csv->delimiter && !csv->writer.settings.spreadsheet &&
      copy_plain_run(out, run, (uint8_t)csv->delimiter)) {
    out[run.size] = csv->delimiter;
    return out + run.size + 1;
  }
  for (int i = 0; i < move->skip + move->count; i++) {
    BeamString cell = beam_take_cell(&run, move->delimiter);
    bool is_quoted = cell.size && *cell.data == '"';
    if (i >= move->skip)
      out = put_undeclared(csv, out, beam_unquote_cell(cell, is_quoted ? beam_allocate(cx, cell.size) : NULL),
                           is_quoted);
  }
  return out;
}

// NULL if it is a string that is not Unicode.
static char *put_json(BeamContext *cx, const BeamCsvWriter *csv, char *out, BeamString value) {
  bool is_string = *value.data == '"';
  BeamJson json = beam_json_begin(cx, value);
  if (is_string && !beam_json_string(&json, value.data, &value)) return NULL;
  return put_undeclared(csv, out, !is_string && beam_json_is_null(value.data) ? BEAM_STRING("") : value,
                        is_string);
}

static BeamString source_of(const BeamCsvWriter *csv, const Move *move, const BeamString *cells,
                            const void *const *records) {
  if (move->kind == MOVE_CELL) return cells[move->index];
  const BeamRest *rest = rest_of(csv, move->record, records[move->record]);
  return rest ? BEAM_ITEMS(BeamString, rest->pieces)[move->index] : BEAM_STRING("");
}

bool beam_csv_write_open(BeamContext *cx, BeamCsvWriter *csv, BeamString key, const BeamString *cells,
                         const void *const *records) {
  const Plan *plan = plan_for(csv, records);
  if (plan->column_count == 0) return beam_fail(cx, "this record has no columns to write");
  const Move *moves = (const Move *)plan->moves.data, *end = moves + plan->moves.size / sizeof(Move);
  size_t room = beam_csv_row_room(5 * (size_t)plan->column_count, 0);
  for (const Move *move = moves; move < end; move++) room += 2 * source_of(csv, move, cells, records).size;
  BeamBuffer *out = beam_segment(cx, &csv->writer, key, &plan->header);
  char *at = beam_buffer_reserve(out, room);
  for (const Move *move = moves; move < end; move++) {
    BeamString source = source_of(csv, move, cells, records);
    if (move->kind == MOVE_RUN) {
      at = put_run(cx, csv, at, move, source);
    } else if (move->kind == MOVE_CELL) {
      at = beam_put_string(at, source);
      *at++ = csv->delimiter;
    } else if (!(at = put_json(cx, csv, at, source))) {
      return false;
    }
  }
  beam_csv_end_row(cx, csv, out, at, plan->header.line, plan->column_count);
  return true;
}

static BeamString empty_header(BeamWriter *writer) {
  BeamCsvWriter *csv = (BeamCsvWriter *)writer;
  csv->plans->first = make_plan(csv, NULL);
  return csv->plans->first->header.line;
}

void beam_csv_open_init(BeamCsvWriter *csv) {
  csv->plans = beam_calloc(1, sizeof(Plans));
  csv->writer.empty_header = empty_header;
}
