// Writers and Log.
#include "codegen/gen.h"

static const char *gen_csv_columns(Gen *g, const Step *step) {
  Builder rows = {0};
  vec_each (column, step->write.columns)
    builder_format(&rows, "    {BEAM_STRING_INIT(%s), %d, %d},\n", c_string(text_of(column.name)),
                   column.open_record, column.field);
  if (!rows.data) return "NULL";
  const char *name = map_get(&g->constants, rows.data);
  if (name) return name;
  map_put(&g->constants, rows.data, name = file_name(&g->file, "columns"));
  file_add(&g->file, SECTION_DATA, "static const BeamCsvColumn %s[] = {\n%s};", name, rows.data);
  return name;
}

// The readers upstream that make open records from CSV.
static Strings open_readers(Gen *g, const Step *writer) {
  Strings readers = {0};
  bool *is_upstream = allocate((size_t)writer->id + 1);
  is_upstream[writer->id] = true;
  for (int id = writer->id; id >= 0; id--) {
    const Step *step = g->plan->program->steps.items[id];
    vec_each (input, step->inputs)
      is_upstream[input->producer->id] |= is_upstream[id] && input->type->has_open;
  }
  for (int id = 0; id < writer->id; id++)
    if (is_upstream[id] && g->plan->program->steps.items[id]->kind == STEP_READ)
      vec_push(&readers, format("&%s", g->steps[id].object));
  vec_push(&readers, "NULL");
  return readers;
}

static const char *gen_open_shape(Gen *g, const Step *step) {
  Builder rows = {0};
  vec_each (record, step->write.open_records)
    builder_format(&rows, "    {BEAM_STRING_INIT(%s), %s, %d},\n", c_string(text_of(record.prefix)),
                   describe(g, type_required(record.value->type)), record.first_column);
  const char *records = file_name(&g->file, "open_records"), *readers = file_name(&g->file, "open_readers");
  file_add(&g->file, SECTION_DATA, "static const BeamCsvOpenRecord %s[] = {\n%s};", records, rows.data);
  file_add(&g->file, SECTION_DATA, "static BeamSource *const *const %s[] = {%s};", readers,
           strings_join(open_readers(g, step), ", "));
  return format("%s, %d, %s", records, step->write.open_records.count, readers);
}

void init_writer(Gen *g, const Step *step) {
  bool is_csv = step->write.format == FORMAT_CSV, is_open = step->write.open_records.count > 0;
  declare_object(g, step, is_csv ? "BeamCsvWriter " : "BeamWriter ",
                 step->write.format == FORMAT_LOG ? "log" : "writer", is_csv ? ".writer.sink" : ".sink");
  Strings members = {0};
  if (step->write.by) vec_push(&members, ".is_keyed = true");
  if (step->write.format != FORMAT_LOG && may_be_compressed(setting_find(step->write.settings, "path")))
    vec_push(&members, ".compressor_for = beam_compressor_for");
  const char *object = step_code(g, step)->object, *info = step_info(g, step);
  const char *settings = step->write.format == FORMAT_LOG
                             ? "(BeamWriteSettings){.path = BEAM_STRING(\"-\")}"
                             : gen_settings(g, "BeamWriteSettings", step->write.settings, is_csv, members);
  if (!is_csv) {
    LINE("beam_writer_init(&%s, &%s, %s);", object, info, settings);
    return;
  }
  file_include(&g->file, "io/csv_write.h");
  LINE("beam_csv_writer_init(&%s, &%s, (BeamCsvShape){%s, %d, %s},", object, info, gen_csv_columns(g, step),
       step->write.columns.count, is_open ? gen_open_shape(g, step) : "NULL, 0, NULL");
  LINE("                     %s);", settings);
  if (is_open) LINE("beam_csv_open_init(&%s);", object);
}

// A column's value, ready to be put in a row.
typedef struct {
  Type *type;
  const char *value, *is_present; // the latter is NULL unless it is optional
  const char *kind;               // of a cell that is text, and otherwise NULL
} Cell;

// Under any other delimiter a number or a time may need quotes.
static bool has_usual_delimiter(const Step *step) {
  Expr *given = setting_find(step->write.settings, "delimiter"),
       *constant = given ? expr_constant(given) : NULL;
  return !given || (constant && (constant->kind == EXPR_EMPTY ||
                                 strchr(",;\t|", *expr_constant(operand(constant, 0))->string.data)));
}

static const char *gen_cell_text(Gen *g, const Step *step, Cell cell) {
  if (cell.type->item) return gen_json_of(g, cell.type, cell.value, &step->span, "cell");
  if (cell.type->kind != TYPE_TIMESTAMP) return gen_text_of(g, cell.type, cell.value, "cell");
  const char *text = declare_zero(g, &type_string, "cell");
  gen_check(g, format("beam_csv_time_text(cx, csv, %s, &%s)", cell.value, text), &step->span);
  g->frame.allocates = true;
  return text;
}

