// Joining steps together.
#include "ir/graph.h"

bool combiner_skips_nulls(const Combiner *combiner) {
  if (!combiner->input || combiner->kind == COMBINER_TO_LIST || combiner->kind == COMBINER_TOP ||
      combiner->kind == COMBINER_CUSTOM)
    return false;
  return combiner->input->type->kind == TYPE_OPTIONAL ||
         (combiner->rank && combiner->rank->type->kind == TYPE_OPTIONAL);
}

void step_add_input(Step *step, Collection *input) {
  vec_push(&step->inputs, input);
  vec_push(&input->consumers, step);
}

static Origin output_origin(const Step *step) {
  if (step_is_source(step) || (step_is_barrier(step) && step->kind != STEP_SPOOL && step->kind != STEP_LIMIT))
    return step->kind == STEP_READ ? ORIGIN_FILE : ORIGIN_NONE;
  vec_each (input, step->inputs)
    if (input->origin != step_input(step)->origin) return ORIGIN_MIXED;
  return step->inputs.count ? step_input(step)->origin : ORIGIN_FILE; // a reader's handler has no input
}

static bool accumulates_panes(const Step *windows) {
  if (!windows || windows->window.discards) return false;
  return windows->window.trigger || windows->window.lateness->kind != EXPR_INT ||
         windows->window.lateness->integer > 0;
}

static Timing output_timing(const Step *step) {
  Timing timing = step->inputs.count ? step_input(step)->timing : (Timing){0};
  vec_each (input, step->inputs) {
    timing.has_time &= input->timing.has_time;
    timing.is_grouped &= input->timing.is_grouped;
    timing.repeats |= input->timing.repeats;
  }
  timing.is_grouped |= step_groups(step);
  timing.repeats |= step_groups(step) && accumulates_panes(timing.windows);
  return timing;
}

Collection *step_add_output(Step *step, Type *type) {
  Collection *output = NEW(Collection, .type = type, .producer = step, .position = step->outputs.count,
                           .origin = output_origin(step), .timing = output_timing(step));
  vec_push(&step->outputs, output);
  return output;
}

Expr *setting_find(Settings settings, const char *name) {
  vec_each (setting, settings)
    if (same(setting.name, name)) return setting.value;
  return NULL;
}

static void walk_pardo(Walker *walker, Step *step) {
  walk_block(walker, step->pardo.body);
  const Lifecycle *life = step->pardo.lifecycle;
  if (!life) return;
  vec_each (field, life->fields) walk_expr(walker, field->value);
  walk_block(walker, life->on_timer);
  walk_block(walker, life->setup);
  walk_block(walker, life->start_bundle);
  walk_block(walker, life->finish_bundle);
  walk_block(walker, life->teardown);
}

static void walk_combine(Walker *walker, Step *step) {
  walk_block(walker, step->combine.prepare);
  walk_expr(walker, step->combine.key);
  vec_each (combiner, step->combine.combiners) {
    Expr *parts[] = {combiner->input, combiner->rank, combiner->add, combiner->merge, combiner->extract};
    for (int i = 0; i < COUNT_OF(parts); i++) walk_expr(walker, parts[i]);
  }
  walk_block(walker, step->combine.finish);
}

void walk_step(Walker *walker, Step *step) {
  if (step->kind == STEP_PARDO) walk_pardo(walker, step);
  if (step->kind == STEP_COMBINE) walk_combine(walker, step);
  if (step->kind == STEP_PARTITION) walk_expr(walker, step->index);
  if (step->kind == STEP_TIMESTAMPS) walk_expr(walker, step->clock.time);
  if (step->kind == STEP_SORT) walk_expr(walker, step->sort.key);
  if (step->kind == STEP_WRITE) {
    walk_expr(walker, step->write.by);
    walk_expr(walker, step->write.value);
  }
}
