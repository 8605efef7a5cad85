// Combiners. Like lambdas, they are checked where they are used, once their input's type is known.
#include "check/checker.h"

static const Maker combiner_makers[] = {
    {"Count", "(f = null)", MAKES_COMBINER, COMBINER_COUNT},
    {"Sum", "(f = null)", MAKES_COMBINER, COMBINER_SUM},
    {"Min", "(f = null, by = null)", MAKES_COMBINER, COMBINER_MIN},
    {"Max", "(f = null, by = null)", MAKES_COMBINER, COMBINER_MAX},
    {"Mean", "(f = null)", MAKES_COMBINER, COMBINER_MEAN},
    {"Stddev", "(f = null)", MAKES_COMBINER, COMBINER_STDDEV},
    {"CountDistinct", "(f = null)", MAKES_COMBINER, COMBINER_COUNT_DISTINCT},
    {"ToList", "(f = null)", MAKES_COMBINER, COMBINER_TO_LIST},
    {"Quantile", "(q, f = null)", MAKES_COMBINER, COMBINER_QUANTILE},
    {"Top", "(n, by = null, reverse = false)", MAKES_COMBINER, COMBINER_TOP},
    {"CombineFn", "(create, add, merge, extract = null)", MAKES_COMBINER, COMBINER_CUSTOM},
    {0},
};

static const Maker *const tables[] = {combiner_makers, time_makers};

const Maker *maker_find(const char *name) {
  for (int i = 0; i < COUNT_OF(tables); i++)
    for (const Maker *row = tables[i]; row->name; row++)
      if (same(row->name, name)) return row;
  return NULL;
}

void list_makers(Strings *names) {
  for (int i = 0; i < COUNT_OF(tables); i++)
    for (const Maker *row = tables[i]; row->name; row++) vec_push(names, row->name);
}

Meaning *check_made(Checker *c, const Maker *maker, Span span, Arguments arguments) {
  Argument **matched = match_arguments(c, maker->name, span, parse_signature(c, maker->signature), arguments);
  if (!matched) return &meaning_error;
  vec_each (argument, arguments) argument_meaning(c, argument); // now, while their names are in scope
  return NEW(Meaning, MEANING_MADE, .made = {maker, matched, span});
}

static Expr *pick_input(Checker *c, Argument *function, Expr *input, const char *what) {
  return function ? apply_to(c, function, input, what) : input;
}

static Type *check_numeric(Checker *c, const Combiner *combiner, const char *name) {
  Type *type = type_required(combiner->input->type);
  bool keeps_durations = combiner->kind == COMBINER_SUM && type->kind == TYPE_DURATION;
  if (type_is_number(type) || keeps_durations) return combiner->kind == COMBINER_SUM ? type : &type_float;
  if (!type->has_error)
    diagnostic_help(error_at(c, combiner->span, "%s needs numbers, but it is given %s", name,
                             type_phrase(combiner->input->type)),
                    "pick the value with a function: `%s(%s)`", name,
                    type->kind == TYPE_DURATION ? "to_seconds" : "x => x.price");
  return &type_error;
}

static Expr *call_two(Checker *c, Argument *function, Variable *a, Variable *b, const char *what) {
  Span span = user_span(c, function->span);
  return convert(c, apply(c, function, EXPRS(expr_variable(span, a), expr_variable(span, b)), what), a->type,
                 what);
}

static void declare_accumulator(Combiner *combiner, Type *type, Type *item) {
  combiner->accumulator = variable_new(VARIABLE_LOCAL, "accumulator", type);
  combiner->other = variable_new(VARIABLE_BORROWED, "other", type);
  combiner->item = variable_new(VARIABLE_BORROWED, "item", item);
}

static Type *check_custom(Checker *c, Combiner *combiner, Argument **arguments) {
  combiner->parameter = hoist(c, "create", complete(c, argument_value(c, arguments[0])));
  if (combiner->parameter->type->has_error) return &type_error;
  declare_accumulator(combiner, combiner->parameter->type, combiner->input->type);
  combiner->add = call_two(c, arguments[1], combiner->accumulator, combiner->item, "`add=`");
  combiner->merge = call_two(c, arguments[2], combiner->accumulator, combiner->other, "`merge=`");
  combiner->extract =
      pick_input(c, arguments[3], expr_variable(combiner->span, combiner->accumulator), "`extract=`");
  return combiner->extract->type;
}

static Type *check_reduce(Checker *c, Combiner *combiner, Argument *function) {
  Type *type = type_required(combiner->input->type);
  declare_accumulator(combiner, type, type);
  combiner->merge = call_two(c, function, combiner->accumulator, combiner->other, "a combiner");
  return combiner->merge->type->has_error ? &type_error : type;
}

