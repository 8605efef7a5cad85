// Unary, binary and conditional operators.
#include "check/checker.h"

enum { MOST_UNROLLED_ITEMS = 16 };

static bool any_error(const Expr *a, const Expr *b) { return a->type->has_error || b->type->has_error; }

static Expr *make_not(Span span, Expr *value) {
  return value->type->has_error ? value : fold(EXPR(EXPR_NOT, &type_bool, span, value));
}

static Expr *make_choice(Span span, Expr *condition, Expr *then, Expr *otherwise) {
  if (any_error(then, otherwise) || condition->type->has_error) return expr_error();
  return fold(EXPR(EXPR_CONDITIONAL, then->type, span, condition, then, otherwise));
}

static Expr *report_operands(Checker *c, Span span, Operator op, const Expr *left, const Expr *right) {
  Type *a = left->type, *b = right->type;
  Diagnostic *error =
      error_at(c, span, "`%s` does not work on %s and %s", operator_text(op), type_phrase(a), type_phrase(b));
  if (op == OP_IN || op == OP_NOT_IN) {
    if (b->kind == TYPE_OPTIONAL)
      hint_conversion(error, right, b->item);
    else if (b->item)
      hint_conversion(error, left, b->kind == TYPE_DICT ? type_field(b->item, 0) : b->item);
    else if (b->kind == TYPE_TUPLE)
      diagnostic_help(error, "write a list: `x in [a, b]`");
  } else if (a->kind == TYPE_OPTIONAL || b->kind == TYPE_OPTIONAL) {
    const Expr *optional = a->kind == TYPE_OPTIONAL ? left : right;
    if (op != OP_EQUAL && op != OP_NOT_EQUAL) hint_conversion(error, optional, optional->type->item);
  } else if (a->kind == TYPE_STRING && op == OP_MODULO) {
    diagnostic_help(error, "write an f-string: `f\"{x:.2f}\"`");
  } else if ((a->kind == TYPE_STRING) != (b->kind == TYPE_STRING)) {
    Type *other = a->kind == TYPE_STRING ? b : a;
    if (op == OP_ADD)
      diagnostic_help(error, "use an f-string, or convert with `string(x)` or `int(s)`");
    else if (op != OP_MULTIPLY)
      hint_conversion(error, a->kind == TYPE_STRING ? left : right, other);
  } else if (a->kind == TYPE_DURATION && op >= OP_MULTIPLY && op <= OP_FLOOR_DIVIDE) {
    diagnostic_help(error, "a duration multiplies and divides by an int; `to_seconds(d)` gives a float");
  } else if (a->kind == TYPE_TIMESTAMP || a->kind == TYPE_DURATION) {
    hint_conversion(error, right, &type_duration);
  }
  return expr_error();
}

Expr *make_arithmetic(Checker *c, Span span, Operator op, Expr *left, Expr *right) {
  if (any_error(left, right)) return expr_error();
  Expr *result = try_builtin(c, operator_text(op), span, EXPRS(left, right));
  return result ? result : report_operands(c, span, op, left, right);
}

// An int that a float may not hold is compared as it is, unconverted.
static bool may_round(const Expr *value) {
  return value->type->kind == TYPE_INT && (value->kind != EXPR_INT || value->integer / (1LL << 53) != 0);
}

static Expr *make_comparison(Checker *c, Span span, Operator op, Expr *left, Expr *right);

// An optional int and a float, or the like. If both are there they compare as plain numbers do, exactly.
static Expr *compare_mixed_optionals(Checker *c, Span span, Operator op, Expr *left, Expr *right,
                                     Type *type) {
  Block block = {0};
  Expr *sides[] = {expr_bind(&block, "left", left), expr_bind(&block, "right", right)};
  Expr *loose =
      EXPR(EXPR_COMPARE, &type_bool, span, try_convert(sides[0], type), try_convert(sides[1], type));
  loose->op = op;
  Expr *has_both = expr_bool(span, true);
  for (int i = 0; i < 2; i++) {
    if (sides[i]->type->kind != TYPE_OPTIONAL) continue;
    has_both = make_choice(span, fold(EXPR(EXPR_IS_PRESENT, &type_bool, span, sides[i])), has_both,
                           expr_bool(span, false));
    sides[i] = fold(EXPR(EXPR_PRESENT_VALUE, sides[i]->type->item, span, sides[i]));
  }
  return expr_block(
      span, block,
      make_choice(span, has_both, make_comparison(c, span, op, sides[0], sides[1]), fold(loose)));
}

