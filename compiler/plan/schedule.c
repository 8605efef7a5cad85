// Puts stages in an order in which each has its input and its views.
//
// A stage waits whole for the views that it uses. Only when a view depends on that same stage is the stage
// cut: the steps that need the view then read their input back from a spool.
#include "plan/passes.h"

#include "support/map.h"

#include <stdlib.h>

typedef struct {
  bool has_run;     // the stage that it starts
  bool has_all;     // of its input
  bool is_finished; // a view or a handler
  int visited_by;
} Progress;

typedef struct {
  Plan *plan;
  Progress *progress; // by step id
  int visit;
} Scheduler;

static bool starts_stage(const Step *step) {
  return step_is_source(step) || (step_is_barrier(step) && step->kind != STEP_VIEW);
}

static int by_id(const void *a, const void *b) { return (*(Step *const *)a)->id - (*(Step *const *)b)->id; }

static void visit(Scheduler *s, Steps *steps, Step *step) {
  if (s->progress[step->id].visited_by == s->visit) return;
  s->progress[step->id].visited_by = s->visit;
  vec_push(steps, step);
}

static Steps stage_steps(Scheduler *s, Step *source) {
  Steps steps = {0};
  s->visit++;
  if (source->kind == STEP_READ && source->handler) visit(s, &steps, source->handler);
  for (int i = -1; i < steps.count; i++) {
    const Step *step = i < 0 ? source : steps.items[i];
    if (i >= 0 && step_is_barrier(step)) continue;
    vec_each (output, step->outputs)
      vec_each (consumer, output->consumers) visit(s, &steps, consumer);
  }
  if (steps.count) qsort(steps.items, (size_t)steps.count, sizeof(Step *), by_id);
  return steps;
}

static bool lacks_view(const Scheduler *s, const Step *step) {
  vec_each (view, step->needs.views)
    if (!s->progress[view->id].is_finished) return true;
  return false;
}

static bool is_exhausted(const Scheduler *s, const Step *step) {
  return starts_stage(step) ? s->progress[step->id].has_run : s->progress[step->id].has_all;
}

static bool has_all_input(const Scheduler *s, const Step *step) {
  if (step->kind == STEP_TRY && step->try.reader) return is_exhausted(s, step->try.reader);
  vec_each (input, step->inputs)
    if (!is_exhausted(s, input->producer)) return false;
  return true;
}

static bool try_to_run(Scheduler *s, Step *source) {
  Stage *stage = NEW(Stage, source, stage_steps(s, source));
  vec_each (step, stage->steps)
    if (lacks_view(s, step)) return false;
  s->progress[source->id].has_run = true;
  vec_each (step, stage->steps) {
    Progress *progress = &s->progress[step->id];
    progress->has_all = has_all_input(s, step);
    progress->is_finished = progress->has_all && (step->kind == STEP_VIEW || step->kind == STEP_TRY);
    if (progress->is_finished) vec_push(&stage->finished, step);
  }
  vec_push(&s->plan->stages, stage);
  return true;
}

static bool is_ready(const Scheduler *s, const Step *step) {
  return starts_stage(step) && !s->progress[step->id].has_run && has_all_input(s, step);
}

// The earliest view that is still to be made needs no other, so a stage upstream of it can always be cut.
static Step *choose_stage_to_cut(const Scheduler *s) {
  Step *step = NULL;
  vec_each (view, s->plan->program->steps)
    if (!step && view->kind == STEP_VIEW && view->view.variable && !s->progress[view->id].is_finished)
      step = view;
  while (step && !is_ready(s, step)) {
    const Step *later = step;
    if (step->kind == STEP_TRY && step->try.reader) step = step->try.reader;
    vec_each (input, later->inputs)
      if (!is_exhausted(s, input->producer)) step = input->producer;
  }
  return step;
}

static void remove_consumer(Collection *collection, const Step *step) {
  Steps kept = {0};
  vec_each (consumer, collection->consumers)
    if (consumer != step) vec_push(&kept, consumer);
  collection->consumers = kept;
}

// `spools` holds the new ones at the ids of the steps that they come before.
static void add_spool(Step *step, Step **spools, Map *by_input) {
  Collection *input = step_input(step);
  Step *spool = map_get(by_input, format("%p", (void *)input));
  if (!spool) {
    spool = spools[step->id] = NEW(Step, STEP_SPOOL, step->id, step->name, "Spool", step->span);
    spool->element = variable_new(VARIABLE_BORROWED, step->element->name, input->type);
    step_add_input(spool, input);
    step_add_output(spool, input->type);
    map_put(by_input, format("%p", (void *)input), spool);
  }
  remove_consumer(input, step);
  step->inputs.count = 0;
  step_add_input(step, step_output(spool));
}

static void insert_spools(Scheduler *s, Step *const *spools) {
  Program *program = s->plan->program;
  Steps steps = {0};
  Progress *progress = allocate(sizeof(Progress) * 2 * (size_t)program->steps.count);
  vec_each (step, program->steps) {
    if (spools[step->id]) vec_push(&steps, spools[step->id]);
    progress[steps.count] = s->progress[step->id];
    vec_push(&steps, step);
  }
  program->steps = steps;
  s->progress = progress;
  renumber_steps(program);
}

static void cut_stage(Scheduler *s, Step *source) {
  int count = s->plan->program->steps.count;
  Step **spools = allocate(sizeof(Step *) * (size_t)count);
  bool *must_wait = allocate((size_t)count), *is_reached = allocate((size_t)count);
  Steps steps = stage_steps(s, source);
  vec_each (step, steps) {
    const Step *outermost = step;
    while (outermost->handler) outermost = outermost->handler;
    must_wait[outermost->id] |= lacks_view(s, step);
  }
  Map by_input = {0};
  is_reached[source->id] = true;
  vec_each (step, steps) {
    bool is_fed = step->inputs.count == 0;
    vec_each (input, step->inputs) is_fed |= is_reached[input->producer->id];
    if (is_fed && must_wait[step->id])
      add_spool(step, spools, &by_input);
    else
      is_reached[step->id] = is_fed && !step_is_barrier(step);
  }
  insert_spools(s, spools);
}

void schedule_stages(Plan *plan) {
  Scheduler s = {plan, allocate(sizeof(Progress) * (size_t)plan->program->steps.count)};
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    vec_each (step, plan->program->steps) has_moved |= is_ready(&s, step) && try_to_run(&s, step);
    Step *source = has_moved ? NULL : choose_stage_to_cut(&s);
    if (source) cut_stage(&s, source);
    has_moved |= source && try_to_run(&s, source);
  }
}
