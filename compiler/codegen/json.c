// JSON parsers: one function for each record, tuple, list and dict type.
#include "codegen/gen.h"

enum { MOST_COMPARED = 4, DEEPEST_SWITCH = 64 };

typedef Vec(const Field *) Candidates;

static const char *parser_for(Gen *g, Type *type);

// Parses the value at `at`, inside `depth` brackets, into `place`.
static void gen_parse(Gen *g, Type *type, const char *place, const char *depth) {
  if (type->kind == TYPE_OPTIONAL) {
    OPEN("if ((%s.present = !beam_json_is_null(at)))", place);
    gen_parse(g, type->item, format("%s.value", place), depth);
    ELSE();
    LINE("at += 4;");
    CLOSE();
  } else if (type_is_scalar(type)) {
    LINE("at = beam_json_%s(json, at, &%s);", scalar_word(type), place);
  } else {
    LINE("at = %s(json, at, %s, &%s);", parser_for(g, type), depth, place);
  }
}

static void open_members(Gen *g, char opener) {
  OPEN("for (bool more = beam_json_first(json, &at, '%c'); more; more = beam_json_next(json, &at, '%c'))",
       opener, opener);
  if (opener == '{') LINE("BeamString key = {};");
}

static void gen_key(Gen *g) { LINE("if (!(at = beam_json_key(json, at, &key))) return NULL;"); }

static void close_members(Gen *g, char opener) {
  if (opener == '{') LINE("if (!at) at = beam_json_overridden(json, value, depth + 1, key);");
  LINE("if (!at) return %s;", opener == '{' ? "beam_json_in_field(json, key)" : "NULL");
  CLOSE();
}

static void gen_member(Gen *g, Type *type, int field) {
  const char *place = format("out->%s", c_member(g, type, field));
  if (type->fields.count > MOST_INLINE_CELLS)
    LINE("at = %s(json, at, depth + 1, &%s);", parser_for(g, type_field(type, field)), place);
  else
    gen_parse(g, type_field(type, field), place, "depth + 1");
  if (type_field(type, field)->kind != TYPE_OPTIONAL) LINE("has[%d] = true;", field);
  if (type->is_open)
    LINE("beam_json_keep_place(json, key, &out->%s._1);", c_member(g, type, type_declared_count(type)));
}

// What a switch on a key sees of a field's name: its size if `place` is -1, or else one of its bytes.
static int trait_of(const Field *field, int place) {
  return place < 0 ? (int)strlen(field->name) : (uint8_t)field->name[place];
}

// Keys are told apart by their size and then byte by byte, so a wide record costs little more for each than a
// narrow one. The names of the `candidates` are alike before `place`.
static void gen_key_switch(Gen *g, const Type *type, Candidates candidates, int place) {
  if (place >= 0 && (candidates.count <= MOST_COMPARED || place >= DEEPEST_SWITCH)) {
    vec_each (field, candidates)
      LINE("%sif (memcmp(key.data, %s, %zu) == 0) field = %td;", field == candidates.items[0] ? "" : "else ",
           c_string(text_of(field->name)), strlen(field->name), field - type->fields.items);
    return;
  }
  OPEN("switch (%s)", place < 0 ? "key.size" : format("(uint8_t)key.data[%d]", place));
  while (candidates.count) {
    int trait = trait_of(candidates.items[0], place);
    Candidates alike = {0}, others = {0};
    vec_each (field, candidates) {
      Candidates *side = trait_of(field, place) == trait ? &alike : &others;
      vec_push(side, field);
    }
    OPEN("case %d:", trait);
    gen_key_switch(g, type, alike, place + 1);
    LINE("break;");
    CLOSE();
    candidates = others;
  }
  CLOSE();
}

// Reads a member's key, and leaves its field's number, or -1, in `guess->field`.
static void gen_field_choice(Gen *g, const Type *type, int count) {
  Candidates declared = {0};
  for (int i = 0; i < count; i++) vec_push(&declared, &type->fields.items[i]);
  LINE("BeamJsonGuess *guess = &guesses[place++];");
  OPEN("if (!beam_json_guessed_key(json, &at, guess, &key))");
  LINE("const char *start = at;");
  gen_key(g);
  LINE("int field = -1;");
  gen_key_switch(g, type, declared, -1);
  LINE("*guess = beam_json_guess(start, key, field);");
  CLOSE();
}

