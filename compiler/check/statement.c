// The statements of a function.
#include "check/checker.h"

static Block check_block(Checker *c, Block block, AstBlock statements);

static void check_let(Checker *c, Block *block, AstStmt *ast) {
  Ast *pattern = ast->binding.pattern;
  const char *what = pattern->kind == AST_NAME ? format("`%s`", pattern->name) : "this pattern";
  Expr *value = check_value(c, ast->binding.value);
  if (ast->binding.type) {
    Type *type = resolve_type(c, ast->binding.type);
    value = convert(c, value, type, what);
    if (value->type->has_error)
      value = NEW(Expr, EXPR_EMPTY, type, ast->span); // later uses can still be checked
  }
  if (ast->kind == AST_LET) {
    bind_pattern(c, block, pattern, meaning_value(value));
    return;
  }
  value = complete_or(c, value, &type_int);
  Variable *variable = variable_new(VARIABLE_LOCAL, pattern->name, value->type);
  variable->is_mutable = true;
  vec_push(block, NEW(Stmt, STMT_LET, ast->span, value, .variable = variable));
  declare(c, pattern->name, pattern->span, meaning_value(expr_variable(pattern->span, variable)));
}

static Ast *root_of(Ast *place) {
  while (place->kind == AST_FIELD || place->kind == AST_INDEX)
    place = place->kind == AST_FIELD ? place->field.base : place->index.base;
  return place;
}

static bool may_assign(Checker *c, Ast *target) {
  const Ast *root = root_of(target);
  if (root->kind != AST_NAME) {
    Diagnostic *error = error_at(c, target->span, "only a `var`, or a part of one, can be changed");
    if (root->kind == AST_TUPLE) diagnostic_help(error, "assign to each variable on its own");
    return false;
  }
  const Binding *binding = scope_find(c->at.scope, root->name);
  if (!binding) {
    diagnostic_help(error_at(c, root->span, "`%s` is not defined", root->name),
                    "declare it with `let %s = ...`, or with `var` if it will change", root->name);
    return false;
  }
  if (binding->meaning == &meaning_error) return false;
  const Expr *value =
      binding->meaning && binding->meaning->kind == MEANING_VALUE ? binding->meaning->value : NULL;
  if (!value || value->kind != EXPR_VARIABLE || !value->variable->is_mutable) {
    diagnostic_help(error_at(c, root->span, "`%s` cannot be changed", root->name),
                    "declare it with `var`, or copy it into one: `var copy = %s`", root->name);
    return false;
  }
  if (value->variable->kind == VARIABLE_FIELD ? !c->at.body->is_lambda : binding->owner == c->at.body)
    return true;
  diagnostic_help(
      error_at(c, root->span, "a lambda cannot change `%s`, which is declared outside it", root->name),
      "use a `for` loop");
  return false;
}

// Binds each index of a place first, so that `d[f(x)] += 1` calls `f` once.
static Expr *pin_indexes(Block *block, Expr *place) {
  if (place->kind == EXPR_VARIABLE) return place;
  pin_indexes(block, operand(place, 0));
  if (place->kind == EXPR_INDEX) place->operands.items[1] = expr_bind(block, "key", operand(place, 1));
  return place;
}

static Expr *check_place(Checker *c, Block *block, Ast *target) {
  if (!may_assign(c, target)) return expr_error();
  Expr *place = check_value(c, target);
  if (place->type->has_error) return place;
  if (expr_root(place)) return pin_indexes(block, place);
  diagnostic_help(error_at(c, target->span, "this cannot be changed in place"),
                  "assign a whole new value to the variable");
  return expr_error();
}

static Expr *copy_place(const Expr *place) {
  if (place->kind == EXPR_VARIABLE) return expr_variable(place->span, place->variable);
  Expr *base = copy_place(operand(place, 0));
  if (place->kind == EXPR_FIELD) return expr_field(place->span, base, place->field);
  return EXPR(EXPR_INDEX, place->type, place->span, base, operand(place, 1));
}

static void check_assign(Checker *c, Block *block, AstStmt *ast) {
  Ast *target = ast->assign.target;
  Expr *place = check_place(c, block, target), *value = check_value(c, ast->assign.value);
  if (place->type->has_error) {
    // A missing `let` is one mistake, however often the name is used.
    if (target->kind == AST_NAME && !scope_find(c->at.scope, target->name))
      declare(c, target->name, target->span, &meaning_error);
    return;
  }
  if (ast->assign.is_compound)
    value = make_arithmetic(c, ast->span, ast->assign.op, copy_place(place), value);
  value = convert(c, value, place->type, format("`%s`", span_text(target->span).data));
  vec_push(block, NEW(Stmt, STMT_ASSIGN, ast->span, value, .place = place));
}

