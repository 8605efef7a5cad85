// Gives each kind of expression its meaning. Literals are checked here.
#include "check/checker.h"

Expr *as_value(Checker *c, Meaning *meaning, Span span) {
  if (meaning->kind == MEANING_VALUE) return meaning->value;
  if (meaning->kind == MEANING_ERROR) return expr_error();
  Diagnostic *error = error_at(c, span, "expected a value, but this is %s", meaning_phrase(meaning));
  if (meaning->kind == MEANING_COLLECTION)
    diagnostic_help(
        error, "pipe it into a transform with `|`, or make it a view with `| AsList()` or `| AsSingleton()`");
  if (meaning->kind == MEANING_FUNCTION || meaning->kind == MEANING_BUILTIN)
    diagnostic_help(error, "a function can be called or passed as an argument, but not stored");
  return expr_error();
}

Expr *check_value(Checker *c, Ast *ast) { return as_value(c, evaluate(c, ast), ast->span); }

Expr *check_condition(Checker *c, Ast *ast, const char *what) {
  return convert(c, check_value(c, ast), &type_bool, what);
}

static Expr *check_item(Checker *c, Ast *ast) { return reject_void(c, check_value(c, ast)); }

Expr *make_list(Checker *c, Span span, Exprs items, const char *what) {
  Type *item = unify(c, items, what);
  return NEW(Expr, EXPR_LIST, limit_type(c, span, type_list(item)), span, items);
}

static Expr *check_list(Checker *c, Ast *ast, Span span) {
  Exprs items = {0};
  vec_each (item, ast->items) vec_push(&items, check_item(c, item));
  return make_list(c, span, items, "a list's items");
}

static const char *literal_key(const Expr *key) {
  if (key->kind == EXPR_STRING) return strlen(key->string.data) == key->string.size ? key->string.data : NULL;
  return key->kind == EXPR_INT ? format("%lld", (long long)key->integer) : NULL;
}

static Expr *check_dict(Checker *c, Ast *ast, Span span) {
  Exprs keys = {0}, values = {0}, pairs = {0};
  for (int i = 0; i < ast->items.count; i += 2) {
    vec_push(&keys, check_item(c, ast->items.items[i]));
    vec_push(&values, check_item(c, ast->items.items[i + 1]));
  }
  Type *type = type_dict(unify(c, keys, "a dict's keys"), unify(c, values, "a dict's values"));
  if (limit_type(c, span, type)->has_error) return expr_error();
  Map seen = {0};
  for (int i = 0; i < keys.count; i++) {
    const char *key = literal_key(keys.items[i]);
    if (key && map_get(&seen, key))
      diagnostic_warning(c->diagnostics, keys.items[i]->span, "this key is repeated; the last one wins");
    if (key) map_put(&seen, key, key);
    vec_push(&pairs, expr_pair(span, keys.items[i], values.items[i]));
  }
  Expr *dict = EXPR(EXPR_BUILTIN, type, span, NEW(Expr, EXPR_LIST, type_list(type->item), span, pairs));
  dict->builtin = builtin_find("dict");
  return dict;
}

static Meaning *check_tuple(Checker *c, Ast *ast, Span span) {
  Meaning *group = NEW(Meaning, .kind = MEANING_GROUP);
  Exprs items = {0};
  Fields fields = {0};
  bool has_error = false;
  vec_each (item, ast->items) {
    Meaning *meaning = evaluate(c, item);
    has_error |= meaning->kind == MEANING_ERROR;
    vec_push(&group->members, (Member){.meaning = meaning});
    if (meaning->kind != MEANING_VALUE) continue;
    vec_push(&items, reject_void(c, meaning->value));
    vec_push(&fields, (Field){.type = items.items[fields.count]->type});
  }
  if (has_error) return &meaning_error;
  if (items.count < ast->items.count) return group;
  return meaning_value(NEW(Expr, EXPR_STRUCT, limit_type(c, span, type_tuple(fields)), span, items));
}

