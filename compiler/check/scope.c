// Names: declaring them, finding them, and binding patterns.
#include "check/checker.h"

enum { MOST_SUGGESTIONS = 50 }; // each looks at every name

Meaning meaning_error = {.kind = MEANING_ERROR}, meaning_nothing = {.kind = MEANING_NOTHING};

Meaning *meaning_value(Expr *value) {
  return value->type->has_error ? &meaning_error : NEW(Meaning, MEANING_VALUE, .value = value);
}

Meaning *meaning_collection(Collection *collection) {
  return collection->type->has_error ? &meaning_error
                                     : NEW(Meaning, MEANING_COLLECTION, .collection = collection);
}

Scope *scope_new(Scope *parent) { return NEW(Scope, .parent = parent); }

Binding *scope_find(Scope *scope, const char *name) {
  for (; scope; scope = scope->parent) {
    Binding *binding = map_get(&scope->bindings, name);
    if (binding) return binding;
  }
  return NULL;
}

Binding *declare(Checker *c, const char *name, Span span, Meaning *meaning) {
  Scope *scope = c->at.scope;
  Binding *binding = NEW(Binding, .span = span, .meaning = meaning, .scope = scope, .owner = c->at.body);
  const Binding *earlier = map_get(&scope->bindings, name);
  if (earlier) {
    diagnostic_note(error_at(c, span, "`%s` is already declared", name), earlier->span,
                    "the other `%s` is here", name);
  } else if (!same(name, "_")) {
    map_put(&scope->bindings, name, binding);
    vec_push(&scope->names, name);
  }
  return binding;
}

static Strings builtin_names(void) {
  Strings names = {0};
  list_specials(&names);
  for (int i = 0; i < builtin_count; i++)
    if (builtins[i].name[0] >= 'a') vec_push(&names, builtins[i].name);
  return names;
}

static Strings visible_names(Checker *c) {
  Strings names = {0};
  for (Scope *scope = c->at.scope; scope; scope = scope->parent)
    vec_each (name, scope->names) vec_push(&names, name);
  Strings functions = builtin_names();
  vec_each (name, functions) vec_push(&names, name);
  list_primitives(&names);
  list_makers(&names);
  return names;
}

static Meaning *find_built_in(const char *name) {
  const Primitive *primitive = primitive_find(name);
  if (primitive) return NEW(Meaning, MEANING_PRIMITIVE, .primitive = primitive);
  const Maker *maker = maker_find(name);
  if (maker) return NEW(Meaning, MEANING_MAKER, .made.maker = maker);
  Strings specials = {0};
  list_specials(&specials);
  bool is_function = name[0] >= 'a' && builtin_find(name);
  vec_each (special, specials) is_function |= same(special, name);
  return is_function ? NEW(Meaning, MEANING_BUILTIN, .builtin = name) : NULL;
}

static Meaning *binding_meaning(Checker *c, Binding *binding, const char *name, Span span) {
  if (binding->is_checking) {
    Diagnostic *error = error_at(c, span, "`%s` is defined in terms of itself", name);
    if (binding->declaration->kind == AST_FN)
      diagnostic_help(error, "functions cannot be recursive: use a loop");
    return &meaning_error;
  }
  return binding->meaning ? binding->meaning : check_declaration(c, binding);
}

// Each use of a name is its own node, so that errors and failures point to the use.
static Meaning *use_value(Checker *c, Expr *value, Span span) {
  if (value->kind == EXPR_VARIABLE && value->variable->is_constant && expr_is_literal(value->variable->value))
    value = value->variable->value;
  Expr *use = duplicate(value, sizeof *value);
  use->span = user_span(c, span);
  if (expr_view(use) && c->at.needs)
    needs_merge(c->at.needs, &(Needs){.views = {&use->variable->view, 1, 1}});
  return meaning_value(use);
}

static void report_undefined(Checker *c, const char *name, Span span) {
  const Ast *later = map_get(&c->top_level_values, name);
  if (same(name, "_")) {
    error_at(c, span, "`_` discards a value, so it cannot be read");
  } else if (later && later->span.source == span.source) {
    diagnostic_note(error_at(c, span, "`%s` is used before it is defined", name), later->span,
                    "it is defined here");
  } else {
    Diagnostic *error = error_at(c, span, "`%s` is not defined", name);
    if (c->diagnostics->all.count <= MOST_SUGGESTIONS) suggest(error, name, visible_names(c));
  }
}

Meaning *resolve_name(Checker *c, const char *name, Span span) {
  Binding *binding = scope_find(c->at.scope, name);
  Meaning *meaning = binding ? binding_meaning(c, binding, name, span) : find_built_in(name);
  if (meaning) return meaning->kind == MEANING_VALUE ? use_value(c, meaning->value, span) : meaning;
  report_undefined(c, name, span);
  return &meaning_error;
}

Meaning *resolve_callee(Checker *c, const char *name, Span span) {
  for (Binding *binding = scope_find(c->at.scope, name); binding;
       binding = scope_find(binding->scope->parent, name)) {
    MeaningKind kind = binding->meaning ? binding->meaning->kind : MEANING_FUNCTION;
    if (kind != MEANING_VALUE && kind != MEANING_COLLECTION && kind != MEANING_GROUP)
      return binding_meaning(c, binding, name, span);
  }
  Meaning *built_in = find_built_in(name);
  return built_in ? built_in : resolve_name(c, name, span);
}

