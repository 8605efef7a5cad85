// Rewrites steps in the global window. In other windows, triggers could tell the difference.
#include "plan/rewrite.h"

#include "plan/passes.h"

static bool only_counts_distinct(const Step *step) {
  return step->kind == STEP_COMBINE && !step_windows(step) && step->combine.combiners.count == 1 &&
         step->combine.combiners.items[0]->kind == COMBINER_COUNT_DISTINCT;
}

// Puts `before` between a step and its input.
static void feed_through(Step *step, Step *before, Type *type) {
  Collection *input = step_input(step);
  vec_push(&before->inputs, input);
  for (int i = 0; i < input->consumers.count; i++)
    if (input->consumers.items[i] == step) input->consumers.items[i] = before;
  step->inputs.count = 0;
  step_add_input(step, step_add_output(before, type));
  step->element = variable_new(VARIABLE_BORROWED, "element", type);
}

// A combine with no combiners, which takes over the step's code and gives each value of `key` once.
static Step *distinct_before(Step *step, Expr *key) {
  Step *distinct = NEW(Step, STEP_COMBINE, step->id, step->name, step->transform, step->span,
                       .element = step->element, .needs = step->needs);
  feed_through(step, distinct, key->type);
  distinct->combine.prepare = step->combine.prepare;
  step->combine.prepare = (Block){0};
  distinct->combine.key = key;
  distinct->combine.key_result = variable_new(VARIABLE_BORROWED, "key", key->type);
  vec_push(&distinct->combine.finish,
           NEW(Stmt, STMT_EMIT, step->span, expr_variable(step->span, distinct->combine.key_result),
               .output = step_output(distinct)));
  return distinct;
}

// Null values get as far as the count, which skips them, so that a key with no others still has a result.
static Step *split_distinct_count(Step *step) {
  Combiner *count = step->combine.combiners.items[0];
  Expr *key = step->combine.key;
  Step *distinct = distinct_before(step, key ? expr_pair(step->span, key, count->input) : count->input);
  Expr *element = expr_variable(step->span, step->element);
  if (key) step->combine.key = expr_field(step->span, element, 0);
  count->kind = COMBINER_COUNT;
  count->input = key ? expr_field(step->span, element, 1) : element;
  if (count->input->type->kind != TYPE_OPTIONAL) count->input = NULL;
  return distinct;
}

void split_distinct_counts(Program *program) {
  Steps steps = {0};
  vec_each (step, program->steps) {
    if (only_counts_distinct(step)) vec_push(&steps, split_distinct_count(step));
    vec_push(&steps, step);
  }
  program->steps = steps;
  renumber_steps(program);
}

Expr *sort_limit(const Step *sort) {
  Steps consumers = step_output(sort)->consumers;
  bool is_limited = consumers.count == 1 && consumers.items[0]->kind == STEP_LIMIT && !step_windows(sort);
  return is_limited ? consumers.items[0]->limit : NULL;
}
