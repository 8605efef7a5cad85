// Building and walking expressions.
#include "ir/expr.h"

Expr *expr_new(ExprKind kind, Type *type, Span span, Expr *const *operands) {
  Expr *expr = NEW(Expr, .kind = kind, .type = type, .span = span);
  for (; *operands; operands++) vec_push(&expr->operands, *operands);
  return expr;
}

Expr *expr_error(void) { return NEW(Expr, .kind = EXPR_EMPTY, .type = &type_error); }
Expr *expr_int(Span span, int64_t value) { return NEW(Expr, EXPR_INT, &type_int, span, .integer = value); }
Expr *expr_bool(Span span, bool value) { return NEW(Expr, EXPR_BOOL, &type_bool, span, .boolean = value); }
Expr *expr_string(Span span, Text value) {
  return NEW(Expr, EXPR_STRING, &type_string, span, .string = value);
}

Expr *expr_variable(Span span, Variable *variable) {
  return NEW(Expr, EXPR_VARIABLE, variable->type, span, .variable = variable);
}

Expr *expr_field(Span span, Expr *base, int index) {
  Expr *expr = EXPR(EXPR_FIELD, type_field(base->type, index), span, base);
  expr->field = index;
  return expr;
}

Expr *expr_pair(Span span, Expr *first, Expr *second) {
  return EXPR(EXPR_STRUCT, type_pair(first->type, second->type), span, first, second);
}

Expr *expr_block(Span span, Block statements, Expr *result) {
  if (statements.count == 0 || result->type->has_error) return result;
  Expr *expr = EXPR(EXPR_BLOCK, result->type, span, result);
  expr->block.statements = statements;
  return expr;
}

Block block_of(Stmt *stmt) {
  Block block = {0};
  vec_push(&block, stmt);
  return block;
}

Variable *variable_new(VariableKind kind, const char *name, Type *type) {
  return NEW(Variable, .kind = kind, .name = name, .type = type);
}

Expr *expr_bind(Block *block, const char *name, Expr *value) {
  if (expr_is_literal(value) || value->kind == EXPR_EMPTY) return value;
  if (value->kind == EXPR_VARIABLE && !value->variable->is_mutable) return value;
  Variable *variable = variable_new(VARIABLE_LOCAL, name, value->type);
  vec_push(block, NEW(Stmt, STMT_LET, value->span, value, .variable = variable));
  return expr_variable(value->span, variable);
}

Expr *expr_if_present(Expr *optional, Expr *(*make)(Expr *value, void *context), void *context) {
  Block block = {0};
  Span span = optional->span;
  optional = expr_bind(&block, "maybe", optional);
  Expr *result = make(EXPR(EXPR_PRESENT_VALUE, optional->type->item, span, optional), context);
  if (!result || result->type->has_error) return result;
  Type *type = type_optional(result->type);
  if (type != result->type) result = EXPR(EXPR_SOME, type, span, result);
  Expr *is_present = EXPR(EXPR_IS_PRESENT, &type_bool, span, optional);
  return expr_block(
      span, block, EXPR(EXPR_CONDITIONAL, type, span, is_present, result, NEW(Expr, EXPR_EMPTY, type, span)));
}

Expr *expr_constant(Expr *expr) {
  if (expr->type->has_error) return NULL;
  if (expr_is_literal(expr) || expr->kind == EXPR_EMPTY) return expr;
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable->is_constant ? expr_constant(expr->variable->value) : NULL;
  if (expr->kind != EXPR_STRUCT && expr->kind != EXPR_LIST && expr->kind != EXPR_SOME) return NULL;
  vec_each (item, expr->operands)
    if (item->kind == EXPR_VARIABLE ? !item->variable->is_constant : !expr_constant(item)) return NULL;
  return expr;
}

Variable *expr_root(const Expr *place) {
  while (place->kind == EXPR_FIELD || place->kind == EXPR_INDEX) place = operand(place, 0);
  return place->kind == EXPR_VARIABLE ? place->variable : NULL;
}

void needs_merge(Needs *into, const Needs *from) {
  vec_each (view, from->views) {
    bool is_known = false;
    vec_each (known, into->views) is_known |= known == view;
    if (!is_known) vec_push(&into->views, view);
  }
  for (int i = 0; i < NEEDS_COUNT; i++)
    if (!into->needs[i].source) into->needs[i] = from->needs[i];
}

void walk_expr(Walker *walker, Expr *expr) {
  if (!expr || (walker->on_expr && !walker->on_expr(walker, expr))) return;
  if (expr->kind == EXPR_BLOCK) walk_block(walker, expr->block.statements);
  vec_each (child, expr->operands) walk_expr(walker, child);
}

void walk_block(Walker *walker, Block block) {
  vec_each (stmt, block) {
    if (walker->on_stmt && !walker->on_stmt(walker, stmt)) continue;
    walk_expr(walker, stmt->value);
    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_PUSH) walk_expr(walker, stmt->place);
    walk_block(walker, stmt->body);
    walk_block(walker, stmt->otherwise);
  }
}
