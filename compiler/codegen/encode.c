// Encodes and decodes the parts of a record, leaving out what nothing uses.
#include "codegen/gen.h"

Demand whole_demand = {.is_whole = true};

static Encoded field_of(Gen *g, Encoded whole, int index) {
  return (Encoded){type_field(whole.type, index), c_field(g, whole.type, whole.value, index),
                   demand_part(whole.demand, index)};
}

static Encoded present_value(Encoded optional) {
  return (Encoded){optional.type->item, format("%s.value", optional.value), optional.demand};
}

static bool is_absent(Encoded part) { return !part.value || !part.demand; }

// The runtime's name for how a scalar is encoded.
static const char *codec(Encoding encoding, Type *type) {
  if (type->kind == TYPE_BOOL || type->kind == TYPE_NEVER) return "flag";
  return format("%s_%s", encoding == AS_KEY ? "key" : "value",
                type->kind == TYPE_STRING || type->kind == TYPE_FLOAT ? scalar_word(type) : "int");
}

static const char *c_encoding(Encoding encoding) {
  return encoding == AS_KEY ? "BEAM_AS_KEY" : "BEAM_AS_VALUE";
}

static void add_room(Gen *g, Encoded part, const char *guard, int *fixed, Builder *sizes) {
  if (is_absent(part)) return;
  TypeKind kind = part.type->kind;
  *fixed += type_has_fields(part.type)                   ? 0
            : kind == TYPE_STRING                        ? 9
            : kind == TYPE_BOOL || kind == TYPE_OPTIONAL ? 1
                                                         : 8;
  for (int i = 0; i < part.type->fields.count; i++) add_room(g, field_of(g, part, i), guard, fixed, sizes);
  if (kind == TYPE_OPTIONAL)
    add_room(g, present_value(part), format("%s%s%s.present", guard, *guard ? " && " : "", part.value), fixed,
             sizes);
  if (kind != TYPE_STRING && kind != TYPE_LIST && kind != TYPE_DICT) return;
  const char *size = kind == TYPE_STRING
                         ? format("%s.size", part.value)
                         : format("beam_encoded_room(%s, &%s)", describe(g, part.type), part.value);
  builder_format(sizes, " + %s", *guard ? format("(%s ? %s : 0)", guard, size) : size);
}

const char *gen_room(Gen *g, Encoded key, Encoded value, int extra) {
  Builder sizes = {0};
  add_room(g, key, "", &extra, &sizes);
  add_room(g, value, "", &extra, &sizes);
  return format("%d%s", extra, builder_string(&sizes));
}

void gen_put(Gen *g, const char *at, Encoding encoding, Encoded part) {
  if (is_absent(part)) return;
  if (type_has_fields(part.type)) {
    for (int i = 0; i < part.type->fields.count; i++) gen_put(g, at, encoding, field_of(g, part, i));
  } else if (part.type->kind == TYPE_OPTIONAL) {
    LINE("%s = beam_put_flag(%s, %s.present);", at, at, part.value);
    OPEN("if (%s.present)", part.value);
    gen_put(g, at, encoding, present_value(part));
    CLOSE();
  } else if (part.type->item) {
    LINE("%s = beam_encode(%s, %s, %s, &%s);", at, at, c_encoding(encoding), describe(g, part.type),
         part.value);
  } else {
    LINE("%s = beam_put_%s(%s, %s);", at, codec(encoding, part.type), at, part.value);
  }
}

void gen_take(Gen *g, const char *at, Encoding encoding, Encoded part) {
  if (is_absent(part)) return;
  bool copies = encoding == AS_KEY && part.type->kind == TYPE_STRING;
  g->frame.allocates |= copies || part.type->has_containers;
  if (type_has_fields(part.type)) {
    for (int i = 0; i < part.type->fields.count; i++) gen_take(g, at, encoding, field_of(g, part, i));
  } else if (part.type->kind == TYPE_OPTIONAL) {
    OPEN("if ((%s.present = beam_take_flag(&%s)))", part.value, at);
    gen_take(g, at, encoding, present_value(part));
    CLOSE();
  } else if (part.type->item) {
    LINE("%s = beam_decode(cx, %s, %s, %s, &%s);", at, at, c_encoding(encoding), describe(g, part.type),
         part.value);
  } else {
    LINE("%s = beam_take_%s(%s&%s);", part.value, codec(encoding, part.type), copies ? "cx, " : "", at);
  }
}
