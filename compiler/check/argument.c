// Matching a call's arguments to parameters, for functions and transforms alike.
#include "check/checker.h"

#include "syntax/parse.h"

Arguments make_arguments(AstEntries entries) {
  Arguments arguments = {0};
  vec_each (entry, entries)
    vec_push(&arguments, NEW(Argument, entry.name.text, entry.value->span, entry.value));
  return arguments;
}

Argument *argument_of(Meaning *meaning, Span span) { return NEW(Argument, .span = span, .meaning = meaning); }

Arguments value_arguments(Exprs values) {
  Arguments arguments = {0};
  vec_each (value, values) vec_push(&arguments, argument_of(meaning_value(value), value->span));
  return arguments;
}

Meaning *argument_meaning(Checker *c, Argument *argument) {
  if (!argument->meaning) argument->meaning = evaluate(c, argument->ast);
  return argument->meaning;
}

Expr *argument_value(Checker *c, Argument *argument) {
  return as_value(c, argument_meaning(c, argument), argument->span);
}

Expr *argument_global(Checker *c, Argument *argument, Type *type, const char *what) {
  if (!argument) return NULL;
  Expr *value = convert(c, argument_value(c, argument), type, what);
  return hoist(c, argument->name ? argument->name : "argument", value);
}

AstRoutine *parse_signature(Checker *c, const char *signature) {
  AstRoutine *routine = map_get(&c->signatures, signature);
  if (routine) return routine;
  Source *source = source_new("signature", text_of(format("fn f%s { }", signature)));
  source->is_prelude = true;
  routine = &parse_source(source, c->diagnostics).items[0]->routine;
  map_put(&c->signatures, signature, routine);
  return routine;
}

static Strings parameter_names(const AstRoutine *routine) {
  Strings names = {0};
  vec_each (parameter, routine->parameters) vec_push(&names, parameter.name.text);
  return names;
}

static int find_parameter(const AstRoutine *routine, const char *name) {
  for (int i = 0; i < routine->parameters.count; i++)
    if (same(routine->parameters.items[i].name.text, name)) return i;
  return -1;
}

static Diagnostic *mismatch(Checker *c, const char *callee, Span span, const AstRoutine *routine,
                            const char *problem) {
  if (!callee) return NEW(Diagnostic, .span = span);
  Diagnostic *error = error_at(c, span, "%s %s", callee, problem);
  diagnostic_help(error, "it is called as `%s(%s)`", callee, strings_join(parameter_names(routine), ", "));
  return error;
}

Argument **match_arguments(Checker *c, const char *callee, Span span, const AstRoutine *routine,
                           Arguments arguments) {
  int count = routine->parameters.count;
  Argument **matched = allocate(sizeof(Argument *) * (size_t)count);
  for (int i = 0; i < arguments.count; i++) {
    Argument *argument = arguments.items[i];
    int index = argument->name ? find_parameter(routine, argument->name) : i;
    const char *problem = NULL;
    if (index < 0)
      problem = format("has no argument `%s`", argument->name);
    else if (!argument->name && i > 0 && arguments.items[i - 1]->name)
      problem = "needs its named arguments last";
    else if (index >= count)
      problem = format("takes %s, but is given %d", plural(count, "argument"), arguments.count);
    else if (matched[index])
      problem = format("is given `%s` twice", argument->name);
    if (problem) {
      Diagnostic *error = mismatch(c, callee, argument->span, routine, problem);
      const char *closest = index < 0 ? closest_word(argument->name, parameter_names(routine)) : NULL;
      if (index < 0 && same(argument->name, "key") && find_parameter(routine, "by") >= 0) closest = "by";
      if (closest) diagnostic_help(error, "did you mean `%s=`?", closest);
      return NULL;
    }
    matched[index] = argument;
  }
  for (int i = 0; i < count; i++) {
    if (matched[i] || routine->parameters.items[i].fallback) continue;
    mismatch(c, callee, span, routine,
             format("needs the argument `%s`", routine->parameters.items[i].name.text));
    return NULL;
  }
  return matched;
}

Scope *bind_parameters(Checker *c, Closure *closure, Block *block, Argument **arguments) {
  const AstRoutine *routine = closure->routine;
  for (int i = 0; i < routine->parameters.count; i++)
    if (arguments[i]) argument_meaning(c, arguments[i]);
  Scope *caller = c->at.scope, *scope = scope_new(closure->scope);
  c->at.scope = scope;
  for (int i = 0; i < routine->parameters.count; i++) {
    AstParameter parameter = routine->parameters.items[i];
    Meaning *meaning = arguments[i] ? arguments[i]->meaning : evaluate(c, parameter.fallback);
    Span span = arguments[i] ? arguments[i]->span : parameter.fallback->span;
    meaning = annotate(c, meaning, parameter.type, span,
                       format("`%s` of %s", parameter.name.text, routine->name.text));
    // A bare `null` or `[]` takes its type where the routine uses it.
    if (meaning->kind == MEANING_VALUE && meaning->value->type->has_never && expr_constant(meaning->value))
      declare(c, parameter.name.text, parameter.name.span, meaning);
    else
      bind_pattern(c, block, NEW(Ast, AST_NAME, parameter.name.span, .name = parameter.name.text), meaning);
  }
  c->at.scope = caller;
  return scope;
}

Type *argument_type(Checker *c, Argument *argument) {
  if (argument->ast) return resolve_type(c, argument->ast);
  error_at(c, argument->span, "expected a type");
  return &type_error;
}

static Type *unreadable_key(Type *type) {
  if (type->kind == TYPE_DICT && !type_is_scalar(type_field(type->item, 0))) return type_field(type->item, 0);
  Type *found = type->item ? unreadable_key(type->item) : NULL;
  for (int i = 0; !found && i < type->fields.count; i++) found = unreadable_key(type_field(type, i));
  return found;
}

Type *argument_json_type(Checker *c, Argument *argument) {
  Type *type = argument_type(c, argument), *key = unreadable_key(type);
  if (key) error_at(c, argument->span, "a JSON object's keys cannot be read as %s", type_phrase(key));
  return key ? &type_error : type;
}