static Expr *make_comparison(Checker *c, Span span, Operator op, Expr *left, Expr *right) {
  if (any_error(left, right)) return expr_error();
  bool is_equality = op == OP_EQUAL || op == OP_NOT_EQUAL;
  Type *type = type_join(left->type, right->type);
  if (!type || type->kind == TYPE_VOID || (!is_equality && type->lacks_order))
    return report_operands(c, span, op, left, right);
  Expr *a = try_convert(left, type), *b = try_convert(right, type);
  if (!a || !b) return report_operands(c, span, op, left, right);
  if (type->kind == TYPE_OPTIONAL && a->kind == EXPR_EMPTY && b->kind == EXPR_EMPTY)
    return expr_bool(span, op == OP_EQUAL);
  if (complete(c, a)->type->has_error) return expr_error();
  if (type->kind == TYPE_OPTIONAL && (a->kind == EXPR_EMPTY || b->kind == EXPR_EMPTY)) {
    Expr *is_present = fold(EXPR(EXPR_IS_PRESENT, &type_bool, span, a->kind == EXPR_EMPTY ? b : a));
    return op == OP_EQUAL ? make_not(span, is_present) : is_present;
  }
  if (type->kind == TYPE_OPTIONAL && type->item->kind == TYPE_FLOAT &&
      (type_required(left->type)->kind == TYPE_INT || type_required(right->type)->kind == TYPE_INT))
    return compare_mixed_optionals(c, span, op, left, right, type);
  if (type->kind == TYPE_FLOAT && may_round(left)) a = left;
  if (type->kind == TYPE_FLOAT && may_round(right)) b = right;
  Expr *comparison = EXPR(EXPR_COMPARE, &type_bool, span, a, b);
  comparison->op = op;
  return fold(comparison);
}

// `x in [a, b]` is `x == a or x == b`, which builds no list.
static Expr *unroll_membership(Checker *c, Span span, Expr *item, const Expr *list) {
  Block block = {0};
  item = expr_bind(&block, "item", item);
  Expr *found = NULL;
  vec_each (candidate, list->operands) {
    Expr *equal = make_comparison(c, span, OP_EQUAL, item, candidate);
    found = found ? make_choice(span, found, expr_bool(span, true), equal) : equal;
  }
  return expr_block(span, block, found ? found : expr_bool(span, false));
}

static Expr *view_as_set(Expr *view) {
  Step *step = view->variable->view;
  if (!step->view.set) {
    step->view.set = variable_new(VARIABLE_VIEW, "set", type_dict(view->type->item, &type_bool));
    step->view.set->view = step;
  }
  return expr_variable(view->span, step->view.set);
}

static Expr *check_in_range(Checker *c, Span span, Expr *item, Ast *range) {
  Block block = {0};
  item = expr_bind(&block, "item", convert(c, item, &type_int, "`in` a range"));
  Expr *above = make_comparison(c, span, OP_GREATER_EQUAL, item,
                                convert(c, check_value(c, range->binary.left), &type_int, "a range"));
  Expr *below = make_comparison(c, span, OP_LESS, item,
                                convert(c, check_value(c, range->binary.right), &type_int, "a range"));
  return expr_block(span, block, make_choice(span, above, below, expr_bool(span, false)));
}

static Expr *check_membership(Checker *c, Span span, Ast *ast) {
  Expr *item = check_value(c, ast->binary.left);
  if (ast_is_range(ast->binary.right)) return check_in_range(c, span, item, ast->binary.right);
  Expr *whole = check_value(c, ast->binary.right);
  if (any_error(item, whole)) return expr_error();
  const Expr *list = expr_constant(whole);
  if (list && list->kind == EXPR_LIST && list->operands.count <= MOST_UNROLLED_ITEMS &&
      !item->type->has_never && type_is_scalar(type_required(item->type)) &&
      type_join(item->type, list->type->item))
    return unroll_membership(c, span, item, list);
  // A float is left out because NaN is in no list, but can be a key.
  if (list && list->kind == EXPR_LIST && !expr_constant(item) && type_is_scalar(item->type) &&
      item->type->kind != TYPE_FLOAT && item->type->kind == list->type->item->kind)
    whole = try_builtin(c, "$set", span, EXPRS(whole));
  if (expr_view(whole) && expr_view(whole)->view.kind == VIEW_LIST) whole = view_as_set(whole);
  return make_arithmetic(c, span, OP_IN, item, whole);
}

static bool is_bare_arithmetic(const Ast *ast) {
  return ast->kind == AST_BINARY && ast->binary.op <= OP_MODULO && !ast->parenthesized;
}