static void check_push(Checker *c, Block *block, Ast *call) {
  Expr *place = check_place(c, block, call->call.callee->field.base);
  Argument **arguments = match_arguments(c, "push", call->span, parse_signature(c, "(item)"),
                                         make_arguments(call->call.arguments));
  if (place->type->has_error || !arguments) return;
  if (place->type->kind != TYPE_LIST) {
    error_at(c, place->span, "`push` needs a list, but this is %s", type_phrase(place->type));
    return;
  }
  Expr *item = convert(c, argument_value(c, arguments[0]), place->type->item, "this list's item");
  vec_push(block, NEW(Stmt, STMT_PUSH, call->span, item, .place = place));
}

static void check_call_statement(Checker *c, Block *block, AstStmt *ast) {
  if (ast_calls_method(ast->value, "push") && !scope_find(c->at.scope, "push")) {
    check_push(c, block, ast->value);
    return;
  }
  Expr *value = check_value(c, ast->value);
  bool is_pure =
      ast->value->kind != AST_CALL ||
      (value->kind == EXPR_BUILTIN && value->builtin->shape == BUILTIN_PURE && !value->builtin->has_effect);
  if (is_pure && !value->type->has_error)
    diagnostic_help(error_at(c, ast->span, "this value is not used"),
                    "write `return`, `emit` or `let name =` before it");
  if (value->type->kind != TYPE_VOID) value = complete(c, value);
  vec_push(block, NEW(Stmt, STMT_EXPRESSION, ast->span, value));
}

// A block in which `pattern` names `value`.
static Block check_block_with(Checker *c, Ast *pattern, Expr *value, AstBlock statements) {
  Scope *outer = c->at.scope;
  c->at.scope = scope_new(outer);
  Block block = {0};
  bind_pattern(c, &block, pattern, meaning_value(value));
  block = check_block(c, block, statements);
  c->at.scope = outer;
  return block;
}

static void check_if(Checker *c, Block *block, AstStmt *ast) {
  Stmt *stmt = NEW(Stmt, STMT_IF, ast->span);
  if (ast->branch.pattern) {
    Expr *optional = complete(c, check_value(c, ast->branch.condition)), *value = expr_error();
    if (optional->type->kind == TYPE_OPTIONAL) {
      optional = expr_bind(block, "maybe", optional);
      value = EXPR(EXPR_PRESENT_VALUE, optional->type->item, optional->span, optional);
    } else if (!optional->type->has_error) {
      diagnostic_help(error_at(c, optional->span, "`if let` needs an optional, but this is %s",
                               type_phrase(optional->type)),
                      "it is never null, so a plain `let` will do");
    }
    stmt->value = EXPR(EXPR_IS_PRESENT, &type_bool, optional->span, optional);
    stmt->body = check_block_with(c, ast->branch.pattern, value, ast->branch.then);
  } else {
    stmt->value = check_condition(c, ast->branch.condition, "`if`");
    stmt->body = check_block(c, (Block){0}, ast->branch.then);
  }
  stmt->otherwise = check_block(c, (Block){0}, ast->branch.otherwise);
  vec_push(block, stmt);
}

Expr *check_iterable(Checker *c, Expr *value, Type **item, const char *what) {
  value = complete_or(c, value, type_list(&type_int));
  if (value->type->kind == TYPE_DICT) value = try_builtin(c, "$pairs", value->span, EXPRS(value));
  *item = value->type->kind == TYPE_LIST ? value->type->item : &type_error;
  if (value->type->kind == TYPE_LIST || value->type->has_error) return value;
  Diagnostic *error =
      error_at(c, value->span, "%s needs a list or a dict, but this is %s", what, type_phrase(value->type));
  if (value->type->kind == TYPE_STRING)
    diagnostic_help(error, "`split(s)` gives its words, and `find_all(s, \".\")` its characters");
  if (value->type->kind == TYPE_OPTIONAL) hint_conversion(error, value, value->type->item);
  return expr_error();
}

static Stmt *check_for(Checker *c, AstStmt *ast) {
  Ast *subject = ast->loop.subject, *pattern = ast->loop.pattern;
  Type *item = &type_int;
  Stmt *stmt = NEW(Stmt, STMT_FOR, ast->span);
  if (ast_is_range(subject)) {
    Expr *start = convert(c, check_value(c, subject->binary.left), &type_int, "a range");
    stmt->value = EXPR(EXPR_RANGE, &type_int, subject->span, start,
                       convert(c, check_value(c, subject->binary.right), &type_int, "a range"));
  } else {
    stmt->value = check_iterable(c, check_value(c, subject), &item, "`for`");
  }
  stmt->variable =
      variable_new(VARIABLE_BORROWED,
                   pattern->kind == AST_NAME && !same(pattern->name, "_") ? pattern->name : "item", item);
  c->at.body->loop_depth++;
  stmt->body = check_block_with(c, pattern, expr_variable(pattern->span, stmt->variable), ast->loop.body);
  c->at.body->loop_depth--;
  return stmt;
}

static Stmt *check_while(Checker *c, AstStmt *ast) {
  Stmt *stmt = NEW(Stmt, STMT_WHILE, ast->span, check_condition(c, ast->loop.subject, "`while`"));
  c->at.body->loop_depth++;
  stmt->body = check_block(c, (Block){0}, ast->loop.body);
  c->at.body->loop_depth--;
  return stmt;
}

