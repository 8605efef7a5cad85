// The conversions that happen unasked: int to float and T to T?. They reach inside a literal or a
// conditional, which is how `null` and `[]` get their types, but never inside a value that already exists.
#include "check/checker.h"

static Expr *retyped(const Expr *value, Type *type) {
  Expr *copy = duplicate(value, sizeof *value);
  copy->type = type;
  copy->operands.items =
      value->operands.count ? duplicate(value->operands.items, sizeof(Expr *) * (size_t)value->operands.count)
                            : NULL;
  copy->operands.capacity = value->operands.count;
  return copy;
}

static Expr *convert_operands(const Expr *value, Type *type) {
  Expr *result = retyped(value, type);
  for (int i = value->kind == EXPR_CONDITIONAL; i < value->operands.count; i++) {
    Type *wanted = value->kind == EXPR_STRUCT ? type_field(type, i)
                   : value->kind == EXPR_LIST ? type->item
                                              : type;
    result->operands.items[i] = try_convert(operand(value, i), wanted);
    if (!operand(result, i)) return NULL;
  }
  return result;
}

static bool same_shape(Type *a, Type *b) {
  if (a->kind != b->kind || a->fields.count != b->fields.count) return false;
  for (int i = 0; a->kind == TYPE_RECORD && i < a->fields.count; i++)
    if (!same(a->fields.items[i].name, b->fields.items[i].name)) return false;
  return true;
}

// A block's returns point to it, so it changes in place, and only once they are all known to convert.
static Expr *convert_returns(Expr *block, Type *type) {
  Exprs converted = {0};
  vec_each (stmt, block->block.returns) {
    vec_push(&converted, try_convert(stmt->value, type));
    if (!converted.items[converted.count - 1]) return NULL;
  }
  for (int i = 0; i < converted.count; i++) block->block.returns.items[i]->value = converted.items[i];
  block->type = type;
  return block;
}

static Expr *convert_present(Expr *value, void *type) { return try_convert(value, type); }

static Expr *convert_optional(Expr *value, Type *type) {
  if (value->type->kind == TYPE_OPTIONAL) {
    if (value->kind != EXPR_SOME) return expr_if_present(value, convert_present, (void *)type->item);
    value = operand(value, 0);
  }
  Expr *present = try_convert(value, type->item);
  return present ? EXPR(EXPR_SOME, type, value->span, present) : NULL;
}

static Expr *convert_literal(Expr *value, Type *type) {
  if (!same_shape(value->type, type)) return NULL;
  if (value->kind == EXPR_STRUCT || value->kind == EXPR_LIST) return convert_operands(value, type);
  if (value->kind != EXPR_BUILTIN || !same(value->builtin->name, "dict")) return NULL;
  Expr *dict = retyped(value, type);
  dict->operands.items[0] = try_convert(operand(value, 0), type_list(type->item));
  return operand(dict, 0) ? dict : NULL;
}

Expr *try_convert(Expr *value, Type *type) {
  Type *from = value->type;
  if (from->has_error || type->has_error) return expr_error();
  if (type_same(from, type)) return value;
  if (value->kind == EXPR_CONDITIONAL) return convert_operands(value, type);
  if (value->kind == EXPR_BLOCK && value->operands.count) return convert_operands(value, type);
  if (value->kind == EXPR_BLOCK && from->has_never) return convert_returns(value, type);
  if (from->kind == TYPE_NEVER) { // evaluating it fails, so any value may follow
    Block block = block_of(NEW(Stmt, STMT_EXPRESSION, value->span, value));
    return expr_block(value->span, block, NEW(Expr, EXPR_EMPTY, type, value->span));
  }
  if (value->kind == EXPR_EMPTY && from->has_never && from->kind == type->kind) return retyped(value, type);
  if (type->kind == TYPE_OPTIONAL) return convert_optional(value, type);
  if (from->kind == TYPE_INT && type->kind == TYPE_FLOAT) {
    if (value->kind == EXPR_INT)
      return NEW(Expr, EXPR_FLOAT, type, value->span, .real = (double)value->integer);
    Expr *converted = EXPR(EXPR_BUILTIN, type, value->span, value);
    converted->builtin = builtin_find("float");
    return converted;
  }
  return convert_literal(value, type);
}

