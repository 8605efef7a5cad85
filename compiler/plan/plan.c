// Runs the planning passes. The two smallest, which prune and place steps, are here.
#include "plan/passes.h"

// A C compiler's time grows faster than a function's size, so large stages are cut into functions.
enum { MOST_STEPS_INLINE = 40 };

void renumber_steps(Program *program) {
  for (int i = 0; i < program->steps.count; i++) program->steps.items[i]->id = i;
}

static bool has_effect(const Step *step) {
  if (step->kind == STEP_VIEW) return step->view.kind == VIEW_ASSERTION;
  return step->kind == STEP_WRITE || (step->kind == STEP_PARDO && step->outputs.count == 0);
}

static void revive(Step *step, bool *is_live, Steps *unvisited) {
  if (!step || is_live[step->id]) return;
  is_live[step->id] = true;
  vec_push(unvisited, step);
}

static bool *find_live_steps(const Program *program) {
  bool *is_live = allocate((size_t)program->steps.count);
  Steps unvisited = {0};
  vec_each (step, program->steps)
    if (has_effect(step)) revive(step, is_live, &unvisited);
  while (unvisited.count) {
    const Step *step = unvisited.items[--unvisited.count];
    vec_each (input, step->inputs) revive(input->producer, is_live, &unvisited);
    vec_each (view, step->needs.views) revive(view, is_live, &unvisited);
    revive(step->handler, is_live, &unvisited);
    // A handler's failures depend on all that it covers, used or not.
    for (int i = step->id + 1; step->kind == STEP_TRY && i < program->steps.count; i++) {
      Step *later = program->steps.items[i];
      if (!later->handler || later->handler->id < step->id) break;
      if (later->kind != STEP_HOLD) revive(later, is_live, &unvisited);
    }
  }
  return is_live;
}

static Steps keep_live(Steps steps, const bool *is_live) {
  Steps kept = {0};
  vec_each (step, steps)
    if (is_live[step->id]) vec_push(&kept, step);
  return kept;
}

void remove_dead_steps(Program *program) {
  const bool *is_live = find_live_steps(program);
  program->steps = keep_live(program->steps, is_live);
  vec_each (step, program->steps) {
    vec_each (output, step->outputs) output->consumers = keep_live(output->consumers, is_live);
    if (step->kind == STEP_TRY) step->try.holds = keep_live(step->try.holds, is_live);
  }
  renumber_steps(program);
}

typedef struct {
  Walker walker;
  const Collection *output;
  int count;
} EmitCounter;

static bool count_emit(Walker *walker, Stmt *stmt) {
  EmitCounter *counter = (EmitCounter *)walker;
  counter->count += stmt->kind == STMT_EMIT && stmt->output == counter->output;
  return true;
}

// How many places in the generated code give an element to the step.
static int count_feeds(const Step *step) {
  if (step->kind == STEP_GROUP) return 1; // each input has code of its own
  int count = 0;
  vec_each (input, step->inputs) {
    EmitCounter counter = {{.on_stmt = count_emit}, input, 0};
    if (input->producer->kind == STEP_PARDO) walk_step(&counter.walker, input->producer);
    count += counter.count ? counter.count : 1;
  }
  return count;
}

// Returns the number of steps in the step's own code.
static int place_consumers(const Step *step, const int *weights) {
  int weight = 1;
  vec_each (output, step->outputs)
    vec_each (consumer, output->consumers)
      weight += consumer->placement == PLACED_INLINE ? weights[consumer->id] : 0;
  if (weight <= MOST_STEPS_INLINE) return weight;
  vec_each (output, step->outputs)
    vec_each (consumer, output->consumers)
      if (consumer->kind != STEP_GROUP && weights[consumer->id] > 1) consumer->placement = PLACED_APART;
  return 1;
}

void place_steps(Program *program) {
  int *weights = allocate(sizeof(int) * (size_t)program->steps.count);
  for (int i = program->steps.count - 1; i >= 0; i--) {
    Step *step = program->steps.items[i];
    int weight = place_consumers(step, weights);
    weights[i] = step_is_barrier(step) ? 2 : weight + (step->kind != STEP_WRITE);
    if (count_feeds(step) > 1) step->placement = PLACED_SHARED;
  }
}

Plan *plan_program(Program *program) {
  Plan *plan = NEW(Plan, .program = program);
  remove_dead_steps(program);
  split_distinct_counts(program);
  schedule_stages(plan);
  place_steps(program);
  find_demands(program);
  mark_sharing(program);
  vec_each (stage, plan->stages) foresee_lookups(stage);
  return plan;
}
