// Picks the row of a built-in that fits its arguments.
#include "check/checker.h"

// What each capital letter of a signature stands for.
typedef struct {
  Type *letters['Z' - 'A' + 1];
} Substitution;

static bool is_letter(const Ast *pattern) { return pattern->kind == AST_NAME && pattern->name[0] <= 'Z'; }

static Asts parts_of(const Ast *pattern) {
  return pattern->kind == AST_TUPLE ? pattern->items : pattern->index.indexes;
}

static void infer(Substitution *known, const Ast *pattern, Type *type) {
  if (is_letter(pattern)) {
    Type **letter = &known->letters[pattern->name[0] - 'A'];
    Type *joined = *letter ? type_join(*letter, type) : type;
    if (joined) *letter = joined;
    return;
  }
  if (pattern->kind != AST_TUPLE && pattern->kind != AST_INDEX) return;
  Asts parts = parts_of(pattern);
  if (type->kind == TYPE_DICT) type = type->item;
  for (int i = 0; i < parts.count; i++) {
    if (parts.count == 1 && type->kind == TYPE_LIST) infer(known, parts.items[i], type->item);
    if (parts.count == 2 && type_is_pair(type)) infer(known, parts.items[i], type_field(type, i));
  }
}

static Type *substitute(const Substitution *known, const Ast *pattern) {
  if (is_letter(pattern)) {
    Type *type = known->letters[pattern->name[0] - 'A'];
    return type ? type : &type_never;
  }
  if (pattern->kind == AST_NAME) return scalar_type_named(pattern->name);
  if (pattern->kind == AST_OPTIONAL_TYPE) return type_optional(substitute(known, pattern->inner));
  Asts parts = parts_of(pattern);
  Type *first = substitute(known, parts.items[0]);
  if (parts.count == 1) return type_list(first);
  return (pattern->kind == AST_TUPLE ? type_pair : type_dict)(first, substitute(known, parts.items[1]));
}

static Expr *finish(Checker *c, Expr *call) {
  const Builtin *row = call->builtin;
  bool takes_type_later = same(row->name, "+") || same(row->name, "dict"); // as in `[] + []`
  vec_each (value, call->operands)
    if (!takes_type_later && complete(c, value)->type->has_error) return expr_error();
  if (row->pattern) check_pattern(c, operand(call, 1), row->pattern);
  if (row->need && c->at.needs && !c->at.needs->needs[row->need].source)
    c->at.needs->needs[row->need] = call->span;
  if (same(row->name, "get")) call->kind = EXPR_GET;
  if (same(row->name, "to_json")) call->kind = EXPR_TO_JSON;
  call->type = limit_type(c, call->span, call->type);
  return call->kind == EXPR_BUILTIN && call->operands.count ? fold(call) : call;
}

static Expr *try_row(Checker *c, const Builtin *row, Span span, Arguments arguments) {
  const AstRoutine *signature = parse_signature(c, row->signature);
  if (arguments.count != signature->parameters.count) return NULL;
  Argument **matched = match_arguments(c, NULL, span, signature, arguments);
  if (!matched) return NULL;
  Substitution known = {0};
  for (int i = 0; i < arguments.count; i++)
    infer(&known, signature->parameters.items[i].type, matched[i]->meaning->value->type);
  Type *result = signature->result_type ? substitute(&known, signature->result_type) : &type_void;
  if (row->orders && result->lacks_order) return NULL;
  Expr *call = NEW(Expr, EXPR_BUILTIN, result, user_span(c, span), .builtin = row);
  for (int i = 0; i < arguments.count; i++) {
    Expr *value =
        try_convert(matched[i]->meaning->value, substitute(&known, signature->parameters.items[i].type));
    if (!value) return NULL;
    vec_push(&call->operands, value);
  }
  return finish(c, call);
}

static const Builtin *next_row(const Builtin *row) {
  return row + 1 < builtins + builtin_count && same(row[1].name, row->name) ? row + 1 : NULL;
}

static Expr *try_rows(Checker *c, const char *name, Span span, Arguments arguments) {
  for (const Builtin *row = builtin_find(name); row; row = next_row(row)) {
    Expr *call = try_row(c, row, span, arguments);
    if (call) return call;
  }
  return NULL;
}

Expr *try_builtin(Checker *c, const char *name, Span span, Exprs values) {
  return try_rows(c, name, span, value_arguments(values));
}

static const char *without_result(const char *signature) {
  const char *arrow = strstr(signature, " ->");
  return arrow ? text_copy(signature, (size_t)(arrow - signature)).data : signature;
}

static void report_no_row(Checker *c, const char *name, Span span, Arguments arguments) {
  Strings given = {0}, forms = {0};
  const Expr *optional = NULL;
  vec_each (argument, arguments) {
    const Expr *value = argument->meaning->value;
    if (value->type->kind == TYPE_OPTIONAL) optional = value;
    vec_push(&given, argument->name ? format("%s=%s", argument->name, type_text(value->type))
                                    : type_text(value->type));
  }
  for (const Builtin *row = builtin_find(name); row; row = next_row(row))
    vec_push(&forms, format("`%s%s`", name, without_result(row->signature)));
  Diagnostic *error = error_at(c, span, "`%s` cannot be called with (%s)", name, strings_join(given, ", "));
  if (optional) hint_conversion(error, optional, optional->type->item);
  if (same(name, "get") && arguments.count == 3) diagnostic_help(error, "write `d.get(key) ?? fallback`");
  if (!error->help) diagnostic_help(error, "it is called as %s", strings_join(forms, " or "));
}

static Expr *builtin_argument(Checker *c, const char *name, Argument *argument) {
  MeaningKind kind = argument_meaning(c, argument)->kind;
  if (kind == MEANING_FUNCTION || kind == MEANING_BUILTIN) {
    Diagnostic *error = error_at(c, argument->span, "`%s` takes values, but this is a function", name);
    if (same(name, "any") || same(name, "all") || same(name, "sum"))
      diagnostic_help(error, "write `%s(xs.map(f))`", name);
    if (same(name, "min") || same(name, "max"))
      diagnostic_help(error, "write `sorted(xs, by=f)[%d]`", same(name, "min") ? 0 : -1);
    return expr_error();
  }
  return reject_void(c, argument_value(c, argument));
}

Expr *call_builtin(Checker *c, const char *name, Span span, Arguments arguments) {
  Expr *call = call_special(c, name, span, arguments);
  if (call) return call;
  bool has_error = false;
  vec_each (argument, arguments) has_error |= builtin_argument(c, name, argument)->type->has_error;
  if (has_error) return expr_error();
  if (same(name, "dict") && arguments.count == 0)
    return NEW(Expr, EXPR_EMPTY, type_dict(&type_never, &type_never), user_span(c, span));
  call = try_rows(c, name, span, arguments);
  if (!call) report_no_row(c, name, span, arguments);
  return call ? call : expr_error();
}
