// Computes constants and checks constant patterns, with the runtime's own functions so that both agree.
#include "check/checker.h"

#include "value/number.h"
#include "value/print.h"
#include "value/regex.h"
#include "value/text.h"

#include <math.h>

// Constants share their parts, so a deep one can be far larger than its source.
enum { LONGEST_FOLDED_STRING = 1 << 16, LONGEST_FOLDED_LIST = 1 << 12, DEEPEST_COMPARED = 2 };

static BeamString runtime_string(BeamContext *cx, Text text) {
  return beam_arena_string(&cx->arena, text.data, text.size);
}

static Expr *like(const Expr *expr, const Expr *literal) {
  Expr *result = duplicate(literal, sizeof *literal);
  result->span = expr->span;
  return result;
}

static Expr *fold_ints(BeamContext *cx, Expr *expr, const char *op, int64_t a, int64_t b) {
  Expr *result = NEW(Expr, expr->type->kind == TYPE_FLOAT ? EXPR_FLOAT : EXPR_INT, expr->type, expr->span);
  bool fits = same(op, "+")                ? beam_int_add(cx, a, b, &result->integer)
              : same(op, "-")              ? beam_int_subtract(cx, a, b, &result->integer)
              : same(op, "*")              ? beam_int_multiply(cx, a, b, &result->integer)
              : same(op, "//")             ? beam_int_floor_divide(cx, a, b, &result->integer)
              : same(op, "%")              ? beam_int_modulo(cx, a, b, &result->integer)
              : result->kind == EXPR_FLOAT ? beam_int_divide(cx, a, b, &result->real)
                                           : beam_duration_divide(cx, a, b, &result->integer);
  return fits ? result : expr;
}

static Expr *fold_floats(BeamContext *cx, Expr *expr, const char *op, double a, double b) {
  double result = 0;
  bool fits = true;
  if (same(op, "+")) result = a + b;
  if (same(op, "-")) result = a - b;
  if (same(op, "*")) result = a * b;
  if (same(op, "/")) fits = beam_float_divide(cx, a, b, &result);
  if (same(op, "//")) fits = beam_float_floor_divide(cx, a, b, &result);
  if (same(op, "%")) fits = beam_float_modulo(cx, a, b, &result);
  return fits && isfinite(result) ? NEW(Expr, EXPR_FLOAT, expr->type, expr->span, .real = result) : expr;
}

static Expr *fold_strings(Expr *expr, const char *op, Text a, Text b) {
  if (same(op, "in")) return expr_bool(expr->span, memmem(b.data, b.size, a.data, a.size) != NULL);
  if (a.size + b.size > LONGEST_FOLDED_STRING) return expr;
  Builder joined = {0};
  builder_add(&joined, a.data, a.size);
  builder_add(&joined, b.data, b.size);
  return expr_string(expr->span, (Text){joined.data, joined.size});
}

static Expr *fold_substring(BeamContext *cx, Expr *expr) {
  BeamString text = runtime_string(cx, operand(expr, 0)->string), part = {0};
  if (expr->operands.count == 3)
    part = beam_string_slice(text, operand(expr, 1)->integer, operand(expr, 2)->integer);
  else if (!beam_string_at(cx, text, operand(expr, 1)->integer, &part))
    return expr;
  return expr_string(expr->span, text_copy(part.data, part.size));
}

static Expr *fold_operator(BeamContext *cx, Expr *expr) {
  const char *op = expr->builtin->name;
  if (same(op, "$index") || same(op, "$slice")) return fold_substring(cx, expr);
  if (!strchr("+-*/%", op[0]) && !same(op, "in")) return expr;
  const Expr *a = operand(expr, 0), *b = operand(expr, expr->operands.count - 1);
  if (expr->operands.count == 1)
    return a->kind == EXPR_INT ? fold_ints(cx, expr, "-", 0, a->integer)
                               : fold_floats(cx, expr, "*", -1, a->real);
  if (a->kind == EXPR_INT) return fold_ints(cx, expr, op, a->integer, b->integer);
  if (a->kind == EXPR_FLOAT) return fold_floats(cx, expr, op, a->real, b->real);
  return fold_strings(expr, op, a->string, b->string);
}