static Expr *plain_text(Expr *value) {
  Expr *text = EXPR(EXPR_FORMAT, &type_string, value->span, value);
  text->formats = allocate(sizeof(BeamFormat *));
  return fold(text);
}

static Expr *check_format(Checker *c, Ast *ast, Span span) {
  Expr *text = NEW(Expr, EXPR_FORMAT, &type_string, span);
  text->formats = allocate(sizeof(BeamFormat *) * (size_t)ast->pieces.count);
  vec_each (piece, ast->pieces) {
    Expr *value = complete(c, check_value(c, piece.value));
    if (!value->type->has_error && piece.spec.text && piece.spec.text[0]) {
      text->formats[text->operands.count] = check_format_spec(c, piece.spec, value->type);
      if (!type_is_number(value->type) && value->type->kind != TYPE_STRING) value = plain_text(value);
    }
    if (value->type->has_error) text->type = &type_error;
    vec_push(&text->operands, value);
  }
  return fold(text);
}

static Meaning *check_pipe(Checker *c, Ast *ast) {
  Type *wanted = c->at.wanted_element;
  c->at.wanted_element = NULL;
  Meaning *result = evaluate(c, ast->items.items[0]);
  for (int i = 1; i < ast->items.count; i++) result = apply_transform(c, ast->items.items[i], result);
  c->at.wanted_element = wanted;
  return result;
}

static Meaning *evaluate_kind(Checker *c, Ast *ast) {
  Span span = user_span(c, ast->span);
  switch (ast->kind) {
  case AST_INT: return meaning_value(expr_int(span, ast->integer));
  case AST_FLOAT: return meaning_value(NEW(Expr, EXPR_FLOAT, &type_float, span, .real = ast->real));
  case AST_DURATION: return meaning_value(NEW(Expr, EXPR_INT, &type_duration, span, .integer = ast->integer));
  case AST_BOOL: return meaning_value(expr_bool(span, ast->boolean));
  case AST_STRING: return meaning_value(expr_string(span, ast->string));
  case AST_NULL: return meaning_value(NEW(Expr, EXPR_EMPTY, type_optional(&type_never), span));
  case AST_FORMAT: return meaning_value(check_format(c, ast, span));
  case AST_NAME: return resolve_name(c, ast->name, ast->span);
  case AST_TUPLE: return check_tuple(c, ast, span);
  case AST_LIST: return meaning_value(check_list(c, ast, span));
  case AST_DICT: return meaning_value(check_dict(c, ast, span));
  case AST_RECORD: return check_record(c, ast);
  case AST_UNARY: return meaning_value(check_unary(c, ast));
  case AST_BINARY: return meaning_value(check_binary(c, ast));
  case AST_CONDITIONAL: return meaning_value(check_conditional(c, ast));
  case AST_FIELD: return check_field(c, ast);
  case AST_INDEX: return check_index(c, ast);
  case AST_SLICE: return meaning_value(check_slice(c, ast));
  case AST_CALL: return is_modified_transform(ast) ? apply_transform(c, ast, NULL) : check_call(c, ast);
  case AST_LAMBDA:
    return NEW(Meaning, MEANING_FUNCTION, .closure = NEW(Closure, .scope = c->at.scope, .lambda = ast));
  case AST_PIPE: return check_pipe(c, ast);
  case AST_LABELLED: return apply_transform(c, ast, NULL);
  case AST_OPTIONAL_TYPE: return NEW(Meaning, MEANING_TYPE, .type = resolve_type(c, ast));
  }
  __builtin_unreachable();
}

Meaning *evaluate(Checker *c, Ast *ast) {
  if (c->nesting > DEEPEST_EXPANSION) {
    error_at(c, ast->span, "after expansion, this is nested past the limit of 1,000");
    c->is_stopped = true;
  }
  if (!keep_working(c, ast->span)) return &meaning_error;
  c->nesting++;
  Meaning *meaning = evaluate_kind(c, ast);
  c->nesting--;
  return meaning;
}
