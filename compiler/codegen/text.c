// Values as text and as JSON. Scalars and records are spelt out; the rest follow their descriptions.
#include "codegen/gen.h"

#include "value/quote.h"

void gen_append_text(Gen *g, const char *buffer, Type *type, const char *value) {
  if (type_is_scalar(type))
    LINE("beam_append_%s(%s, %s);", scalar_word(type), buffer, bare(value));
  else
    LINE("beam_append_text(%s, %s, &%s);", buffer, describe(g, type), store(g, type, "value", value));
}

// Punctuation is gathered, so that each run of it is one append.
typedef struct {
  Gen *g;
  const char *buffer;
  Builder pending;
} JsonWriter;

static void flush_punctuation(JsonWriter *w) {
  Gen *g = w->g;
  if (w->pending.size) LINE("beam_append_string(%s, %s);", w->buffer, c_beam_string(w->pending.data));
  w->pending = (Builder){0};
}

static void add_key(JsonWriter *w, const char *name) {
  BeamArena arena = {0};
  BeamBuffer quoted = {0};
  beam_append_quoted(&quoted, beam_arena_string(&arena, name, strlen(name)));
  builder_format(&w->pending, "%s:", beam_buffer_cstring(&quoted));
  beam_buffer_free(&quoted);
  beam_arena_free(&arena);
}

static void write_json(JsonWriter *w, Type *type, const char *value);

// A wide record's fields of one type share a function, which spares the C compiler one huge one.
static void write_json_apart(JsonWriter *w, Type *type, const char *value) {
  Gen *g = w->g;
  Frame outer = begin_function(g);
  JsonWriter inner = {g, out_parameter(g->frame.out, "BeamBuffer *", "out")};
  LINE("beam_append_string(%s, %s);", inner.buffer, out_parameter(g->frame.out, "BeamString", "before"));
  write_json(&inner, type, out_parameter(g->frame.out, c_type(g, type), "value"));
  flush_punctuation(&inner);
  LINE("return true;");
  const char *function = out_finish_shared(g->frame.out, "static BEAM_APART bool", "write_json_field");
  g->frame = outer;
  LINE("if (!%s(cx, %s, %s, %s)) return false;", function, w->buffer, c_beam_string(w->pending.data), value);
  w->pending = (Builder){0};
}

static void write_json_fields(JsonWriter *w, Type *type, const char *value) {
  for (int i = 0; i < type->fields.count; i++) {
    builder_format(&w->pending, "%s", i ? "," : type->kind == TYPE_RECORD ? "{" : "[");
    if (type->kind == TYPE_RECORD) add_key(w, type->fields.items[i].name);
    (type->fields.count > MOST_INLINE_CELLS ? write_json_apart : write_json)(w, type_field(type, i),
                                                                             c_field(w->g, type, value, i));
  }
  builder_format(&w->pending, "%s", type->kind == TYPE_RECORD ? "}" : "]");
}

static void write_json_optional(JsonWriter *w, Type *type, const char *value) {
  Gen *g = w->g;
  OPEN("if (%s.present)", value);
  write_json(w, type->item, format("%s.value", value));
  flush_punctuation(w);
  ELSE();
  LINE("beam_append_string(%s, BEAM_STRING(\"null\"));", w->buffer);
  CLOSE();
}

static void write_json_list(JsonWriter *w, Type *type, const char *value) {
  Gen *g = w->g;
  const char *index = out_name(g->frame.out, "i");
  OPEN("for (int64_t %s = 0; %s < %s.count; %s++)", index, index, value, index);
  LINE("if (%s) beam_append_char(%s, ',');", index, w->buffer);
  write_json(
      w, type->item,
      store(g, type->item, "item", format("BEAM_ITEMS(%s, %s)[%s]", c_type(g, type->item), value, index)));
  flush_punctuation(w);
  CLOSE();
  builder_format(&w->pending, "]");
}