static int compare_literals(BeamContext *cx, const Expr *a, const Expr *b) {
  if (a->kind == EXPR_STRING)
    return beam_string_compare(runtime_string(cx, a->string), runtime_string(cx, b->string));
  if (a->kind == EXPR_BOOL) return a->boolean - b->boolean;
  if (a->kind == EXPR_INT && b->kind == EXPR_INT)
    return (a->integer > b->integer) - (a->integer < b->integer);
  if (a->kind == EXPR_INT) return beam_compare_int_float(a->integer, b->real);
  if (b->kind == EXPR_INT) return -beam_compare_int_float(b->integer, a->real);
  return (a->real > b->real) - (a->real < b->real);
}

static int compare_constants(BeamContext *cx, Expr *a, Expr *b) {
  a = expr_constant(a);
  b = expr_constant(b);
  if (expr_is_literal(a) && expr_is_literal(b)) return compare_literals(cx, a, b);
  for (int i = 0; i < a->operands.count && i < b->operands.count; i++) {
    int sign = compare_constants(cx, operand(a, i), operand(b, i));
    if (sign) return sign;
  }
  return a->operands.count - b->operands.count;
}

static Expr *fold_comparison(BeamContext *cx, Expr *expr) {
  int sign = compare_constants(cx, operand(expr, 0), operand(expr, 1));
  Operator op = expr->op;
  bool accepts_less = op == OP_LESS || op == OP_LESS_EQUAL || op == OP_NOT_EQUAL;
  bool accepts_greater = op == OP_GREATER || op == OP_GREATER_EQUAL || op == OP_NOT_EQUAL;
  bool accepts_equal = op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_GREATER_EQUAL;
  return expr_bool(expr->span, sign < 0 ? accepts_less : sign > 0 ? accepts_greater : accepts_equal);
}

static void append_literal(BeamContext *cx, BeamBuffer *out, const Expr *value, const BeamFormat *spec) {
  if (value->kind == EXPR_STRING && spec)
    beam_format_string(out, runtime_string(cx, value->string), spec);
  else if (value->kind == EXPR_STRING)
    beam_append_bytes(out, value->string.data, value->string.size);
  else if (value->kind == EXPR_BOOL)
    beam_append_bool(out, value->boolean);
  else if (value->type->kind == TYPE_DURATION)
    beam_append_duration(out, value->integer);
  else if (value->kind == EXPR_INT && spec)
    beam_format_int(out, value->integer, spec);
  else if (value->kind == EXPR_INT)
    beam_append_int(out, value->integer);
  else if (spec)
    beam_format_float(out, value->real, spec);
  else
    beam_append_float(out, value->real);
}

static Expr *fold_format(BeamContext *cx, Expr *expr) {
  BeamBuffer *out = beam_text_begin(cx);
  for (int i = 0; i < expr->operands.count; i++) {
    append_literal(cx, out, operand(expr, i), expr->formats[i]);
    if (out->size > LONGEST_FOLDED_STRING) return expr;
  }
  return expr_string(expr->span, text_copy(out->data, out->size));
}

static Expr *fold_literals(BeamContext *cx, Expr *expr) {
  if (expr->kind == EXPR_NOT) return expr_bool(expr->span, !operand(expr, 0)->boolean);
  if (expr->kind == EXPR_FORMAT) return fold_format(cx, expr);
  return expr->kind == EXPR_BUILTIN ? fold_operator(cx, expr) : expr;
}

static Expr *fold_membership(BeamContext *cx, Expr *expr) {
  const Expr *list = expr_constant(operand(expr, 1));
  vec_each (item, list->operands)
    if (compare_constants(cx, operand(expr, 0), item) == 0) return expr_bool(expr->span, true);
  return expr_bool(expr->span, false);
}

static Expr *fold_list_sum(Expr *expr) {
  const Expr *a = expr_constant(operand(expr, 0)), *b = expr_constant(operand(expr, 1));
  if (a->operands.count + b->operands.count > LONGEST_FOLDED_LIST) return expr;
  Expr *list = NEW(Expr, EXPR_LIST, expr->type, expr->span);
  vec_each (item, a->operands) vec_push(&list->operands, item);
  vec_each (item, b->operands) vec_push(&list->operands, item);
  return list;
}

static bool is_operator(const Expr *expr, const char *name) {
  return expr->kind == EXPR_BUILTIN && same(expr->builtin->name, name);
}

