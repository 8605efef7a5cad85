// Building, joining and printing types.
#include "ir/type.h"

#include <xxhash.h>

#define SCALAR(which, name, ...)                                                                             \
  { .kind = (which), .fingerprint = (which), .alias = (name), .scalar_count = 1, __VA_ARGS__ }
Type type_error = SCALAR(TYPE_ERROR, "?", .has_error = true);
Type type_never = SCALAR(TYPE_NEVER, "?", .has_never = true);
Type type_void = SCALAR(TYPE_VOID, "nothing");
Type type_int = SCALAR(TYPE_INT, "int");
Type type_float = SCALAR(TYPE_FLOAT, "float", .has_floats = true);
Type type_bool = SCALAR(TYPE_BOOL, "bool");
Type type_string = SCALAR(TYPE_STRING, "string", .has_pointers = true);
Type type_timestamp = SCALAR(TYPE_TIMESTAMP, "timestamp");
Type type_duration = SCALAR(TYPE_DURATION, "duration");

enum { LONGEST_TEXT = 160 };

static void add_part(struct Type *type, const char *name, Type *part) {
  if (name) type->fingerprint = XXH3_64bits_withSeed(name, strlen(name), type->fingerprint);
  type->fingerprint = XXH3_64bits_withSeed(&part->fingerprint, sizeof part->fingerprint, type->fingerprint);
  if (part->depth >= type->depth) type->depth = part->depth + 1;
  if (type->scalar_count < INT32_MAX) type->scalar_count += part->scalar_count;
  type->has_pointers |= part->has_pointers;
  type->has_containers |= part->has_containers;
  type->has_floats |= part->has_floats;
  type->has_open |= part->has_open;
  type->has_never |= part->has_never;
  type->has_error |= part->has_error;
  type->lacks_order |= part->lacks_order;
}

static Type *with_fields(TypeKind kind, Fields fields) {
  struct Type *type = NEW(struct Type, .kind = kind, .fingerprint = kind, .fields = fields);
  vec_each (field, fields) add_part(type, field.name, field.type);
  type->is_open =
      kind == TYPE_RECORD && fields.count && same(fields.items[fields.count - 1].name, REST_FIELD);
  type->has_open |= type->is_open;
  return type;
}

static Type *with_item(TypeKind kind, Type *item) {
  struct Type *type = NEW(struct Type, .kind = kind, .fingerprint = kind, .item = item);
  add_part(type, NULL, item);
  type->has_pointers |= kind != TYPE_OPTIONAL;
  type->has_containers |= kind != TYPE_OPTIONAL;
  type->lacks_order |= kind != TYPE_LIST;
  if (kind != TYPE_LIST) type->depth--; // `T?` and a dict's pair have no brackets of their own
  return type;
}

Type *type_tuple(Fields fields) { return with_fields(TYPE_TUPLE, fields); }
Type *type_record(Fields fields) { return with_fields(TYPE_RECORD, fields); }
Type *type_with_fields(Type *type, Fields fields) { return with_fields(type->kind, fields); }
Type *type_list(Type *item) { return with_item(TYPE_LIST, item); }
Type *type_dict(Type *key, Type *value) { return with_item(TYPE_DICT, type_pair(key, value)); }
Type *type_maybe(Type *item) { return with_item(TYPE_OPTIONAL, item); }
Type *type_optional(Type *item) {
  return item->kind == TYPE_OPTIONAL ? item : with_item(TYPE_OPTIONAL, item);
}

Type *type_pair(Type *first, Type *second) {
  Fields fields = {0};
  vec_push(&fields, (Field){.type = first});
  vec_push(&fields, (Field){.type = second});
  return type_tuple(fields);
}

Type *type_alias(Type *type, const char *name) {
  if (!type_has_fields(type)) return type;
  struct Type *named = duplicate(type, sizeof *type);
  named->alias = name;
  return named;
}

// The layout of the runtime's BeamRest.
Field type_rest_field(void) { return (Field){REST_FIELD, type_pair(&type_int, type_list(&type_string))}; }

int type_find_field(Type *type, const char *name) {
  for (int i = 0; type->kind == TYPE_RECORD && i < type->fields.count; i++)
    if (same(type->fields.items[i].name, name)) return i;
  return -1;
}

static Type *join_fields(Type *a, Type *b) {
  if (a->fields.count != b->fields.count) return NULL;
  Fields fields = {0};
  for (int i = 0; i < a->fields.count; i++) {
    Field field = a->fields.items[i];
    if (field.name && !same(field.name, b->fields.items[i].name)) return NULL;
    field.type = type_join(field.type, type_field(b, i));
    if (!field.type) return NULL;
    vec_push(&fields, field);
  }
  return type_with_fields(a, fields);
}

Type *type_join(Type *a, Type *b) {
  if (type_same(a, b) || a->has_error || b->kind == TYPE_NEVER) return a;
  if (b->has_error || a->kind == TYPE_NEVER) return b;
  if (type_is_number(a) && type_is_number(b)) return &type_float;
  if (a->kind == TYPE_OPTIONAL || b->kind == TYPE_OPTIONAL) {
    Type *item = type_join(type_required(a), type_required(b));
    return item ? type_optional(item) : NULL;
  }
  if (a->kind != b->kind) return NULL;
  if (type_has_fields(a)) return join_fields(a, b);
  Type *item = type_join(a->item, b->item);
  return item ? with_item(a->kind, item) : NULL;
}

static void print(Builder *out, Type *type);

static void print_fields(Builder *out, Type *type) {
  for (int i = 0; i < type->fields.count && out->size < LONGEST_TEXT; i++) {
    Field field = type->fields.items[i];
    if (i) builder_format(out, ", ");
    if (i == type_declared_count(type)) break;
    if (field.name) builder_format(out, "%s: ", field.name);
    print(out, field.type);
  }
  if (type->is_open || out->size >= LONGEST_TEXT) builder_format(out, "...");
}

static void print(Builder *out, Type *type) {
  if (type->alias || out->size >= LONGEST_TEXT) {
    builder_format(out, "%s", type->alias ? type->alias : "...");
  } else if (type->kind == TYPE_OPTIONAL) {
    if (type->item->kind != TYPE_NEVER) print(out, type->item);
    builder_format(out, "%s", type->item->kind == TYPE_NEVER ? "null" : "?");
  } else if (type_has_fields(type)) {
    builder_format(out, "%s", type->kind == TYPE_TUPLE ? "(" : "{");
    print_fields(out, type);
    builder_format(out, "%s", type->kind == TYPE_TUPLE ? ")" : "}");
  } else {
    builder_format(out, "%s[", type->kind == TYPE_LIST ? "list" : "dict");
    if (type->kind == TYPE_LIST)
      print(out, type->item);
    else
      print_fields(out, type->item);
    builder_format(out, "]");
  }
}

const char *type_text(Type *type) {
  Builder out = {0};
  print(&out, type);
  return builder_string(&out);
}

const char *type_phrase(Type *type) {
  if (type->kind == TYPE_NEVER) return "a call that always fails";
  const char *text = type_text(type);
  if (type->kind == TYPE_VOID || same(text, "null")) return text;
  if (text[0] == '(' || text[0] == '{') return format("a %s %s", text[0] == '(' ? "tuple" : "record", text);
  return format("%s %s", strchr("aeiouAEIO", text[0]) ? "an" : "a", text);
}