static Cell gen_cell(Gen *g, const Step *step, Expr *value) {
  const char *stored = gen_stored(g, value, "cell");
  bool is_optional = value->type->kind == TYPE_OPTIONAL;
  Cell cell = {type_required(value->type), is_optional ? format("%s.value", stored) : stored,
               is_optional ? format("%s.present", stored) : NULL};
  if (cell.type->kind == TYPE_STRING) cell.kind = is_optional ? "BEAM_CSV_OPTIONAL_TEXT" : "BEAM_CSV_TEXT";
  bool is_formatted = cell.type->kind == TYPE_TIMESTAMP && setting_find(step->write.settings, "time_format");
  if (cell.kind || (type_is_scalar(cell.type) && !is_formatted && has_usual_delimiter(step))) return cell;
  const char *text = is_optional ? declare_zero(g, &type_string, "text") : NULL;
  if (is_optional) OPEN("if (%s)", cell.is_present);
  cell.value = gen_cell_text(g, step, cell);
  if (is_optional) LINE("%s = %s;", text, cell.value);
  if (is_optional) CLOSE();
  return (Cell){&type_string, text ? text : cell.value, cell.is_present, "BEAM_CSV_VALUE"};
}

static const char *room_for(const Cell *cells, int count) {
  Builder sizes = {0};
  int plain = 0;
  for (int i = 0; i < count; i++) {
    const char *room = format("beam_csv_room(%s)", cells[i].value);
    if (cells[i].kind)
      builder_format(&sizes, " + %s",
                     cells[i].is_present ? format("(%s ? %s : 0)", cells[i].is_present, room) : room);
    plain += !cells[i].kind;
  }
  return format("beam_csv_row_room(%d, %d)%s", count, plain, builder_string(&sizes));
}

static void gen_put_cell(Gen *g, const char *at, Cell cell, bool is_wide) {
  const char *guard = cell.is_present ? format("if (%s) ", cell.is_present) : "";
  if (cell.kind)
    LINE("%s%s = beam_csv_put_%s(csv, %s, %s, %s);", guard, at, is_wide ? "text_apart" : "text", at,
         cell.value, cell.kind);
  else
    LINE("%s%s = beam_put_%s(%s, %s);", guard, at, scalar_word(cell.type), at, cell.value);
}

// The declared cells are made first, and the runtime puts them among the undeclared ones.
static void gen_open_row(Gen *g, const Step *step, const Cell *cells, const char *key) {
  int count = step->write.columns.count;
  Strings records = {0};
  vec_each (record, step->write.open_records) {
    const char *value = gen_stored(g, record.value, "record");
    vec_push(&records, record.value->type->kind == TYPE_OPTIONAL
                           ? format("%s.present ? &%s.value : NULL", value, value)
                           : format("&%s", value));
  }
  const char *texts = out_name(g->frame.out, "cells");
  LINE("BeamString %s[%d] = {};", texts, count ? count : 1);
  const char *at =
      out_declare(g->frame.out, "char *", "at",
                  format("beam_buffer_reserve(beam_text_begin(cx), %s)", room_for(cells, count)));
  for (int i = 0; i < count; i++) {
    LINE("%s[%d].data = %s;", texts, i, at);
    gen_put_cell(g, at, cells[i], count > MOST_INLINE_CELLS);
    LINE("%s[%d].size = (size_t)(%s - %s[%d].data);", texts, i, at, texts, i);
  }
  gen_check(g,
            format("beam_csv_write_open(cx, csv, %s, %s, (const void *[]){%s})", key, texts,
                   strings_join(records, ", ")),
            &step->span);
  g->frame.allocates = true;
}

static void gen_closed_row(Gen *g, const Step *step, const Cell *cells, const char *key) {
  int count = step->write.columns.count;
  const char *out = out_declare(g->frame.out, "BeamBuffer *", "out",
                                step->write.by ? format("beam_segment(cx, &csv->writer, %s, NULL)", key)
                                               : "beam_rows(cx, &csv->writer)");
  const char *at = out_declare(g->frame.out, "char *", "at",
                               format("beam_buffer_reserve(%s, %s)", out, room_for(cells, count)));
  const char *delimiter = out_declare(g->frame.out, "char", "delimiter", "csv->delimiter");
  for (int i = 0; i < count; i++) {
    gen_put_cell(g, at, cells[i], count > MOST_INLINE_CELLS);
    LINE("*%s++ = %s;", at, delimiter);
  }
  LINE("beam_csv_end_row(cx, csv, %s, %s, csv->header, %d);", out, at, count);
}

