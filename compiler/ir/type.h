// The language's types. They are structural: two are the same if their fingerprints are.
#pragma once

#include "support/memory.h"

typedef enum {
  TYPE_ERROR, // of something already reported; it fits anywhere, so that one mistake gives one message
  TYPE_NEVER, // of `fail(...)`, and of the missing item in `null`, `[]` and `dict()`
  TYPE_VOID,
  TYPE_INT,
  TYPE_FLOAT,
  TYPE_BOOL,
  TYPE_STRING,
  TYPE_TIMESTAMP,
  TYPE_DURATION,
  TYPE_TUPLE,
  TYPE_RECORD,
  TYPE_LIST,
  TYPE_DICT,
  TYPE_OPTIONAL,
} TypeKind;

typedef const struct Type Type;

typedef struct {
  const char *name; // NULL in a tuple, and REST_FIELD for the last field of an open record
  Type *type;
} Field;
typedef Vec(Field) Fields;

#define REST_FIELD ""

struct Type {
  TypeKind kind;
  uint64_t fingerprint;
  const char *alias; // the user's name for it, if any
  Fields fields;
  Type *item; // of a dict: its pair
  int depth;
  int64_t scalar_count; // with every tuple and record unfolded
  bool is_open;
  bool has_pointers, has_containers, has_floats, has_open, has_never, has_error, lacks_order;
};

extern Type type_error, type_never, type_void, type_int, type_float, type_bool, type_string, type_timestamp,
    type_duration;

Type *type_tuple(Fields fields);
Type *type_record(Fields fields);
Type *type_pair(Type *first, Type *second);
Type *type_list(Type *item);
Type *type_dict(Type *key, Type *value);
Type *type_optional(Type *item); // an optional stays as it is
Type *type_maybe(Type *item);    // wraps even an optional; for the compiler's own bookkeeping
Type *type_alias(Type *type, const char *name);
// Like `type`, a tuple or a record, with other fields.
Type *type_with_fields(Type *type, Fields fields);
Field type_rest_field(void);

static inline bool type_same(Type *a, Type *b) { return a->fingerprint == b->fingerprint; }
static inline bool type_is_scalar(Type *type) {
  return type->kind >= TYPE_INT && type->kind <= TYPE_DURATION;
}
static inline bool type_is_number(Type *type) { return type->kind == TYPE_INT || type->kind == TYPE_FLOAT; }
static inline bool type_has_fields(Type *type) {
  return type->kind == TYPE_TUPLE || type->kind == TYPE_RECORD;
}
static inline bool type_is_pair(Type *type) { return type->kind == TYPE_TUPLE && type->fields.count == 2; }
static inline Type *type_field(Type *type, int index) { return type->fields.items[index].type; }
static inline Type *type_required(Type *type) { return type->kind == TYPE_OPTIONAL ? type->item : type; }
static inline int type_declared_count(Type *type) { return type->fields.count - type->is_open; }

// The index of a record's field, or -1.
int type_find_field(Type *type, const char *name);

// The narrowest type that both might convert to, or NULL.
Type *type_join(Type *a, Type *b);

// As the user writes it, cut short if it is long.
const char *type_text(Type *type);
// With an article: "an int", "a list[string]".
const char *type_phrase(Type *type);