static Expr *fold_constants(Expr *expr) {
  bool are_literals = true;
  vec_each (value, expr->operands) {
    if (!expr_constant(value)) return expr;
    are_literals &= expr_is_literal(value);
  }
  bool is_shallow = expr->operands.count && operand(expr, 0)->type->depth <= DEEPEST_COMPARED;
  BeamContext cx = {0};
  if (expr->kind == EXPR_COMPARE && is_shallow)
    expr = fold_comparison(&cx, expr);
  else if (are_literals)
    expr = fold_literals(&cx, expr);
  else if (is_operator(expr, "in") && is_shallow)
    expr = fold_membership(&cx, expr);
  else if (is_operator(expr, "+"))
    expr = fold_list_sum(expr);
  beam_context_free(&cx);
  return expr;
}

// The part of a constant that a field, an index or `!` picks, or NULL.
static Expr *constant_part(const Expr *expr) {
  const Expr *whole = expr_constant(operand(expr, 0));
  if (!whole) return NULL;
  if (expr->kind == EXPR_IS_PRESENT) return expr_bool(expr->span, whole->kind == EXPR_SOME);
  int64_t index = expr->kind == EXPR_FIELD ? expr->field : 0;
  if (expr->kind == EXPR_INDEX) {
    if (operand(expr, 1)->kind != EXPR_INT) return NULL;
    index = operand(expr, 1)->integer + (operand(expr, 1)->integer < 0 ? whole->operands.count : 0);
  }
  return index >= 0 && index < whole->operands.count ? operand(whole, (int)index) : NULL;
}

Expr *fold(Expr *expr) {
  if (expr->type->has_error) return expr;
  if (expr->kind == EXPR_CONDITIONAL) {
    const Expr *condition = operand(expr, 0);
    Expr *chosen = condition->kind == EXPR_BOOL ? operand(expr, condition->boolean ? 1 : 2) : expr;
    return expr_constant(chosen) ? like(expr, chosen) : expr;
  }
  if (expr->kind == EXPR_FIELD || expr->kind == EXPR_INDEX || expr->kind == EXPR_UNWRAP ||
      expr->kind == EXPR_PRESENT_VALUE || expr->kind == EXPR_IS_PRESENT) {
    Expr *part = constant_part(expr);
    return part ? like(expr, expr_constant(part)) : expr;
  }
  return fold_constants(expr);
}

Expr *require_constant(Checker *c, Expr *value, Type *type, const char *what) {
  value = convert(c, value, type, what);
  if (expr_is_literal(value)) return value;
  if (!value->type->has_error)
    diagnostic_help(
        error_at(c, value->span, "%s must be a constant", what),
        "use literals and operators that do not fail; options and calls are not known at compile time");
  return NULL;
}

void check_pattern(Checker *c, Expr *pattern, PatternKind kind) {
  if (kind == PATTERN_NONE || pattern->kind != EXPR_STRING) return;
  BeamContext cx = {0};
  BeamString text = runtime_string(&cx, pattern->string);
  bool is_valid = kind == PATTERN_REGEX        ? beam_regex(&cx, text, &(BeamRegex *){0})
                  : kind == PATTERN_TIME_READ  ? beam_check_parse_format(&cx, text)
                  : kind == PATTERN_TIME_WRITE ? beam_check_time_format(&cx, text)
                                               : beam_check_separator(&cx, text);
  if (!is_valid) error_at(c, pattern->span, "%s", beam_buffer_cstring(&cx.cause));
  beam_regex_cache_free(&cx);
  beam_context_free(&cx);
}

int count_regex_groups(Text pattern) {
  BeamContext cx = {0};
  BeamRegex *regex = NULL;
  int count = beam_regex(&cx, runtime_string(&cx, pattern), &regex) ? beam_regex_groups(regex) : -1;
  beam_regex_cache_free(&cx);
  beam_context_free(&cx);
  return count;
}

const BeamFormat *check_format_spec(Checker *c, Name spec, Type *type) {
  BeamContext cx = {0};
  BeamFormat *result = allocate(sizeof *result);
  BeamFormatOf of = type->kind == TYPE_INT     ? BEAM_FORMAT_INT
                    : type->kind == TYPE_FLOAT ? BEAM_FORMAT_FLOAT
                                               : BEAM_FORMAT_TEXT;
  if (!beam_parse_format(&cx, runtime_string(&cx, text_of(spec.text)), of, result)) {
    Diagnostic *error = error_at(c, spec.span, "%s", beam_buffer_cstring(&cx.cause));
    if (type->kind == TYPE_TIMESTAMP) diagnostic_help(error, "use `format_time(t, format)`");
    if (type->kind == TYPE_OPTIONAL)
      diagnostic_help(error, "this is %s: give a default with `??`", type_phrase(type));
    result = NULL;
  }
  beam_context_free(&cx);
  return result;
}
