// Readers: their settings, and the loop over a bundle's records.
#include "codegen/gen.h"

#include "io/settings.h"

static const char *gen_setting(Gen *g, Setting setting, const char *fallback) {
  Expr *value = setting.value, *constant = expr_constant(value);
  if (value->type->kind != TYPE_OPTIONAL) return gen_expr(g, value);
  if (constant && constant->kind == EXPR_SOME) return gen_expr(g, operand(constant, 0));
  const char *optional = gen_stored(g, value, setting.name);
  return format("%s.present ? %s.value : %s", optional, optional,
                fallback ? fallback : gen_literal(g, NEW(Expr, EXPR_EMPTY, value->type->item)));
}

const char *gen_settings(Gen *g, const char *type, Settings settings, bool is_csv, Strings members) {
  if (is_csv && !setting_find(settings, "header")) vec_push(&members, ".has_header = true");
  vec_each (setting, settings) {
    bool is_header_flag = is_csv && same(setting.name, "header");
    vec_push(&members, format(".%s = %s", is_header_flag ? "has_header" : setting.name,
                              gen_setting(g, setting, is_header_flag ? "true" : NULL)));
    if (same(setting.name, "nulls"))
      vec_push(&members, format(".has_nulls = %s.present", gen_stored(g, setting.value, "nulls")));
  }
  return format("(%s){%s}", type, strings_join(members, ", "));
}

bool may_be_compressed(Expr *paths) {
  const Expr *constant = expr_constant(paths);
  if (!constant) return true;
  vec_each (path, constant->operands)
    if (may_be_compressed(path)) return true;
  if (constant->kind != EXPR_STRING) return false;
  const char *path = text_copy(constant->string.data, constant->string.size).data,
             *extension = strrchr(path, '.');
  return beam_codec_of(path) != BEAM_PLAIN || strpbrk(extension ? extension : path, "*?]\\");
}

void init_reader(Gen *g, const Step *step) {
  static const char *const formats[] = {[FORMAT_TEXT] = "text", [FORMAT_CSV] = "csv", [FORMAT_JSON] = "json"};
  FileFormat file_format = step->read.format;
  file_include(&g->file, file_format == FORMAT_CSV ? "io/csv_read.h" : "io/read.h");
  declare_object(g, step, "BeamSource *", "reader", NULL);
  Strings members = {0};
  if (may_be_compressed(setting_find(step->read.settings, "paths")))
    vec_push(&members, ".decompressed = beam_decompressed");
  const char *settings =
      gen_settings(g, "BeamReadSettings", step->read.settings, file_format == FORMAT_CSV, members);
  const char *type = file_format == FORMAT_TEXT ? "" : format("%s, ", describe(g, step_output(step)->type));
  LINE("%s = beam_%s_source(&%s, %s%s);", step_code(g, step)->object, formats[file_format],
       step_info(g, step), type, settings);
}

static const char *csv_parser(Gen *g, Type *type) {
  Frame outer = begin_function(g);
  const char *rows = out_parameter(g->frame.out, "const BeamCsvRows *", "rows"),
             *row = out_parameter(g->frame.out, format("%s *", c_type(g, type)), "row");
  LINE("if (!%s->is_sound) return false;", rows);
  for (int i = 0; i < type_declared_count(type); i++) {
    const char *field = format("%s->%s", row, c_member(g, type, i));
    const char *places = type_field(type, i)->kind == TYPE_OPTIONAL
                             ? format("&%s.value, &%s.present", field, field)
                             : format("&%s, NULL", field);
    // In a very wide row, inlining every cell would slow the C compiler more than it sped up the program.
    LINE("if (!beam_csv_%s%s(cx, %s, %d, %s)) return false;", scalar_word(type_required(type_field(type, i))),
         type->fields.count > MOST_INLINE_CELLS ? "_apart" : "", rows, i, places);
  }
  if (type->is_open)
    LINE("beam_csv_rest(cx, %s->layout, %s->text, %s->cells, &%s->%s);", rows, rows, rows, row,
         c_member(g, type, type_declared_count(type)));
  LINE("return true;");
  const char *name = out_finish_shared(g->frame.out, "BEAM_INLINE bool", format("read_%s", c_type(g, type)));
  g->frame = outer;
  return name;
}

// One record, as C expressions. The element has a value only once `is_parsed` has been found true.
typedef struct {
  const char *is_parsed, *element, *text;
} Parsed;

static Parsed gen_record_parse(Gen *g, const Step *step, const char *cursor) {
  Type *type = step_output(step)->type;
  const char *hint = element_hint(step_output(step)), *line = format("%s.line", cursor),
             *is_sound = format("%s.is_sound", cursor);
  if (step->read.format == FORMAT_TEXT)
    return (Parsed){is_sound, out_declare(g->frame.out, "BeamString", hint, line), line};
  const char *element = declare_zero(g, type, hint);
  if (step->read.format == FORMAT_CSV)
    return (Parsed){format("%s(cx, &%s, &%s)", csv_parser(g, type), cursor, element), element,
                    format("beam_csv_row_text(&%s)", cursor)};
  file_include(&g->file, "io/json_read.h");
  const char *json = out_declare(g->frame.out, "BeamJson", "json", format("beam_json_begin(cx, %s)", line));
  return (Parsed){format("(%s && %s)", is_sound, gen_json_parse(g, type, json, element)), element, line};
}

static const char *c_next_record(const Step *step, const char *cursor) {
  static const char *const steppers[] = {
      [FORMAT_TEXT] = "line", [FORMAT_CSV] = "row", [FORMAT_JSON] = "json"};
  return format("beam_next_%s(cx, &%s)", steppers[step->read.format], cursor);
}

static const char *gen_scouted_record(Gen *g, const Step *step, const char *cursor) {
  LINE("if (!%s) break;", c_next_record(step, cursor));
  Parsed record = gen_record_parse(g, step, cursor);
  LINE("if (!%s) continue;", record.is_parsed);
  return record.element;
}

void gen_read_loop(Gen *g, const Step *step) {
  bool is_csv = step->read.format == FORMAT_CSV;
  const char *type = is_csv ? "BeamCsvRows" : "BeamLines";
  const char *cursor = out_declare(g->frame.out, type, is_csv ? "rows" : "lines",
                                   is_csv ? "beam_csv_rows(cx)" : "beam_lines(cx)");
  const char *scouting = gen_scouting(g, step, type, cursor, gen_scouted_record);
  Line *before = out_reserve(g->frame.out);
  OPEN("while (%s%s)", scouting, c_next_record(step, cursor));
  LoopMemory memory = begin_loop_memory(g, before);
  g->frame.allocates = step_output(step)->type->has_containers;
  Parsed record = gen_record_parse(g, step, cursor);
  if (step->handler) {
    gen_tried_record(g, step, record.is_parsed, record.element, record.text);
  } else {
    LINE("if (!%s)", record.is_parsed);
    LINE("  return beam_record_failed(cx, &%s, %s);", step_info(g, step), record.text);
    gen_emit(g, step_output(step), record.element);
  }
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}