static const char *conversion_hint(const Expr *value, Type *wanted) {
  Type *type = value->type;
  if (type->kind == TYPE_OPTIONAL && !type->has_never && wanted->kind != TYPE_OPTIONAL)
    return wanted->kind == TYPE_BOOL && type->item->kind != TYPE_BOOL
               ? "compare it with null: `x != null`"
               : "it may be null: give a default with `x ?? fallback`, test it with `if let`, or insist with "
                 "`x!`";
  if (wanted->kind == TYPE_INT && type->kind == TYPE_FLOAT)
    return value->kind == EXPR_BUILTIN && same(value->builtin->name, "/")
               ? "`//` divides ints to an int"
               : "use `round(x)`, `floor(x)` or `int(x)`";
  if (wanted->kind == TYPE_INT && type->kind == TYPE_BOOL) return "choose a number: `condition ? 0 : 1`";
  if (wanted->kind == TYPE_BOOL && type_is_number(type)) return "compare it: `x != 0`";
  if (wanted->kind == TYPE_BOOL && (type->kind == TYPE_STRING || type->kind == TYPE_LIST))
    return "compare its length: `len(x) > 0`";
  if (wanted->kind == TYPE_DURATION && type_is_number(type))
    return "a duration has a unit: `30s`, `5m`, `2h`";
  if (wanted->kind == TYPE_TIMESTAMP && type_is_number(type)) return "`from_unix(seconds)` makes a timestamp";
  if (type_is_scalar(wanted) && wanted->kind != TYPE_DURATION &&
      (type->kind == TYPE_STRING || wanted->kind == TYPE_STRING))
    return format("convert it with `%s(x)`", wanted->alias);
  if (type->kind == TYPE_RECORD && wanted->kind == TYPE_RECORD && !same_shape(type, wanted))
    return "records must have the same fields in the same order";
  Type *joined = type_join(type, wanted);
  if (joined && type_same(joined, wanted))
    return "nothing converts inside an existing container: build a new one";
  return NULL;
}

void hint_conversion(Diagnostic *diagnostic, const Expr *value, Type *wanted) {
  while (value->kind == EXPR_BLOCK && value->operands.count) value = operand(value, 0);
  diagnostic->help = conversion_hint(value, wanted);
}

Expr *convert(Checker *c, Expr *value, Type *type, const char *what) {
  Expr *converted = try_convert(value, type);
  if (converted) return converted;
  hint_conversion(error_at(c, value->span, "%s needs %s, but this is %s", what, type_phrase(type),
                           type_phrase(value->type)),
                  value, type);
  return expr_error();
}

Type *unify(Checker *c, Exprs values, const char *what) {
  Type *type = &type_never;
  vec_each (value, values) {
    Type *joined = type_join(type, value->type);
    if (!joined) {
      hint_conversion(error_at(c, value->span,
                               "%s must have one type, but this is %s and an earlier one is %s", what,
                               type_phrase(value->type), type_phrase(type)),
                      value, type);
      return &type_error;
    }
    type = joined;
  }
  for (int i = 0; i < values.count; i++) {
    values.items[i] = convert(c, values.items[i], type, format("to match the other %s, it", what));
    if (values.items[i]->type->has_error) type = &type_error;
  }
  return type;
}

// `(x, fail(...))` is never made, so any type will do for the part that fails.
static Type *with_failures_settled(const Expr *value) {
  if (value->type->kind == TYPE_NEVER) return &type_int;
  if (!value->type->has_never || value->operands.count == 0) return value->type;
  if (value->kind == EXPR_BLOCK) return with_failures_settled(operand(value, 0));
  if (value->kind == EXPR_LIST) return type_list(with_failures_settled(operand(value, 0)));
  if (value->kind != EXPR_STRUCT) return value->type;
  Fields fields = {0};
  for (int i = 0; i < value->operands.count; i++)
    vec_push(&fields, ((Field){value->type->fields.items[i].name, with_failures_settled(operand(value, i))}));
  return type_with_fields(value->type, fields);
}

Expr *complete(Checker *c, Expr *value) {
  Expr *settled = value->type->has_never && value->type->kind != TYPE_NEVER
                      ? try_convert(value, with_failures_settled(value))
                      : NULL;
  if (settled) value = settled;
  Type *type = value->type;
  if (type->kind == TYPE_VOID)
    error_at(c, value->span, "this gives no value");
  else if (type->has_never && type->kind != TYPE_NEVER && !type->has_error)
    diagnostic_help(error_at(c, value->span, "the type of this %s is not known",
                             type->kind == TYPE_OPTIONAL ? "null"
                             : type_has_fields(type)     ? "value's null or empty part"
                                                         : "empty container"),
                    "name it with a type, as in `let xs: list[int] = []` or `let x: int? = null`");
  else
    return value;
  return expr_error();
}

Expr *reject_void(Checker *c, Expr *value) {
  return value->type->kind == TYPE_VOID ? complete(c, value) : value;
}

Expr *complete_or(Checker *c, Expr *value, Type *stand_in) {
  return value->type->kind == TYPE_NEVER ? try_convert(value, stand_in) : complete(c, value);
}
