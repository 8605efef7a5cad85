// The built-ins that a signature cannot describe: they take a function, a type or a constant.
#include "check/checker.h"

// `for item in list { ... result.push(...) }`, with the body left to the caller.
typedef struct {
  Span span;
  Expr *list, *item;
} Comprehension;

static Comprehension begin_comprehension(Checker *c, Span span, Expr *list, Argument *function,
                                         const char *what) {
  Type *item = &type_error;
  list = check_iterable(c, list, &item, what);
  return (Comprehension){
      span, list,
      expr_variable(span, variable_new(VARIABLE_BORROWED, parameter_name(c, function, "item"), item))};
}

static Expr *end_comprehension(Checker *c, Comprehension loop, Expr *condition, Expr *value) {
  value = complete_or(c, value, &type_int);
  Type *type = limit_type(c, loop.span, type_list(value->type));
  if (type->has_error || (condition && condition->type->has_error)) return expr_error();
  Variable *result = variable_new(VARIABLE_LOCAL, "items", type);
  result->is_mutable = true;
  Block body = block_of(NEW(Stmt, STMT_PUSH, loop.span, value, .place = expr_variable(loop.span, result)));
  if (condition) body = block_of(NEW(Stmt, STMT_IF, loop.span, condition, body));
  Block block = {0};
  vec_push(&block, NEW(Stmt, STMT_LET, loop.span, NEW(Expr, EXPR_LIST, type, loop.span), .variable = result));
  vec_push(&block, NEW(Stmt, STMT_FOR, loop.span, loop.list, body, .variable = loop.item->variable));
  return expr_block(loop.span, block, expr_variable(loop.span, result));
}

static Expr *map_list(Checker *c, Span span, Expr *list, Argument *function, const char *what) {
  Comprehension loop = begin_comprehension(c, span, list, function, what);
  return end_comprehension(c, loop, NULL, apply_to(c, function, loop.item, what));
}

static Expr *check_map(Checker *c, Span span, Argument **arguments) {
  return map_list(c, span, argument_value(c, arguments[0]), arguments[1], "`map`");
}

static Expr *check_filter(Checker *c, Span span, Argument **arguments) {
  Comprehension loop =
      begin_comprehension(c, span, argument_value(c, arguments[0]), arguments[1], "`filter`");
  Expr *condition = convert(c, apply_to(c, arguments[1], loop.item, "`filter`"), &type_bool, "`filter`");
  return end_comprehension(c, loop, condition, loop.item);
}

static Expr *check_sorted(Checker *c, Span span, Argument **arguments) {
  Block block = {0};
  Expr *list = check_iterable(c, argument_value(c, arguments[0]), &(Type *){0}, "`sorted`");
  list = expr_bind(&block, "unsorted", list);
  Expr *keys = arguments[1] ? map_list(c, span, list, arguments[1], "`by=`") : list;
  Expr *reverse = arguments[2] ? convert(c, argument_value(c, arguments[2]), &type_bool, "`reverse=`")
                               : expr_bool(span, false);
  if (keys->type->has_error || reverse->type->has_error) return expr_error();
  return expr_block(span, block, try_builtin(c, "$sort", span, EXPRS(list, keys, reverse)));
}

static Expr *check_string(Checker *c, Span span, Argument **arguments) {
  Expr *value = complete(c, argument_value(c, arguments[0]));
  if (value->type->has_error || value->type->kind == TYPE_STRING) return value;
  Expr *text = EXPR(EXPR_FORMAT, &type_string, span, value);
  text->formats = allocate(sizeof(BeamFormat *));
  return text;
}

static Expr *check_captures(Checker *c, Span span, Argument **arguments) {
  Expr *text = convert(c, argument_value(c, arguments[0]), &type_string, "`captures`");
  Expr *pattern =
      require_constant(c, argument_value(c, arguments[1]), &type_string, "the pattern of `captures`");
  if (!pattern || text->type->has_error) return expr_error();
  check_pattern(c, pattern, PATTERN_REGEX);
  int count = count_regex_groups(pattern->string);
  if (count == 0)
    diagnostic_help(error_at(c, pattern->span, "this pattern has no groups to capture"),
                    "put one in parentheses, or use `matches`");
  if (count <= 0) return expr_error();
  Fields groups = {0};
  for (int i = 0; i < count; i++) vec_push(&groups, (Field){.type = &type_string});
  Expr *call =
      EXPR(EXPR_BUILTIN, type_optional(count == 1 ? &type_string : limit_type(c, span, type_tuple(groups))),
           span, text, pattern);
  call->builtin = builtin_find("$captures");
  return call;
}

static Expr *check_parse_json(Checker *c, Span span, Argument **arguments) {
  Expr *text = convert(c, argument_value(c, arguments[0]), &type_string, "`parse_json`");
  Type *type = argument_json_type(c, arguments[1]);
  return text->type->has_error ? text : EXPR(EXPR_PARSE_JSON, type, span, text);
}

static Expr *check_without(Checker *c, Span span, Arguments arguments) {
  Block block = {0};
  Expr *record =
      arguments.count ? complete(c, argument_value(c, arguments.items[0])) : expr_bool(span, false);
  if (record->type->has_error) return record;
  if (record->type->kind != TYPE_RECORD || arguments.count < 2) {
    error_at(c, span, "`without` takes a record and the names of fields, as in `r.without(\"name\")`");
    return expr_error();
  }
  record = expr_bind(&block, "record", record);
  bool *is_dropped = allocate((size_t)record->type->fields.count);
  for (int i = 1; i < arguments.count; i++) {
    const Expr *name = require_constant(c, argument_value(c, arguments.items[i]), &type_string,
                                        "the name given to `without`");
    if (!name) return expr_error();
    const char *text =
        same(name->string.data, REST_FIELD) ? " " : name->string.data; // which cannot be dropped
    int index = find_field(c, record->type, (Name){text, name->span});
    if (index < 0) return expr_error();
    is_dropped[index] = true;
  }
  Fields fields = {0};
  Exprs values = {0};
  for (int i = 0; i < record->type->fields.count; i++) {
    if (is_dropped[i]) continue;
    vec_push(&fields, record->type->fields.items[i]);
    vec_push(&values, expr_field(span, record, i));
  }
  if (fields.count) return expr_block(span, block, NEW(Expr, EXPR_STRUCT, type_record(fields), span, values));
  error_at(c, span, "this would leave a record with no fields");
  return expr_error();
}

static const struct {
  const char *name, *signature;
  Expr *(*check)(Checker *c, Span span, Argument **arguments);
} specials[] = {
    {"map", "(xs, f)", check_map},
    {"filter", "(xs, f)", check_filter},
    {"sorted", "(xs, by = null, reverse = false)", check_sorted},
    {"string", "(x)", check_string},
    {"captures", "(s, re)", check_captures},
    {"parse_json", "(s, Type)", check_parse_json},
};

Expr *call_special(Checker *c, const char *name, Span span, Arguments arguments) {
  if (same(name, "without")) return check_without(c, user_span(c, span), arguments);
  for (int i = 0; i < COUNT_OF(specials); i++) {
    if (!same(specials[i].name, name)) continue;
    Argument **matched = match_arguments(c, name, span, parse_signature(c, specials[i].signature), arguments);
    return matched ? specials[i].check(c, user_span(c, span), matched) : expr_error();
  }
  return NULL;
}

void list_specials(Strings *names) {
  vec_push(names, "without");
  for (int i = 0; i < COUNT_OF(specials); i++) vec_push(names, specials[i].name);
}
