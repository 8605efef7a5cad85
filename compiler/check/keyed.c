// The transforms that bring elements together: groups, joins, combines, sorts and views.
#include "check/checker.h"

static bool has_pairs(Checker *c, const Use *use, const Collection *input) {
  if (type_is_pair(input->type)) return true;
  diagnostic_help(error_at(c, use->span, "%s needs (key, value) pairs, but its element is %s", use->name,
                           type_phrase(input->type)),
                  "give each a key with `WithKeys(f)`, or use `GroupBy(f)`");
  return false;
}

static Meaning *check_group_by_key(Checker *c, Use *use, Argument **arguments) {
  (void)arguments;
  if (!has_pairs(c, use, use->input->collection)) return &meaning_error;
  Step *step = add_element_step(c, use, STEP_GROUP, "pair");
  Type *pair = step->element->type;
  return add_result(c, step, type_pair(type_field(pair, 0), type_list(type_field(pair, 1))));
}

// NULL after an error. `key` is the type that all the inputs' keys convert to.
static Step *add_cogroup(Checker *c, Use *use, Type **key) {
  Collections inputs = {0};
  if (!collections_of(c, use, &inputs)) return NULL;
  vec_each (input, inputs) {
    if (!has_pairs(c, use, input)) return NULL;
    Type *own = type_field(input->type, 0);
    if (*key && !type_same(type_required(own), type_required(*key))) {
      diagnostic_help(error_at(c, use->span, "%s needs keys of one type, but it is given %s and %s",
                               use->name, type_text(*key), type_text(own)),
                      "convert one side's keys with `Map`");
      return NULL;
    }
    if (!*key || own->kind == TYPE_OPTIONAL) *key = own;
  }
  Step *step = add_step(c, use, STEP_GROUP);
  step->is_cogroup = true;
  vec_each (input, inputs) step_add_input(step, input);
  return step;
}

static Meaning *check_cogroup(Checker *c, Use *use, Argument **arguments) {
  (void)arguments;
  Type *key = NULL;
  Step *step = add_cogroup(c, use, &key);
  if (!step) return &meaning_error;
  Fields lists = {0};
  vec_each (input, step->inputs)
    vec_push(&lists,
             ((Field){use->input->members.items[lists.count].name, type_list(type_field(input->type, 1))}));
  return add_result(
      c, step, type_pair(key, use->input->members.items[0].name ? type_record(lists) : type_tuple(lists)));
}

static JoinKind check_how(Checker *c, Argument *argument) {
  static const char *const names[] = {
      [JOIN_INNER] = "inner", [JOIN_LEFT] = "left", [JOIN_RIGHT] = "right", [JOIN_FULL] = "full"};
  if (!argument) return JOIN_INNER;
  const Expr *how = require_constant(c, argument_value(c, argument), &type_string, "`how=`");
  for (JoinKind kind = JOIN_INNER; how && kind <= JOIN_FULL; kind++)
    if (same(how->string.data, names[kind])) return kind;
  if (how) error_at(c, how->span, "`how=` is \"inner\", \"left\", \"right\" or \"full\"");
  return JOIN_NONE;
}

static Meaning *check_join(Checker *c, Use *use, Argument **arguments) {
  JoinKind how = check_how(c, arguments[0]);
  if (use->input->members.count != 2) {
    diagnostic_help(
        error_at(c, use->span, "Join needs two collections, but it is given %d", use->input->members.count),
        "CoGroupByKey takes any number");
    return &meaning_error;
  }
  Type *key = NULL;
  Step *step = how == JOIN_NONE ? NULL : add_cogroup(c, use, &key);
  if (!step) return &meaning_error;
  step->join = how;
  Type *left = type_field(step->inputs.items[0]->type, 1),
       *right = type_field(step->inputs.items[1]->type, 1);
  if (how == JOIN_RIGHT || how == JOIN_FULL) left = type_optional(left);
  if (how == JOIN_LEFT || how == JOIN_FULL) right = type_optional(right);
  return add_result(c, step, type_pair(key, type_pair(left, right)));
}

// `key` is NULL for a global combine.
static Meaning *finish_combine(Checker *c, Step *step, Expr *key, Expr *input, Argument *combiner) {
  step->combine.key = key;
  Expr *value = check_combiner(c, step, combiner, input, !key), *is_present = NULL;
  if (value->type->has_error || (key && key->type->has_error)) return &meaning_error;
  const Combiner *first = step->combine.combiners.items[0];
  // Over no elements, a lone Min, Max, Mean, Quantile or lambda emits nothing.
  if (!key && argument_meaning(c, combiner)->kind != MEANING_GROUP && first->needs_input) {
    step->combine.has_input = variable_new(VARIABLE_BORROWED, "has_input", &type_bool);
    is_present = expr_variable(step->span, step->combine.has_input);
    if (!combiner_skips_nulls(first)) value = EXPR(EXPR_PRESENT_VALUE, value->type->item, step->span, value);
  }
  if (key) {
    step->combine.key_result = variable_new(VARIABLE_BORROWED, "key", key->type);
    value = expr_pair(step->span, expr_variable(step->span, step->combine.key_result), value);
  }
  Meaning *result = add_result(c, step, value->type);
  Block emit = emit_block(step, value);
  step->combine.finish = is_present ? block_of(NEW(Stmt, STMT_IF, step->span, is_present, emit)) : emit;
  return result;
}