static Meaning *report_dotted(Checker *c, Ast *ast, const char *base, const char *name) {
  Diagnostic *error = error_at(c, ast->span, "there is no transform `%s`", name);
  Strings candidates = visible_names(c);
  if (maker_find(base)) {
    vec_push(&candidates, format("%s.Globally", base));
    vec_push(&candidates, format("%s.PerKey", base));
  }
  suggest(error, name, candidates);
  if (same(base, "PAssert") && !error->help)
    diagnostic_help(error,
                    "there are `PAssert.ContainsInAnyOrder(...)`, `PAssert.Empty()` and `PAssert.All(f)`");
  if (!error->help) diagnostic_help(error, "write `%s(...)`", base);
  return &meaning_error;
}

Meaning *resolve_dotted(Checker *c, Ast *ast) {
  if (ast->kind != AST_FIELD || ast->field.base->kind != AST_NAME) return NULL;
  const char *base = ast->field.base->name, *name = format("%s.%s", base, ast->field.name.text);
  const Binding *shadow = scope_find(c->at.scope, base);
  if (shadow && shadow->scope != c->prelude) return NULL;
  if (scope_find(c->prelude, name) || primitive_find(name)) return resolve_name(c, name, ast->span);
  bool is_family = shadow || primitive_find(base) || maker_find(base) || same(base, "PAssert");
  return is_family ? report_dotted(c, ast, base, name) : NULL;
}

typedef struct {
  Walker walker;
  Checker *c;
} StartUpCheck;

static void check_start_up_needs(Checker *c, Span span, const Needs *needs) {
  if (needs->views.count)
    error_at(c, span, "a view has no value at start-up: use it inside a transform's function");
  for (int need = NEEDS_SOURCE; need < NEEDS_COUNT; need++)
    if (needs->needs[need].source)
      error_at(c, span, "there is no current element here: use this inside a transform's function");
}

static bool check_at_start_up(Walker *walker, Expr *expr) {
  Needs needs = expr->kind == EXPR_CALL ? expr->function->needs : (Needs){0};
  if (expr_view(expr)) vec_push(&needs.views, expr->variable->view);
  if (expr->kind == EXPR_BUILTIN) needs.needs[expr->builtin->need] = expr->span;
  check_start_up_needs(((StartUpCheck *)walker)->c, expr->span, &needs);
  return true;
}

void check_start_up(Checker *c, Expr *value) {
  walk_expr(&(StartUpCheck){{.on_expr = check_at_start_up}, c}.walker, value);
}

Expr *hoist(Checker *c, const char *name, Expr *value) {
  if (value->type->has_error) return value;
  check_start_up(c, value);
  if (expr_is_literal(value) || value->kind == EXPR_VARIABLE) return value;
  Variable *global = variable_new(VARIABLE_GLOBAL, name, value->type);
  global->value = value;
  global->is_constant = expr_constant(value) != NULL;
  vec_push(&c->program->globals, global);
  return expr_variable(value->span, global);
}

static void discard(Meaning *meaning) {
  if (meaning->kind == MEANING_COLLECTION) meaning->collection->may_dangle = true;
  if (meaning->kind == MEANING_GROUP)
    vec_each (member, meaning->members) discard(member.meaning);
}

static Expr *name_value(Checker *c, Block *block, const char *name, Expr *value) {
  value = complete(c, value);
  if (block) return expr_bind(block, name, value);
  return value->kind == EXPR_VARIABLE ? value : hoist(c, name, value);
}

static bool fits_tuple_pattern(Checker *c, Ast *pattern, const Meaning *meaning) {
  bool is_tuple = meaning->kind == MEANING_VALUE && meaning->value->type->kind == TYPE_TUPLE;
  int count = is_tuple ? meaning->value->type->fields.count : -1;
  if (meaning->kind == MEANING_GROUP && !meaning->members.items[0].name) count = meaning->members.count;
  if (count == pattern->items.count) return true;
  if (meaning->kind == MEANING_ERROR) return false;
  if (pattern->span.source->is_prelude) {
    error_at(c, pattern->span, "%s needs (key, value) pairs, but its element is %s", c->at.expansion->name,
             meaning_phrase(meaning));
    return false;
  }
  Diagnostic *error = error_at(c, pattern->span, "this pattern has %s, but it is given %s",
                               plural(pattern->items.count, "part"), meaning_phrase(meaning));
  if (count > pattern->items.count) diagnostic_help(error, "write `_` for each part that you do not need");
  return false;
}

static void bind_tuple(Checker *c, Block *block, Ast *pattern, Meaning *meaning) {
  if (!fits_tuple_pattern(c, pattern, meaning)) meaning = &meaning_error;
  Expr *whole = meaning->kind == MEANING_VALUE ? name_value(c, block, "tuple", meaning->value) : expr_error();
  for (int i = 0; i < pattern->items.count; i++) {
    Ast *part = pattern->items.items[i];
    if (meaning->kind == MEANING_GROUP)
      bind_pattern(c, block, part, meaning->members.items[i].meaning);
    else if (whole->type->has_error)
      bind_pattern(c, block, part, &meaning_error);
    else if (part->kind != AST_NAME || !same(part->name, "_"))
      bind_pattern(c, block, part, meaning_value(fold(expr_field(user_span(c, part->span), whole, i))));
  }
}

void bind_pattern(Checker *c, Block *block, Ast *pattern, Meaning *meaning) {
  if (pattern->kind == AST_TUPLE) {
    bind_tuple(c, block, pattern, meaning);
  } else if (pattern->kind != AST_NAME) {
    error_at(c, pattern->span, "expected a name, or a tuple of names");
  } else {
    bool is_discarded = same(pattern->name, "_");
    if (is_discarded) discard(meaning);
    if (meaning->kind == MEANING_VALUE)
      meaning = meaning_value(name_value(c, block, is_discarded ? "unused" : pattern->name, meaning->value));
    declare(c, pattern->name, pattern->span, meaning);
  }
}
