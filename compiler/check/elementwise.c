// The sources that need no file, and the transforms that take one element at a time.
#include "check/checker.h"

Expr *check_create_items(Checker *c, const Use *use, Type *wanted) {
  Span span = user_span(c, use->span);
  Exprs values = {0};
  vec_each (argument, use->arguments) {
    if (argument->name) error_at(c, argument->span, "%s takes no named arguments", use->name);
    vec_push(&values, reject_void(c, argument_value(c, argument)));
  }
  Expr *items = values.count == 1 ? values.items[0] : NULL;
  if (items && items->type->kind == TYPE_DICT) {
    if (wanted && type_is_pair(wanted))
      items = convert(c, items, type_dict(type_field(wanted, 0), type_field(wanted, 1)), use->name);
    items = check_iterable(c, items, &(Type *){0}, use->name);
  } else if (!items || items->type->kind != TYPE_LIST) {
    items = make_list(c, span, values, format("the elements of %s", use->name));
  }
  if (wanted) items = convert(c, items, type_list(wanted), use->name);
  if (values.count == 0 && !wanted) {
    diagnostic_help(error_at(c, span, "the type of this empty collection is not known"),
                    "name it: `let xs: PCollection[int] = Create()`");
    return expr_error();
  }
  return hoist(c, "items", complete(c, items));
}

static Meaning *check_create(Checker *c, Use *use, Argument **arguments) {
  (void)arguments;
  Expr *items = check_create_items(c, use, c->at.wanted_element);
  if (items->type->has_error) return &meaning_error;
  Step *step = add_step(c, use, STEP_CREATE);
  step->items = items;
  return add_result(c, step, items->type->item);
}

static Meaning *check_sequence(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_step(c, use, STEP_SEQUENCE);
  step->sequence.start = argument_global(c, arguments[0], &type_int, use->name);
  step->sequence.end = argument_global(c, arguments[1], &type_int, use->name);
  return add_result(c, step, &type_int);
}

static Step *add_pardo(Checker *c, Use *use, Argument *function) {
  return add_element_step(c, use, STEP_PARDO, parameter_name(c, function, "element"));
}

static Meaning *check_map(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_pardo(c, use, arguments[0]);
  Expr *value = apply_to(c, arguments[0], element_of(step), use->name);
  Meaning *result = add_result(c, step, value->type);
  step->pardo.body = emit_block(step, value);
  return result;
}

static Meaning *check_flat_map(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_pardo(c, use, arguments[0]);
  Type *type = &type_error;
  Expr *list = check_iterable(c, apply_to(c, arguments[0], element_of(step), use->name), &type,
                              "the function of FlatMap");
  Variable *item = variable_new(VARIABLE_BORROWED, "item", type);
  Meaning *result = add_result(c, step, type);
  vec_push(&step->pardo.body, NEW(Stmt, STMT_FOR, step->span, list,
                                  emit_block(step, expr_variable(step->span, item)), .variable = item));
  return result;
}

static Meaning *check_filter(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_pardo(c, use, arguments[0]);
  Expr *keeps = convert(c, apply_to(c, arguments[0], element_of(step), use->name), &type_bool, use->name);
  Meaning *result = add_result(c, step, step->element->type);
  vec_push(&step->pardo.body, NEW(Stmt, STMT_IF, step->span, keeps, emit_block(step, element_of(step))));
  return result;
}

static Meaning *check_assert_all(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_pardo(c, use, arguments[0]);
  Expr *holds = convert(c, apply_to(c, arguments[0], element_of(step), use->name), &type_bool, use->name);
  Expr *failure = try_builtin(c, "fail", step->span,
                              EXPRS(expr_string(step->span, text_of("PAssert.All: the condition is false"))));
  Block otherwise = block_of(NEW(Stmt, STMT_EXPRESSION, step->span, failure));
  vec_push(&step->pardo.body,
           NEW(Stmt, STMT_IF, step->span, EXPR(EXPR_NOT, &type_bool, step->span, holds), otherwise));
  return &meaning_nothing;
}

static Expr *check_partition_index(Checker *c, Step *step, Argument *function, Expr *count) {
  const Meaning *callee = argument_meaning(c, function);
  const AstRoutine *named = callee->kind == MEANING_FUNCTION ? callee->closure->routine : NULL;
  Exprs values = EXPRS(element_of(step), count);
  if (!named || named->parameters.count != 2) values.count = 1;
  Expr *index = apply(c, function, values, "Partition"), *converted = try_convert(index, &type_int);
  if (converted) return converted;
  hint_conversion(
      error_at(c, index->span, "Partition needs an int index, but this is %s", type_phrase(index->type)),
      index, &type_int);
  return expr_error();
}

static Meaning *check_partition(Checker *c, Use *use, Argument **arguments) {
  Expr *count = require_constant(c, argument_value(c, arguments[0]), &type_int, "the number of partitions");
  if (!count) return &meaning_error;
  if (count->integer <= 0) error_at(c, count->span, "numPartitions must be > 0");
  if (count->integer > MAX_PARTITIONS)
    error_at(c, count->span, "there are more than 4,096 partitions, which is the limit");
  if (count->integer <= 0 || count->integer > MAX_PARTITIONS) return &meaning_error;
  Step *step = add_element_step(c, use, STEP_PARTITION, parameter_name(c, arguments[1], "element"));
  step->index = check_partition_index(c, step, arguments[1], count);
  Meaning *parts = NEW(Meaning, .kind = MEANING_GROUP);
  for (int i = 0; i < count->integer; i++)
    vec_push(&parts->members, (Member){.meaning = add_result(c, step, step->element->type)});
  return parts;
}

static Meaning *check_flatten(Checker *c, Use *use, Argument **arguments) {
  (void)arguments;
  Collections inputs = {0};
  if (!collections_of(c, use, &inputs)) return &meaning_error;
  Step *step = add_step(c, use, STEP_FLATTEN);
  Type *type = inputs.items[0]->type;
  vec_each (input, inputs) {
    if (!type_same(input->type, type)) {
      diagnostic_help(error_at(c, use->span,
                               "Flatten needs collections of one type, but it is given %s and %s",
                               type_text(type), type_text(input->type)),
                      "convert one of them with `Map`");
      return &meaning_error;
    }
    step_add_input(step, input);
  }
  step->element = variable_new(VARIABLE_BORROWED, "element", type);
  return add_result(c, step, type);
}

const Primitive elementwise_primitives[] = {
    {"Create", TAKES_NOTHING, NULL, check_create, 0},
    {"GenerateSequence", TAKES_NOTHING, "(start, end)", check_sequence, 0},
    {"Map", TAKES_COLLECTION, "(f)", check_map, 0},
    {"FlatMap", TAKES_COLLECTION, "(f)", check_flat_map, 0},
    {"Filter", TAKES_COLLECTION, "(f)", check_filter, 0},
    {"ParDo", TAKES_COLLECTION, "(f)", check_pardo, 0},
    {"Partition", TAKES_COLLECTION, "(n, f)", check_partition, 0},
    {"Flatten", TAKES_GROUP, "()", check_flatten, 0},
    {"PAssert.All", TAKES_COLLECTION, "(f)", check_assert_all, 0},
    {0},
};
