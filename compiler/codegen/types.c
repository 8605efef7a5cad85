// C types, and their descriptions for the runtime. Each is written when it is first needed.
#include "codegen/gen.h"

#include <ctype.h>

enum { HUGE_STRUCT_SCALARS = 2048 };

typedef struct {
  const char *name;
  Strings members;
} CType;

static const char *key_of(Type *type) { return format("%llx", (unsigned long long)type->fingerprint); }

static const char *name_hint(Gen *g, Type *type) {
  if (type->kind == TYPE_OPTIONAL) {
    const char *item = type_has_fields(type->item)  ? c_type(g, type->item)
                       : type_is_scalar(type->item) ? type->item->alias
                                                    : "value";
    return format("Maybe%c%s", toupper((unsigned char)*item), item + 1);
  }
  if (!type->alias) return type->kind == TYPE_RECORD ? "Record" : type_is_pair(type) ? "Pair" : "Tuple";
  bool is_plain = isupper((unsigned char)type->alias[0]) && islower((unsigned char)type->alias[1]) &&
                  strncmp(type->alias, "Beam", 4) != 0;
  return is_plain ? type->alias : format("Type_%s", type->alias);
}

static const CType *struct_of(Gen *g, Type *type) {
  CType *known = map_get(&g->types, key_of(type));
  if (known) return known;
  CType *c = NEW(CType, .name = NULL);
  Builder body = {0};
  Map taken = {0};
  if (type->kind == TYPE_OPTIONAL)
    builder_format(&body, "  %s value;\n  bool present;\n", c_type(g, type->item));
  vec_each (field, type->fields) {
    vec_push(&c->members, unique_name(&taken, !field.name   ? format("_%d", c->members.count)
                                              : *field.name ? c_identifier(field.name)
                                                            : "rest"));
    builder_format(&body, "  %s %s;\n", c_type(g, field.type), c->members.items[c->members.count - 1]);
  }
  g->file.is_huge |= type->scalar_count > HUGE_STRUCT_SCALARS;
  c->name = file_name(&g->file, name_hint(g, type));
  file_add(&g->file, SECTION_TYPES, "typedef struct {\n%s} %s;\n", body.data, c->name);
  map_put(&g->types, key_of(type), c);
  return c;
}

const char *c_type(Gen *g, Type *type) {
  switch (type->kind) {
  case TYPE_VOID: return "void";
  case TYPE_ERROR:
  case TYPE_NEVER: // no such value is ever made, so any type will do
  case TYPE_BOOL: return "bool";
  case TYPE_INT:
  case TYPE_TIMESTAMP:
  case TYPE_DURATION: return "int64_t";
  case TYPE_FLOAT: return "double";
  case TYPE_STRING: return "BeamString";
  case TYPE_LIST: return "BeamList";
  case TYPE_DICT: return "BeamDict";
  case TYPE_TUPLE:
  case TYPE_RECORD:
  case TYPE_OPTIONAL: return struct_of(g, type)->name;
  }
  __builtin_unreachable();
}

const char *c_member(Gen *g, Type *type, int field) { return struct_of(g, type)->members.items[field]; }

const char *c_field(Gen *g, Type *type, const char *value, int field) {
  return format("%s.%s", value, c_member(g, type, field));
}

const char *c_zero(Type *type) {
  if (type->kind == TYPE_DICT) return "NULL";
  if (type->kind == TYPE_BOOL || type->kind == TYPE_NEVER) return "false";
  return type_is_scalar(type) && type->kind != TYPE_STRING ? "0" : "{}";
}

static const char *describe_fields(Gen *g, Type *type, Demand *demand, const char *name) {
  Builder rows = {0};
  for (int i = 0; i < type->fields.count; i++) {
    Field field = type->fields.items[i];
    builder_format(&rows, "    {BEAM_STRING_INIT(%s), offsetof(%s, %s), %s},\n",
                   c_string(text_of(field.name ? field.name : "")), c_type(g, type), c_member(g, type, i),
                   describe_used(g, field.type, demand_part(demand, i)));
  }
  const char *fields = file_name(&g->file, format("%s_fields", name));
  file_add(&g->file, SECTION_DATA, "static const BeamField %s[] = {\n%s};", fields, rows.data);
  bool is_open = type->is_open && demand_part(demand, type->fields.count - 1);
  return format(", .field_count = %d, .fields = %s%s", type->fields.count - (type->is_open && !is_open),
                fields, is_open ? ", .is_open = true" : "");
}

const char *describe_used(Gen *g, Type *type, Demand *demand) {
  static const char *const kinds[] = {[TYPE_TUPLE] = "TUPLE",
                                      [TYPE_RECORD] = "RECORD",
                                      [TYPE_LIST] = "LIST",
                                      [TYPE_DICT] = "DICT",
                                      [TYPE_OPTIONAL] = "OPTIONAL"};
  if (!demand || (!demand->is_whole && !demand_part(demand, 0) && !type_has_fields(type_required(type))))
    return "NULL";
  if (type->kind < TYPE_TUPLE)
    return format("&beam_type_%s", type_is_scalar(type) ? scalar_word(type) : "bool");
  const char *key = demand->is_whole ? key_of(type) : format("%s %p", key_of(type), (void *)demand);
  const char *known = map_get(&g->descriptions, key);
  if (known) return known;
  const char *hint = type->kind == TYPE_LIST ? "list" : type->kind == TYPE_DICT ? "dict" : c_type(g, type);
  const char *name = file_name(&g->file, format("type_%s", hint));
  const char *parts =
      !type->item
          ? describe_fields(g, type, demand, name)
          : format(", .item = %s",
                   describe_used(g, type->item, type->kind == TYPE_LIST ? demand_part(demand, 0) : demand));
  file_add(&g->file, SECTION_DATA,
           "static const BeamType %s = {\n    .kind = BEAM_KIND_%s, .size = sizeof(%s)%s%s};\n", name,
           kinds[type->kind], c_type(g, type), type->has_pointers ? "" : ", .is_flat = true", parts);
  map_put(&g->descriptions, key, known = format("&%s", name));
  return known;
}

const char *describe(Gen *g, Type *type) { return describe_used(g, type, &whole_demand); }
