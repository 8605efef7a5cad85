// Expressions.
#include "codegen/gen.h"

enum { LONGEST_EXPRESSION = 110 };

static bool is_place(const char *value) {
  return *value && !(*value >= '0' && *value <= '9') && !same(value, "true") && !same(value, "false") &&
         (*value < 'A' || *value > 'Z') &&
         value[strspn(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.")] == '\0';
}

const char *store(Gen *g, Type *type, const char *hint, const char *value) {
  return is_place(value) ? value : out_declare(g->frame.out, c_type(g, type), hint, value);
}

const char *gen_stored(Gen *g, Expr *expr, const char *hint) {
  return store(g, expr->type, hint, gen_named(g, expr, hint));
}

const char *declare_zero(Gen *g, Type *type, const char *hint) {
  return out_declare(g->frame.out, c_type(g, type), hint, c_zero(type));
}

const char *c_optional(Gen *g, Type *type, const char *value, const char *is_present) {
  return format("(%s){%s, %s}", c_type(g, type), bare(value), bare(is_present));
}

static Strings gen_operands(Gen *g, const Expr *expr) {
  Strings values = {0};
  for (int i = 0; i < expr->operands.count; i++) {
    const char *name = expr->type->kind == TYPE_RECORD ? expr->type->fields.items[i].name : NULL;
    vec_push(&values, bare(gen_named(g, operand(expr, i), name && *name ? name : "value")));
  }
  return values;
}

static const char *gen_variable(Gen *g, Variable *variable, const char *hint) {
  if (variable->kind == VARIABLE_GLOBAL || variable->kind == VARIABLE_VIEW) return global_name(g, variable);
  // A method called later in the same expression may change a field.
  return variable->kind == VARIABLE_FIELD
             ? out_declare(g->frame.out, c_type(g, variable->type), hint, variable->c)
             : variable->c;
}

static const char *gen_list(Gen *g, const Expr *list, const char *hint) {
  Strings items = gen_operands(g, list);
  const char *type = c_type(g, list->type->item);
  const char *name = out_declare(g->frame.out, "BeamList", hint,
                                 format("beam_list_new(cx, sizeof(%s), %d)", type, items.count));
  for (int i = 0; i < items.count; i++) LINE("BEAM_ITEMS(%s, %s)[%d] = %s;", type, name, i, items.items[i]);
  g->frame.allocates = true;
  return name;
}

// A pointer to the item, which is NULL if there is none.
static const char *gen_lookup(Gen *g, const Expr *expr, Type *item) {
  Type *type = operand(expr, 0)->type;
  const char *whole = gen_stored(g, operand(expr, 0), "whole"), *key = gen_stored(g, operand(expr, 1), "key");
  const char *search = type->kind == TYPE_DICT
                           ? format("beam_dict_find(%s, %s, &%s)", describe(g, type), whole, key)
                           : format("beam_list_find(%s, sizeof(%s), %s)", whole, c_type(g, item), key);
  const char *found = out_declare(g->frame.out, format("const %s *", c_type(g, item)), "found", search);
  if (expr->kind == EXPR_GET) return found;
  if (type->kind == TYPE_DICT)
    gen_check(g, format("(%s || beam_dict_missing(cx, %s, &%s))", found, describe(g, type), key),
              &expr->span);
  else
    gen_check(g, format("(%s || beam_list_missing(cx, %s, %s))", found, whole, key), &expr->span);
  return found;
}

static const char *gen_get(Gen *g, const Expr *expr, const char *hint) {
  Type *type = operand(expr, 0)->type,
       *item = type->kind == TYPE_DICT ? type_field(type->item, 1) : type->item;
  const char *found = gen_lookup(g, expr, item), *value = format("*%s", found);
  if (expr->kind == EXPR_INDEX) return store(g, item, hint, value);
  if (item->kind != TYPE_OPTIONAL) value = c_optional(g, expr->type, value, "true");
  return store(g, expr->type, hint, format("%s ? %s : (%s){}", found, value, c_type(g, expr->type)));
}

static const char *gen_unwrap(Gen *g, const Expr *expr, const char *hint) {
  const char *optional = gen_stored(g, operand(expr, 0), hint);
  gen_check(g, format("(%s.present || beam_fail(cx, \"`!` was given null\"))", optional), &expr->span);
  return format("%s.value", optional);
}

// For a result that is -1, 0, 1 or unordered.
static const char *test_sign(Gen *g, Operator op, const char *comparison) {
  const char *sign = out_declare(g->frame.out, "int", "sign", comparison);
  if (op == OP_GREATER_EQUAL) return format("(%s == 0 || %s == 1)", sign, sign);
  return op == OP_GREATER ? format("(%s == 1)", sign) : format("(%s %s 0)", sign, operator_text(op));
}

static const char *gen_equal_optionals(Gen *g, const Expr *expr, const char *a, const char *b) {
  const char *values = operand(expr, 0)->type->item->kind == TYPE_STRING
                           ? format("beam_string_equal(%s.value, %s.value)", a, b)
                           : format("%s.value == %s.value", a, b);
  return store(g, &type_bool, "matches",
               format("%s(%s.present ? %s.present && %s : !%s.present)", expr->op == OP_EQUAL ? "" : "!", a,
                      b, values, b));
}

static Operator mirrored(Operator op) {
  return op == OP_LESS            ? OP_GREATER
         : op == OP_GREATER       ? OP_LESS
         : op == OP_LESS_EQUAL    ? OP_GREATER_EQUAL
         : op == OP_GREATER_EQUAL ? OP_LESS_EQUAL
                                  : op;
}

static bool is_uncounted_length(Gen *g, const Expr *expr) {
  return expr->kind == EXPR_BUILTIN && same(expr->builtin->name, "len") &&
         operand(expr, 0)->type->kind == TYPE_STRING && !cursor_of(g, expr);
}

static const char *gen_compare_length(Gen *g, const Expr *expr) {
  const char *text = gen_expr(g, operand(operand(expr, 0), 0)), *other = gen_expr(g, operand(expr, 1));
  return format("(beam_string_length_against(%s, %s) %s %s)", text, bare(other), operator_text(expr->op),
                other);
}

// To C, `c ? 1 : 2` is a narrow int, and comparing that with a large constant draws a warning.
static const char *gen_compared(Gen *g, Expr *value, const Expr *other) {
  bool is_wide = other->kind == EXPR_INT && (other->integer >= INT32_MAX || other->integer <= INT32_MIN);
  return is_wide ? gen_stored(g, value, "value") : gen_expr(g, value);
}

static const char *gen_compare(Gen *g, const Expr *expr) {
  Type *type = operand(expr, 0)->type, *other = operand(expr, 1)->type;
  if (other->kind == TYPE_INT && is_uncounted_length(g, operand(expr, 0))) return gen_compare_length(g, expr);
  const char *a = gen_compared(g, operand(expr, 0), operand(expr, 1)),
             *b = gen_compared(g, operand(expr, 1), operand(expr, 0));
  bool is_equality = expr->op == OP_EQUAL || expr->op == OP_NOT_EQUAL;
  if (same(a, b)) b = out_declare(g->frame.out, c_type(g, other), "same", b); // C compilers warn of `x == x`
  if (type->kind == TYPE_INT && other->kind == TYPE_FLOAT)
    return test_sign(g, expr->op, format("beam_compare_int_float(%s, %s)", a, b));
  if (type->kind == TYPE_FLOAT && other->kind == TYPE_INT)
    return test_sign(g, mirrored(expr->op), format("beam_compare_int_float(%s, %s)", b, a));
  if (type->kind == TYPE_STRING && is_equality)
    return format("%sbeam_string_equal(%s, %s)", expr->op == OP_EQUAL ? "" : "!", a, b);
  if (type->kind == TYPE_STRING)
    return format("(beam_string_compare(%s, %s) %s 0)", a, b, operator_text(expr->op));
  if (type->kind == TYPE_BOOL)
    return format("(beam_bool_to_int(%s) %s beam_bool_to_int(%s))", bare(a), operator_text(expr->op),
                  bare(b));
  if (type->kind < TYPE_TUPLE) return format("(%s %s %s)", a, operator_text(expr->op), b);
  a = store(g, type, "left", a);
  b = store(g, type, "right", b);
  if (type->kind == TYPE_OPTIONAL && type_is_scalar(type->item)) return gen_equal_optionals(g, expr, a, b);
  return test_sign(g, expr->op, format("beam_compare(%s, &%s, &%s)", describe(g, type), a, b));
}

// The variable that a condition tests, if it is as simple as `x`, `not x` or `x < 5`.
static const Variable *tested_variable(const Expr *test) {
  if (test->kind == EXPR_NOT) return tested_variable(operand(test, 0));
  return expr_root(test->kind == EXPR_COMPARE ? operand(test, expr_is_literal(operand(test, 0))) : test);
}

// clang warns of `x > 1 && x < 0`, but not of the same with `?:`.
static bool tests_twice(const Expr *choice) {
  const Variable *first = tested_variable(operand(choice, 0));
  return first &&
         (first == tested_variable(operand(choice, 1)) || first == tested_variable(operand(choice, 2)));
}

static const char *c_choice(Gen *g, const Expr *choice, const char *condition, const char *then,
                            const char *otherwise) {
  Type *type = choice->type;
  bool is_logical = type->kind == TYPE_BOOL && !tests_twice(choice);
  if (type->kind == TYPE_INT && g->frame.avoids_branches)
    return format("beam_choose(%s, %s, %s)", bare(condition), then, otherwise);
  if (is_logical && same(otherwise, "false")) return format("(%s && %s)", condition, then);
  if (is_logical && same(then, "true")) return format("(%s || %s)", condition, otherwise);
  return format("(%s ? %s : %s)", condition, then, otherwise);
}

// Writes the `if` form, and takes it back if neither branch needed any statements.
static const char *gen_conditional(Gen *g, const Expr *expr, const char *hint) {
  const char *condition = gen_named(g, operand(expr, 0), "condition"), *values[2];
  Out *out = g->frame.out;
  int start = out->lines.count;
  bool has_value = expr->type->kind != TYPE_VOID, is_simple = has_value;
  Line *declaration = out_reserve(out), *mention = out_reserve(out), *assignments[2];
  OPEN("if (%s)", bare(condition));
  for (int i = 0; i < 2; i++) {
    if (i) ELSE();
    int before = out->lines.count;
    values[i] = gen_named(g, operand(expr, 1 + i), hint);
    is_simple &= out->lines.count == before;
    assignments[i] = out_reserve(out);
  }
  CLOSE();
  if (is_simple) out->lines.count = start;
  if (is_simple || !has_value) return has_value ? c_choice(g, expr, condition, values[0], values[1]) : "";
  const char *result = mention->declares = out_name(out, hint);
  declaration->text = format("%s %s;", c_type(g, expr->type), result);
  for (int i = 0; i < 2; i++) assignments[i]->text = format("%s = %s;", result, bare(values[i]));
  return result;
}

static const char *gen_parse_json(Gen *g, const Expr *expr, const char *hint) {
  const char *text = gen_expr(g, operand(expr, 0));
  const char *json =
      out_declare(g->frame.out, "BeamJson", "json", format("beam_json_begin_string(cx, %s)", text));
  const char *result = declare_zero(g, expr->type, hint);
  gen_check(g, gen_json_parse(g, expr->type, json, result), &expr->span);
  g->frame.allocates = true;
  return result;
}

static const char *gen_kind(Gen *g, Expr *expr, const char *hint) {
  switch (expr->kind) {
  case EXPR_INT:
  case EXPR_FLOAT:
  case EXPR_BOOL:
  case EXPR_STRING:
  case EXPR_EMPTY:
  case EXPR_RANGE: break; // constants never get here, and only a loop takes a range
  case EXPR_VARIABLE: return gen_variable(g, expr->variable, hint);
  case EXPR_STRUCT:
    return format("(%s){%s}", c_type(g, expr->type), strings_join(gen_operands(g, expr), ", "));
  case EXPR_LIST: return gen_list(g, expr, hint);
  case EXPR_FIELD:
    return c_field(g, operand(expr, 0)->type, gen_stored(g, operand(expr, 0), "whole"), expr->field);
  case EXPR_INDEX:
  case EXPR_GET: return gen_get(g, expr, hint);
  case EXPR_SOME: return c_optional(g, expr->type, gen_named(g, operand(expr, 0), hint), "true");
  case EXPR_IS_PRESENT: return format("%s.present", gen_stored(g, operand(expr, 0), "maybe"));
  case EXPR_PRESENT_VALUE: return format("%s.value", gen_stored(g, operand(expr, 0), "maybe"));
  case EXPR_UNWRAP: return gen_unwrap(g, expr, hint);
  case EXPR_NOT: return format("(!%s)", gen_named(g, operand(expr, 0), "condition"));
  case EXPR_COMPARE: return gen_compare(g, expr);
  case EXPR_CONDITIONAL: return gen_conditional(g, expr, hint);
  case EXPR_FORMAT: return gen_format(g, expr, hint);
  case EXPR_TO_JSON:
    return gen_json_of(g, operand(expr, 0)->type, gen_stored(g, operand(expr, 0), "value"), &expr->span,
                       hint);
  case EXPR_PARSE_JSON: return gen_parse_json(g, expr, hint);
  case EXPR_BUILTIN: return gen_builtin(g, expr, hint);
  case EXPR_CALL: return gen_call(g, expr, hint);
  case EXPR_BLOCK: return gen_block_value(g, expr, hint);
  }
  __builtin_unreachable();
}

const char *gen_named(Gen *g, Expr *expr, const char *hint) {
  const char *value = gen_constant(g, expr);
  if (value) return value;
  out_locate(g->frame.out, expr->span);
  value = gen_kind(g, expr, hint);
  if (expr->shares || strlen(value) > LONGEST_EXPRESSION) value = store(g, expr->type, hint, value);
  if (expr->shares) LINE("beam_share(%s, &%s);", describe(g, expr->type), value);
  return value;
}

const char *gen_expr(Gen *g, Expr *expr) { return gen_named(g, expr, "value"); }

void gen_discard(Gen *g, Expr *expr) {
  while (expr->kind == EXPR_FIELD) expr = operand(expr, 0);
  if (expr->kind <= EXPR_VARIABLE) return;
  const char *value = gen_expr(g, expr);
  if (*value && expr->type->kind > TYPE_VOID && !is_identifier(value)) LINE("(void)%s;", value);
}