static Type *check_ranked(Checker *c, Combiner *combiner, Argument **arguments, const char *name) {
  if (arguments[1]) combiner->rank = apply_to(c, arguments[1], combiner->input, "`by=`");
  if (combiner->rank && combiner->rank->type->has_error) return &type_error;
  if (combiner->kind != COMBINER_TOP) {
    combiner->input = pick_input(c, arguments[0], combiner->input, name);
    return type_required(combiner->input->type);
  }
  combiner->parameter = argument_global(c, arguments[0], &type_int, "Top's count");
  if (combiner->parameter->kind == EXPR_INT && combiner->parameter->integer < 0)
    error_at(c, combiner->parameter->span, "Top's count cannot be negative");
  combiner->reverse = arguments[2] ? argument_global(c, arguments[2], &type_bool, "`reverse=`")
                                   : expr_bool(combiner->span, false);
  return type_list(combiner->input->type);
}

static Type *check_quantile(Checker *c, Combiner *combiner, Argument **arguments) {
  Expr *q = combiner->parameter = argument_global(c, arguments[0], &type_float, "Quantile");
  if (q->kind == EXPR_FLOAT && !(q->real >= 0 && q->real <= 1))
    error_at(c, q->span, "a quantile is from 0 to 1");
  combiner->input = pick_input(c, arguments[1], combiner->input, "Quantile");
  return check_numeric(c, combiner, "Quantile");
}

// The type of the result when there is one.
static Type *check_built_in(Checker *c, Combiner *combiner, const char *name, Argument **arguments) {
  CombinerKind kind = combiner->kind;
  if (kind == COMBINER_CUSTOM) return check_custom(c, combiner, arguments);
  if (kind == COMBINER_QUANTILE) return check_quantile(c, combiner, arguments);
  if (kind == COMBINER_MIN || kind == COMBINER_MAX || kind == COMBINER_TOP)
    return check_ranked(c, combiner, arguments, name);
  if (kind == COMBINER_COUNT && !arguments[0]) {
    combiner->input = NULL;
    return &type_int;
  }
  combiner->input = pick_input(c, arguments[0], combiner->input, name);
  if (combiner->input->type->has_error) return &type_error;
  if (kind == COMBINER_COUNT || kind == COMBINER_COUNT_DISTINCT) return &type_int;
  if (kind == COMBINER_TO_LIST) return type_list(combiner->input->type);
  Type *number = check_numeric(c, combiner, name);
  return kind == COMBINER_STDDEV ? type_optional(number) : number;
}

static Expr *check_group(Checker *c, Step *step, const Meaning *group, Span span, Expr *input,
                         bool may_be_empty) {
  Fields fields = {0};
  Exprs results = {0};
  vec_each (member, group->members) {
    vec_push(&results, check_combiner(c, step, argument_of(member.meaning, span), input, may_be_empty));
    vec_push(&fields, ((Field){member.name, results.items[fields.count]->type}));
  }
  return NEW(Expr, EXPR_STRUCT, group->members.items[0].name ? type_record(fields) : type_tuple(fields), span,
             results);
}

Expr *check_combiner(Checker *c, Step *step, Argument *argument, Expr *input, bool may_be_empty) {
  const Meaning *meaning = argument_meaning(c, argument);
  Span span = user_span(c, meaning->kind == MEANING_MADE ? meaning->made.span : argument->span);
  if (meaning->kind == MEANING_GROUP) return check_group(c, step, meaning, span, input, may_be_empty);
  Combiner *combiner = NEW(Combiner, COMBINER_REDUCE, span, input);
  Type *type = &type_error;
  if (meaning->kind == MEANING_MADE && meaning->made.maker->makes == MAKES_COMBINER) {
    combiner->kind = (CombinerKind)meaning->made.maker->variant;
    type = check_built_in(c, combiner, meaning->made.maker->name, meaning->made.arguments);
  } else if (meaning->kind == MEANING_BUILTIN && same(meaning->builtin, "sum")) {
    diagnostic_help(error_at(c, span, "`sum` is a function on lists, not a combiner"), "write `Sum()`");
  } else if (meaning->kind == MEANING_FUNCTION || meaning->kind == MEANING_BUILTIN) {
    type = check_reduce(c, combiner, argument);
  } else if (meaning->kind == MEANING_MAKER) {
    diagnostic_help(error_at(c, span, "a combiner needs parentheses"), "write `%s()`",
                    meaning->made.maker->name);
  } else if (meaning->kind != MEANING_ERROR) {
    diagnostic_help(error_at(c, span, "expected a combiner, but this is %s", meaning_phrase(meaning)),
                    "write, for example, `Sum()` or `(a, b) => a + b`");
  }
  if (type->has_error) return expr_error();
  CombinerKind kind = combiner->kind;
  combiner->needs_input = kind == COMBINER_MIN || kind == COMBINER_MAX || kind == COMBINER_MEAN ||
                          kind == COMBINER_QUANTILE || kind == COMBINER_REDUCE;
  if (combiner->needs_input && (may_be_empty || combiner_skips_nulls(combiner))) type = type_optional(type);
  combiner->result = variable_new(VARIABLE_BORROWED, "result", type);
  vec_push(&step->combine.combiners, combiner);
  return expr_variable(span, combiner->result);
}