static Expr *check_coalesce(Checker *c, Span span, Ast *ast) {
  Expr *optional = check_value(c, ast->binary.left), *fallback = check_value(c, ast->binary.right);
  if (any_error(optional, fallback)) return expr_error();
  if (is_bare_arithmetic(ast->binary.left) || is_bare_arithmetic(ast->binary.right)) {
    diagnostic_help(error_at(c, span, "mixing `??` with arithmetic needs parentheses"),
                    "write `(x ?? 0) + y` or `x ?? (0 + y)`");
    return expr_error();
  }
  if (optional->type->kind != TYPE_OPTIONAL) {
    diagnostic_help(
        error_at(c, optional->span, "`??` needs an optional, but this is %s", type_phrase(optional->type)),
        "it is never null, so remove the `??`");
    return expr_error();
  }
  if (optional->kind == EXPR_EMPTY && optional->type->has_never) return fallback;
  Block block = {0};
  optional = expr_bind(&block, "maybe", complete(c, optional));
  if (optional->type->has_error) return optional;
  Exprs sides = EXPRS(fold(EXPR(EXPR_PRESENT_VALUE, optional->type->item, span, optional)), fallback);
  if (unify(c, sides, "both sides of `??`")->has_error) return expr_error();
  Expr *is_present = fold(EXPR(EXPR_IS_PRESENT, &type_bool, span, optional));
  return expr_block(span, block, make_choice(span, is_present, sides.items[0], sides.items[1]));
}

// `x // note` is more often a comment than a division by a misspelt name.
static bool report_slash_comment(Checker *c, const Ast *word) {
  if (word->kind != AST_NAME || scope_find(c->at.scope, word->name)) return false;
  diagnostic_help(error_at(c, word->span, "`%s` is not defined", word->name),
                  "`//` divides and rounds down; a comment starts with `#`");
  return true;
}

Expr *check_binary(Checker *c, Ast *ast) {
  Span span = user_span(c, ast->span);
  Operator op = ast->binary.op;
  if (op == OP_FLOOR_DIVIDE && report_slash_comment(c, ast->binary.right)) return expr_error();
  if (op == OP_COALESCE) return check_coalesce(c, span, ast);
  if (op == OP_IN) return check_membership(c, span, ast);
  if (op == OP_NOT_IN) return make_not(span, check_membership(c, span, ast));
  if (op == OP_RANGE) {
    diagnostic_help(error_at(c, span, "a range is not a value"),
                    "use it in `for i in a..b`, or use `GenerateSequence(a, b)`");
    return expr_error();
  }
  if (op == OP_AND || op == OP_OR) {
    const char *what = format("`%s`", operator_text(op));
    Expr *left = check_condition(c, ast->binary.left, what),
         *right = check_condition(c, ast->binary.right, what);
    return op == OP_AND ? make_choice(span, left, right, expr_bool(span, false))
                        : make_choice(span, left, expr_bool(span, true), right);
  }
  Expr *left = check_value(c, ast->binary.left), *right = check_value(c, ast->binary.right);
  if (op <= OP_MODULO) return make_arithmetic(c, span, op, left, right);
  return make_comparison(c, span, op, left, right);
}

Expr *check_unary(Checker *c, Ast *ast) {
  Span span = user_span(c, ast->span);
  if (ast->unary.op == OP_NOT) return make_not(span, check_condition(c, ast->unary.operand, "`not`"));
  Expr *value = complete(c, check_value(c, ast->unary.operand));
  if (value->type->has_error) return value;
  if (ast->unary.op == OP_UNWRAP) {
    if (value->type->kind == TYPE_OPTIONAL) return fold(EXPR(EXPR_UNWRAP, value->type->item, span, value));
    diagnostic_help(error_at(c, span, "`!` needs an optional, but this is %s", type_phrase(value->type)),
                    "it is never null, so remove the `!`");
    return expr_error();
  }
  Expr *negated = try_builtin(c, "-", span, EXPRS(value));
  if (!negated)
    hint_conversion(error_at(c, span, "`-` does not work on %s", type_phrase(value->type)), value,
                    &type_float);
  return negated ? negated : expr_error();
}

Expr *check_conditional(Checker *c, Ast *ast) {
  Expr *condition = check_condition(c, ast->conditional.condition, "a condition");
  Expr *then = check_value(c, ast->conditional.then);
  Exprs branches = EXPRS(then, check_value(c, ast->conditional.otherwise));
  if (unify(c, branches, "a conditional's branches")->has_error) return expr_error();
  return make_choice(user_span(c, ast->span), condition, branches.items[0], branches.items[1]);
}