// Writers of one type of row share a function, so a Partition into many files stays small.
static void gen_csv_row(Gen *g, const Step *step, const char *writer, const char *value, const char *key) {
  Type *type = step->write.row->type;
  Frame outer = begin_function(g);
  out_parameter(g->frame.out, "BeamCsvWriter *", "csv");
  const char *key_parameter = key ? out_parameter(g->frame.out, "BeamString", "key") : "BEAM_STRING(\"\")";
  step->write.row->c = out_parameter(g->frame.out, c_type(g, type), "row");
  Cell *cells = allocate(sizeof(Cell) * (size_t)step->write.columns.count);
  for (int i = 0; i < step->write.columns.count; i++)
    cells[i] = gen_cell(g, step, step->write.columns.items[i].value);
  (step->write.open_records.count ? gen_open_row : gen_closed_row)(g, step, cells, key_parameter);
  LINE("return true;");
  const char *function =
      out_finish_shared(g->frame.out, "static inline bool", format("write_%s", c_type(g, type)));
  outer.allocates |= g->frame.allocates;
  g->frame = outer;
  gen_check(g, format("%s(cx, %s, %s%s%s)", function, writer, key ? key : "", key ? ", " : "", value),
            &step->span);
}

static const char *gen_file_key(Gen *g, Expr *by) {
  const char *value = gen_stored(g, by, "key");
  if (by->type->kind != TYPE_OPTIONAL) return gen_text_of(g, by->type, value, "key_text");
  const char *text = gen_text_of(g, by->type, value, "key_text");
  return store(g, &type_string, "key_text", format("%s.present ? %s : BEAM_NULL_KEY", value, text));
}

static void gen_line(Gen *g, const Step *step, const char *writer, const char *value, const char *key) {
  Expr *prefix = setting_find(step->write.settings, "prefix");
  const char *out = out_declare(g->frame.out, "BeamBuffer *", "out",
                                key ? format("beam_segment(cx, %s, %s, NULL)", writer, key)
                                    : format("beam_rows(cx, %s)", writer));
  if (prefix) gen_append_text(g, out, &type_string, gen_expr(g, prefix));
  if (step->write.format == FORMAT_JSON)
    gen_append_json(g, out, step->write.value->type, value, &step->span);
  else
    gen_append_text(g, out, step->write.value->type, value);
  LINE("beam_end_line(cx, %s);", out);
}

void gen_write(Gen *g, const Step *step, const char *element) {
  const char *key = step->write.by ? gen_file_key(g, step->write.by) : NULL,
             *value = gen_stored(g, step->write.value, "row");
  (step->write.format == FORMAT_CSV ? gen_csv_row : gen_line)(
      g, step, format("&%s", step_code(g, step)->object), value, key);
  if (step->outputs.count) gen_emit(g, step_output(step), element);
}

static const Step *only_writer(const Collection *collection) {
  const Step *step = collection->consumers.count == 1 ? collection->consumers.items[0] : NULL;
  bool is_plain = step && step->kind == STEP_WRITE && step->write.format != FORMAT_LOG && !step->write.by &&
                  step->write.value->kind == EXPR_VARIABLE && step->write.value->variable == step->element;
  return is_plain && has_usual_delimiter(step) && !setting_find(step->write.settings, "time_format") ? step
                                                                                                     : NULL;
}

bool routes_to_like_writers(const Step *partition) {
  const Step *first = only_writer(step_output(partition));
  vec_each (output, partition->outputs)
    if (!first || !only_writer(output) || only_writer(output)->write.format != first->write.format)
      return false;
  return true;
}

void gen_routed_write(Gen *g, const Step *partition, const char *index, const char *element) {
  Strings writers = {0};
  vec_each (output, partition->outputs)
    vec_push(&writers, format("&%s", step_code(g, only_writer(output))->object));
  const Step *first = only_writer(step_output(partition));
  bool is_csv = first->write.format == FORMAT_CSV;
  const char *type = is_csv ? "BeamCsvWriter *" : "BeamWriter *", *table = file_name(&g->file, "routes");
  file_add(&g->file, SECTION_DATA, "static %sconst %s[] = {%s};", type, table, strings_join(writers, ", "));
  out_comment(g->frame.out, first->transform);
  const char *writer = out_declare(g->frame.out, type, "writer", format("%s[%s]", table, index));
  const char *sink = format(is_csv ? "%s->writer.sink" : "%s->sink", writer);
  blame_step(g, first, element);
  g->frame.blame.which = format("%s.step", sink);
  (is_csv ? gen_csv_row : gen_line)(g, first, writer, element, NULL);
}