static void gen_record_parser(Gen *g, Type *type) {
  int count = type_declared_count(type), required = 0;
  for (int i = 0; i < count; i++) required += type_field(type, i)->kind != TYPE_OPTIONAL;
  if (required) LINE("bool has[%d] = {};", count);
  LINE("static _Thread_local BeamJsonGuesses guesses;");
  LINE("uint8_t place = 0;");
  open_members(g, '{');
  gen_field_choice(g, type, count);
  LINE("const char *value = at;");
  OPEN("switch (guess->field)");
  for (int i = 0; i < count; i++) {
    OPEN("case %d:", i);
    gen_member(g, type, i);
    LINE("break;");
    CLOSE();
  }
  if (type->is_open)
    LINE("default: at = beam_json_keep(json, at, depth + 1, key, &out->%s._1);", c_member(g, type, count));
  else
    LINE("default: at = beam_json_skip(json, at, depth + 1);");
  CLOSE();
  close_members(g, '{');
  for (int i = 0; i < count; i++)
    if (type_field(type, i)->kind != TYPE_OPTIONAL)
      LINE("if (at && !has[%d]) return beam_json_missing(json, %s);", i,
           c_string(text_of(type->fields.items[i].name)));
}

static void gen_tuple_parser(Gen *g, Type *type) {
  const char *wrong_length = format(
      "return at ? beam_json_expected(json, start, \"an array of %d items\") : NULL;", type->fields.count);
  LINE("const char *start = at;");
  for (int i = 0; i < type->fields.count; i++) {
    LINE("if (!beam_json_%s(json, &at, '[')) %s", i ? "next" : "first", wrong_length);
    gen_parse(g, type_field(type, i), format("out->%s", c_member(g, type, i)), "depth + 1");
    LINE("if (!at) return NULL;");
  }
  LINE("if (beam_json_next(json, &at, '[')) %s", wrong_length);
}

static void gen_container_parser(Gen *g, Type *type) {
  char opener = type->kind == TYPE_DICT ? '{' : '[';
  Type *item = type->kind == TYPE_DICT ? type_field(type->item, 1) : type->item;
  open_members(g, opener);
  if (type->kind == TYPE_DICT) {
    gen_key(g);
    LINE("const char *value = at;");
    LINE("%s *item = beam_json_entry(json, %s, out, key);", c_type(g, item), describe(g, type));
    LINE("if (!item) return beam_json_in_field(json, key);");
  } else {
    LINE("%s *item = &BEAM_PUSH(json->cx, *out, %s);", c_type(g, item), c_type(g, item));
  }
  gen_parse(g, item, "(*item)", "depth + 1");
  close_members(g, opener);
}

static Frame begin_parser(Gen *g, Type *type) {
  Frame outer = g->frame;
  g->frame = (Frame){.out = out_new(&g->file)};
  out_parameter(g->frame.out, "const BeamJson *", "json");
  out_parameter(g->frame.out, "const char *", "at");
  out_parameter(g->frame.out, "int", "depth");
  out_parameter(g->frame.out, format("%s *", c_type(g, type)), "out");
  return outer;
}

static const char *parser_for(Gen *g, Type *type) {
  const char *key = format("parser %llx", (unsigned long long)type->fingerprint),
             *name = map_get(&g->constants, key);
  if (name) return name;
  Frame outer = begin_parser(g, type);
  if (type->kind >= TYPE_TUPLE) LINE("*out = %s;", gen_literal(g, NEW(Expr, EXPR_EMPTY, type)));
  if (type->kind == TYPE_RECORD)
    gen_record_parser(g, type);
  else if (type->kind == TYPE_TUPLE)
    gen_tuple_parser(g, type);
  else if (type->kind == TYPE_LIST || type->kind == TYPE_DICT)
    gen_container_parser(g, type);
  else
    gen_parse(g, type, "(*out)", "depth");
  LINE("return at;");
  map_put(&g->constants, key,
          name = out_finish_shared(g->frame.out, "static inline const char *",
                                   format("parse_%s", c_type(g, type))));
  g->frame = outer;
  return name;
}

const char *gen_json_parse(Gen *g, Type *type, const char *json, const char *result) {
  file_include(&g->file, "io/json_read.h");
  return format("beam_json_ends(&%s, %s(&%s, %s.start, 0, &%s))", json, parser_for(g, type), json, json,
                result);
}