static Meaning *check_combine_globally(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_element_step(c, use, STEP_COMBINE, "element");
  return finish_combine(c, step, NULL, element_of(step), arguments[0]);
}

static Meaning *check_combine_per_key(Checker *c, Use *use, Argument **arguments) {
  if (!has_pairs(c, use, use->input->collection)) return &meaning_error;
  Step *step = add_element_step(c, use, STEP_COMBINE, "pair");
  Expr *value = expr_bind(&step->combine.prepare, "value", expr_field(step->span, element_of(step), 1));
  value->variable->kind = VARIABLE_BORROWED; // several combiners may read it
  return finish_combine(c, step, expr_field(step->span, element_of(step), 0), value, arguments[0]);
}

static Meaning *check_group_by(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_element_step(c, use, arguments[1] ? STEP_COMBINE : STEP_PARDO,
                                parameter_name(c, arguments[0], "element"));
  Expr *key = apply_to(c, arguments[0], element_of(step), use->name);
  if (arguments[1]) return finish_combine(c, step, key, element_of(step), arguments[1]);
  Expr *pair = expr_pair(step->span, key, element_of(step));
  use->input = add_result(c, step, pair->type);
  step->pardo.body = emit_block(step, pair);
  return use->input->kind == MEANING_ERROR ? use->input : check_group_by_key(c, use, NULL);
}

static Meaning *check_sort(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_element_step(c, use, STEP_SORT, parameter_name(c, arguments[0], "element"));
  step->sort.key = arguments[0] ? apply_to(c, arguments[0], element_of(step), "`by=`") : element_of(step);
  step->sort.reverse = arguments[1] ? argument_global(c, arguments[1], &type_bool, "`reverse=`")
                                    : expr_bool(step->span, false);
  return add_result(c, step, step->element->type);
}

static Meaning *check_limit(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_element_step(c, use, STEP_LIMIT, "element");
  step->limit = argument_global(c, arguments[0], &type_int, use->name);
  if (step->limit->kind == EXPR_INT && step->limit->integer < 0)
    error_at(c, step->limit->span, "Limit cannot be negative");
  return add_result(c, step, step->element->type);
}

static Meaning *check_view(Checker *c, Use *use, Argument **arguments) {
  ViewKind kind = (ViewKind)use->variant;
  if ((kind == VIEW_DICT || kind == VIEW_MULTIMAP) && !has_pairs(c, use, use->input->collection))
    return &meaning_error;
  Step *step = add_element_step(c, use, STEP_VIEW, "element");
  Type *type = step->element->type;
  if (kind == VIEW_SINGLETON && arguments[0]) {
    Expr *fallback = argument_value(c, arguments[0]);
    if (fallback->type->kind == TYPE_OPTIONAL) type = type_optional(type);
    step->view.argument = hoist(c, "fallback", convert(c, fallback, type, "`default=`"));
  }
  if (kind == VIEW_LIST) type = type_list(type);
  if (kind == VIEW_DICT) type = type_dict(type_field(type, 0), type_field(type, 1));
  if (kind == VIEW_MULTIMAP) type = type_dict(type_field(type, 0), type_list(type_field(type, 1)));
  step->view.kind = kind;
  step->view.variable = variable_new(VARIABLE_VIEW, "view", type);
  step->view.variable->view = step;
  return meaning_value(expr_variable(step->span, step->view.variable));
}

static Meaning *check_assertion(Checker *c, Use *use, Argument **arguments) {
  (void)arguments;
  Step *step = add_element_step(c, use, STEP_VIEW, "element");
  step->view.kind = VIEW_ASSERTION;
  step->view.argument = check_create_items(c, use, step->element->type);
  return &meaning_nothing;
}

const Primitive keyed_primitives[] = {
    {"GroupByKey", TAKES_COLLECTION, "()", check_group_by_key, 0},
    {"CoGroupByKey", TAKES_GROUP, "()", check_cogroup, 0},
    {"Join", TAKES_GROUP, "(how = null)", check_join, 0},
    {"CombineGlobally", TAKES_COLLECTION, "(combiner)", check_combine_globally, 0},
    {"CombinePerKey", TAKES_COLLECTION, "(combiner)", check_combine_per_key, 0},
    {"GroupBy", TAKES_COLLECTION, "(f, combiner = null)", check_group_by, 0},
    {"Sort", TAKES_COLLECTION, "(by = null, reverse = false)", check_sort, 0},
    {"Limit", TAKES_COLLECTION, "(n)", check_limit, 0},
    {"AsSingleton", TAKES_COLLECTION, "(default = null)", check_view, VIEW_SINGLETON},
    {"AsList", TAKES_COLLECTION, "()", check_view, VIEW_LIST},
    {"AsDict", TAKES_COLLECTION, "()", check_view, VIEW_DICT},
    {"AsMultiMap", TAKES_COLLECTION, "()", check_view, VIEW_MULTIMAP},
    {"PAssert.ContainsInAnyOrder", TAKES_COLLECTION, NULL, check_assertion, 0},
    {0},
};