static Stmt *check_jump(Checker *c, AstStmt *ast) {
  if (c->at.body->loop_depth == 0)
    error_at(c, ast->span, "`%s` is only for loops", ast->kind == AST_BREAK ? "break" : "continue");
  return NEW(Stmt, ast->kind == AST_BREAK ? STMT_BREAK : STMT_CONTINUE, ast->span);
}

static Stmt *check_return(Checker *c, AstStmt *ast) {
  const Body *body = c->at.body;
  Stmt *stmt =
      NEW(Stmt, STMT_RETURN, ast->span, ast->value ? check_value(c, ast->value) : NULL, .from = body->block);
  if (stmt->value && body->result)
    stmt->value = convert(c, stmt->value, body->result, "this function's result");
  else if (stmt->value)
    stmt->value = reject_void(c, stmt->value);
  vec_push(&body->block->block.returns, stmt);
  return stmt;
}

static void check_statement(Checker *c, Block *block, AstStmt *ast) {
  Stmt *stmt = NULL;
  switch (ast->kind) {
  case AST_LET:
  case AST_VAR: check_let(c, block, ast); break;
  case AST_ASSIGN: check_assign(c, block, ast); break;
  case AST_IF: check_if(c, block, ast); break;
  case AST_EXPRESSION: check_call_statement(c, block, ast); break;
  case AST_FOR: stmt = check_for(c, ast); break;
  case AST_WHILE: stmt = check_while(c, ast); break;
  case AST_BREAK:
  case AST_CONTINUE: stmt = check_jump(c, ast); break;
  case AST_RETURN: stmt = check_return(c, ast); break;
  case AST_EMIT: stmt = check_emit(c, ast); break;
  case AST_STATE: error_at(c, ast->span, "`state` belongs directly inside a dofn"); break;
  case AST_OPTION:
  case AST_TYPE:
  case AST_FN:
  case AST_EXTERN:
  case AST_TRANSFORM:
  case AST_DOFN:
  case AST_IMPORT:
    error_at(c, ast->span, "this declaration belongs at the top level, not in a function");
    break;
  }
  if (stmt) vec_push(block, stmt);
}

static Block check_block(Checker *c, Block block, AstBlock statements) {
  Scope *outer = c->at.scope;
  c->at.scope = scope_new(outer);
  vec_each (statement, statements) check_statement(c, &block, statement);
  c->at.scope = outer;
  return block;
}

static bool has_break(Block block) {
  vec_each (stmt, block)
    if (stmt->kind == STMT_BREAK ||
        (stmt->kind == STMT_IF && (has_break(stmt->body) || has_break(stmt->otherwise))))
      return true;
  return false;
}

static bool reaches_end(Block block) {
  vec_each (stmt, block) {
    if (stmt->kind == STMT_RETURN) return false;
    if (stmt->kind == STMT_EXPRESSION &&
        (stmt->value->type->kind == TYPE_NEVER || stmt->value->type->has_error))
      return false;
    if (stmt->kind == STMT_IF && !reaches_end(stmt->body) && !reaches_end(stmt->otherwise)) return false;
    if (stmt->kind == STMT_WHILE && stmt->value->kind == EXPR_BOOL && stmt->value->boolean &&
        !has_break(stmt->body))
      return false;
  }
  return true;
}

static Type *settle_result(Checker *c, Expr *body, Type *declared, Span span) {
  Exprs values = {0};
  vec_each (stmt, body->block.returns)
    if (stmt->value) vec_push(&values, stmt->value);
  bool falls_off = reaches_end(body->block.statements);
  if (!declared && values.count == 0)
    return falls_off || body->block.returns.count ? &type_void : &type_never;
  vec_each (stmt, body->block.returns)
    if (!stmt->value) error_at(c, stmt->span, "this `return` needs a value");
  if (falls_off)
    diagnostic_help(error_at(c, span, "this function can reach its end without a result"),
                    "end every path with `return` or `fail(...)`");
  if (values.count < body->block.returns.count) return &type_error;
  Type *type = declared ? declared : unify(c, values, "a function's results");
  for (int i = 0; i < values.count; i++) body->block.returns.items[i]->value = values.items[i];
  return type;
}

Expr *check_body(Checker *c, Block prologue, AstBlock statements, Type *result, Span span, bool is_lambda) {
  Body *outer = c->at.body;
  Expr *body = NEW(Expr, EXPR_BLOCK, .span = user_span(c, span));
  c->at.body = NEW(Body, .block = body, .result = result, .is_lambda = is_lambda);
  int errors_before = c->diagnostics->error_count;
  body->block.statements = check_block(c, prologue, statements);
  // The statement in error may have been meant as the `return`.
  if (c->diagnostics->error_count > errors_before)
    vec_push(&body->block.statements, NEW(Stmt, STMT_EXPRESSION, span, expr_error()));
  c->at.body = outer;
  body->type = settle_result(c, body, result, span);
  return body;
}
