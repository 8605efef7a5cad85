// Types as the user writes them.
#include "check/checker.h"

static Type *const scalars[] = {&type_int,    &type_float,     &type_bool,
                                &type_string, &type_timestamp, &type_duration};

Type *scalar_type_named(const char *name) {
  for (int i = 0; i < COUNT_OF(scalars); i++)
    if (same(scalars[i]->alias, name)) return scalars[i];
  return NULL;
}

Type *limit_type(Checker *c, Span span, Type *type) {
  if (type->has_error) return &type_error;
  if (type->depth > MAX_NESTING)
    error_at(c, span, "this type is nested more than 1,000 deep, which is the limit");
  else if (type_declared_count(type) > MAX_FIELDS)
    error_at(c, span, "this has more than 4,096 fields, which is the limit");
  else if (type->scalar_count > MAX_TYPE_SCALARS)
    error_at(c, span, "this type has more than 65,536 fields in all, which is the limit");
  else
    return type;
  return &type_error;
}

static Strings type_names(Checker *c) {
  Strings names = {0};
  for (int i = 0; i < COUNT_OF(scalars); i++) vec_push(&names, scalars[i]->alias);
  vec_push(&names, "list");
  vec_push(&names, "dict");
  for (Scope *scope = c->at.scope; scope; scope = scope->parent)
    vec_each (name, scope->names) {
      const Binding *binding = scope_find(scope, name);
      if (binding->declaration && binding->declaration->kind == AST_TYPE) vec_push(&names, name);
    }
  return names;
}

static Type *resolve_type_name(Checker *c, Ast *ast) {
  const Binding *binding = scope_find(c->at.scope, ast->name);
  bool is_declared_type = binding && binding->declaration && binding->declaration->kind == AST_TYPE;
  if (scalar_type_named(ast->name) && !is_declared_type) return scalar_type_named(ast->name);
  if (binding) {
    const Meaning *meaning = resolve_name(c, ast->name, ast->span);
    if (meaning->kind == MEANING_TYPE) return meaning->type;
    if (meaning->kind == MEANING_BUILTIN && scalar_type_named(meaning->builtin))
      return scalar_type_named(meaning->builtin);
    if (meaning->kind != MEANING_ERROR)
      error_at(c, ast->span, "expected a type, but `%s` is %s", ast->name, meaning_phrase(meaning));
  } else if (same(ast->name, "list") || same(ast->name, "dict")) {
    error_at(c, ast->span, "say what it holds: `%s`", same(ast->name, "list") ? "list[T]" : "dict[K, V]");
  } else {
    suggest(error_at(c, ast->span, "there is no type `%s`", ast->name), ast->name, type_names(c));
  }
  return &type_error;
}

static Type *resolve_record_type(Checker *c, Ast *ast) {
  Fields fields = {0};
  Map seen = {0};
  vec_each (entry, ast->record.fields) {
    if (!entry.name.text) {
      diagnostic_help(error_at(c, entry.value->span, "a type cannot spread another"), "list each field");
      return &type_error;
    }
    if (map_get(&seen, entry.name.text))
      error_at(c, entry.name.span, "the field `%s` is given twice", entry.name.text);
    map_put(&seen, entry.name.text, entry.value);
    vec_push(&fields, ((Field){entry.name.text, resolve_type(c, entry.value)}));
  }
  if (ast->record.is_open) vec_push(&fields, type_rest_field());
  return type_record(fields);
}

static Type *resolve_applied_type(Checker *c, Ast *ast) {
  Ast *base = ast->index.base, **items = ast->index.indexes.items;
  const char *name = base->kind == AST_NAME ? base->name : "";
  int count = ast->index.indexes.count;
  if (same(name, "list") && count == 1) return type_list(resolve_type(c, items[0]));
  if (same(name, "dict") && count == 2)
    return type_dict(resolve_type(c, items[0]), resolve_type(c, items[1]));
  if (same(name, "PCollection"))
    diagnostic_help(error_at(c, ast->span, "a collection is not a value"),
                    "only a `transform` or a top-level `let` can take one");
  else if (same(name, "list") || same(name, "dict"))
    resolve_type_name(c, base);
  else
    suggest(error_at(c, base->span, "only `list` and `dict` take types in brackets"), name, type_names(c));
  return &type_error;
}

static Type *resolve_unlimited(Checker *c, Ast *ast) {
  if (ast->kind == AST_NAME) return resolve_type_name(c, ast);
  if (ast->kind == AST_OPTIONAL_TYPE) return type_optional(resolve_type(c, ast->inner));
  if (ast->kind == AST_RECORD) return resolve_record_type(c, ast);
  if (ast->kind == AST_INDEX) return resolve_applied_type(c, ast);
  if (ast->kind == AST_TUPLE) {
    Fields fields = {0};
    vec_each (item, ast->items) vec_push(&fields, (Field){.type = resolve_type(c, item)});
    return type_tuple(fields);
  }
  Diagnostic *error = error_at(c, ast->span, "expected a type");
  if (ast->kind == AST_LIST) diagnostic_help(error, "a list's type is written `list[T]`");
  if (ast->kind == AST_DICT)
    diagnostic_help(error, "a field's name is bare, or in backticks: {`user-agent`: string}");
  return &type_error;
}

Type *resolve_type(Checker *c, Ast *ast) { return limit_type(c, ast->span, resolve_unlimited(c, ast)); }

Type *resolve_element_type(Checker *c, Ast *ast) {
  bool is_collection = ast && ast->kind == AST_INDEX && ast->index.base->kind == AST_NAME &&
                       same(ast->index.base->name, "PCollection") && ast->index.indexes.count == 1;
  return is_collection ? resolve_type(c, ast->index.indexes.items[0]) : NULL;
}

Meaning *annotate(Checker *c, Meaning *meaning, Ast *annotation, Span span, const char *what) {
  if (!annotation) return meaning;
  if (meaning->kind == MEANING_GROUP && annotation->kind == AST_TUPLE &&
      annotation->items.count == meaning->members.count) {
    for (int i = 0; i < annotation->items.count; i++)
      annotate(c, meaning->members.items[i].meaning, annotation->items.items[i], span, what);
    return meaning;
  }
  Type *element = resolve_element_type(c, annotation);
  if (!element)
    return meaning_value(convert(c, as_value(c, meaning, span), resolve_type(c, annotation), what));
  if (meaning->kind == MEANING_ERROR || element->has_error) return &meaning_error;
  if (meaning->kind == MEANING_COLLECTION && type_same(meaning->collection->type, element)) return meaning;
  error_at(c, span, "%s needs a PCollection[%s], but this is %s", what, type_text(element),
           meaning_phrase(meaning));
  return &meaning_error;
}