static void write_json(JsonWriter *w, Type *type, const char *value) {
  Gen *g = w->g;
  if (type_has_fields(type) && !type->is_open) {
    write_json_fields(w, type, value);
    return;
  }
  bool is_time = type->kind == TYPE_TIMESTAMP || type->kind == TYPE_DURATION;
  if (is_time || type->kind == TYPE_LIST) builder_format(&w->pending, is_time ? "\"" : "[");
  flush_punctuation(w);
  if (type->kind == TYPE_OPTIONAL)
    write_json_optional(w, type, value);
  else if (type->kind == TYPE_LIST)
    write_json_list(w, type, value);
  else if (type->kind == TYPE_STRING)
    LINE("beam_append_quoted(%s, %s);", w->buffer, value);
  else if (type->kind == TYPE_FLOAT)
    LINE("if (!beam_append_json_float(cx, %s, %s)) return false;", w->buffer, value);
  else if (type_is_scalar(type))
    gen_append_text(g, w->buffer, type, value);
  else
    LINE("if (!beam_append_json(cx, %s, %s, &%s)) return false;", w->buffer, describe(g, type), value);
  if (is_time) builder_format(&w->pending, "\"");
}

void gen_append_json(Gen *g, const char *buffer, Type *type, const char *value, const Span *span) {
  Frame outer = begin_function(g);
  JsonWriter writer = {g, out_parameter(g->frame.out, "BeamBuffer *", "out")};
  write_json(&writer, type, out_parameter(g->frame.out, c_type(g, type), "value"));
  flush_punctuation(&writer);
  LINE("return true;");
  const char *function =
      out_finish_shared(g->frame.out, "static inline bool", format("write_json_%s", c_type(g, type)));
  g->frame = outer;
  gen_check(g, format("%s(cx, %s, %s)", function, buffer, value), span);
}

static const char *begin_text(Gen *g) {
  return out_declare(g->frame.out, "BeamBuffer *", "text", "beam_text_begin(cx)");
}

static const char *end_text(Gen *g, const char *hint) {
  g->frame.allocates = true;
  return out_declare(g->frame.out, "BeamString", hint, "beam_text_end(cx)");
}

const char *gen_text_of(Gen *g, Type *type, const char *value, const char *hint) {
  if (type->kind == TYPE_STRING) return value;
  gen_append_text(g, begin_text(g), type, value);
  return end_text(g, hint);
}

const char *gen_json_of(Gen *g, Type *type, const char *value, const Span *span, const char *hint) {
  gen_append_json(g, begin_text(g), type, value, span);
  return end_text(g, hint);
}

static const char *c_format(const BeamFormat *spec) {
  return format("&(BeamFormat){.fill = %d, .align = %d, .sign = %d, .width = %d, .grouping = %d, .precision "
                "= %d, .type = %d}",
                spec->fill, spec->align, spec->sign, spec->width, spec->grouping, spec->precision,
                spec->type);
}

// `s = f"{s}..."` is written as `s + ...`, which can grow in place.
static bool extends_variable(const Expr *text) {
  const Expr *first = operand(text, 0);
  return first->kind == EXPR_VARIABLE && first->variable->is_mutable && first->type->kind == TYPE_STRING &&
         !text->formats[0];
}

// Every piece is evaluated before any is appended, since evaluating one may build a string of its own.
const char *gen_format(Gen *g, Expr *text, const char *hint) {
  Strings values = {0};
  vec_each (piece, text->operands) vec_push(&values, gen_expr(g, piece));
  const char *buffer = begin_text(g);
  bool extends = values.count > 1 && extends_variable(text);
  for (int i = extends; i < values.count; i++) {
    Type *type = operand(text, i)->type;
    if (text->formats[i])
      LINE("beam_format_%s(%s, %s, %s);", scalar_word(type), buffer, bare(values.items[i]),
           c_format(text->formats[i]));
    else
      gen_append_text(g, buffer, type, values.items[i]);
  }
  if (!extends) return end_text(g, hint);
  return out_declare(g->frame.out, "BeamString", hint,
                     format("beam_arena_concat(&cx->arena, %s, %s)", values.items[0], end_text(g, "suffix")));
}
