// Turns CountDistinct into a Distinct and a Count, which run in parallel and can spill, as a set cannot.
// Windowed steps are left alone, since their triggers would tell the difference.
#include "plan/passes.h"

typedef Vec(Combiner *) Combiners;

// The step that is being replaced, and the program's steps so far.
typedef struct {
  const Step *original;
  Steps *steps;
} Rewrite;

static bool counts_distinct(const Combiner *combiner) { return combiner->kind == COMBINER_COUNT_DISTINCT; }

// A user's combiner has to stay with the elements, since it shows one if it fails.
static bool can_rewrite(const Step *step) {
  if (step->kind != STEP_COMBINE || step_windows(step)) return false;
  bool has_set = false, runs_user_code = false;
  vec_each (combiner, step->combine.combiners) {
    has_set |= counts_distinct(combiner);
    runs_user_code |= combiner->accumulator != NULL;
  }
  return has_set && !runs_user_code;
}

static Variable *borrowed(const char *name, Type *type) {
  return variable_new(VARIABLE_BORROWED, name, type);
}

static Step *add_step(Rewrite r, StepKind kind) {
  const Step *original = r.original;
  Step *step = NEW(Step, kind, original->id, original->name, original->transform, original->span,
                   original->label, original->composite, original->use);
  vec_push(r.steps, step);
  return step;
}

static Step *add_consumer(Rewrite r, StepKind kind, Collection *input) {
  Step *step = add_step(r, kind);
  step_add_input(step, input);
  step->element = borrowed("row", input->type);
  return step;
}

static Expr *part_of(const Step *step, int index) {
  return expr_field(step->span, expr_variable(step->span, step->element), index);
}

static Expr *tuple_of(Span span, Exprs parts) {
  Fields fields = {0};
  vec_each (part, parts) vec_push(&fields, (Field){.type = part->type});
  return NEW(Expr, EXPR_STRUCT, type_tuple(fields), span, parts);
}

static Collection *emit(Step *step, Block *block, Expr *value) {
  vec_push(block, NEW(Stmt, STMT_EMIT, step->span, value, .output = step_add_output(step, value->type)));
  return step_output(step);
}

// Takes the original's place, and evaluates its key and its combiners' inputs and ranks, in that order.
static Collection *add_rows(Rewrite r) {
  const Step *original = r.original;
  Step *step = add_step(r, STEP_PARDO);
  Collection *input = step_input(original);
  vec_push(&step->inputs, input);
  for (int i = 0; i < input->consumers.count; i++)
    if (input->consumers.items[i] == original) input->consumers.items[i] = step;
  step->element = original->element;
  step->needs = original->needs;
  step->pardo.body = original->combine.prepare;
  Exprs parts = {0};
  vec_push(&parts, original->combine.key ? original->combine.key : expr_bool(step->span, true));
  vec_each (combiner, original->combine.combiners) {
    if (combiner->input) vec_push(&parts, combiner->input);
    if (combiner->rank) vec_push(&parts, combiner->rank);
  }
  return emit(step, &step->pardo.body, tuple_of(step->span, parts));
}

static Expr *key_by(Step *step, Expr *key) {
  step->combine.key = key;
  return expr_variable(step->span, step->combine.key_result = borrowed("key", key->type));
}

// A combine that gives the key with a tuple of results. A global one has `true` for a key.
static Collection *finish_branch(Rewrite r, Step *step) {
  Expr *key = r.original->combine.key ? key_by(step, part_of(step, 0)) : expr_bool(step->span, true);
  Exprs results = {0};
  vec_each (combiner, step->combine.combiners)
    vec_push(&results,
             expr_variable(step->span, combiner->result = borrowed("result", combiner->result->type)));
  return emit(step, &step->combine.finish, expr_pair(step->span, key, tuple_of(step->span, results)));
}

// Nulls get as far as the count, which skips them, so that a key with nothing else still has a result.
static Collection *add_count_branch(Rewrite r, Collection *rows, const Combiner *combiner, int column) {
  Step *distinct = add_consumer(r, STEP_COMBINE, rows);
  Expr *value = part_of(distinct, column);
  bool has_key = r.original->combine.key;
  Expr *pair = key_by(distinct, has_key ? expr_pair(value->span, part_of(distinct, 0), value) : value);
  Step *count = add_consumer(r, STEP_COMBINE, emit(distinct, &distinct->combine.finish, pair));
  Expr *counted = has_key ? part_of(count, 1) : expr_variable(count->span, count->element);
  vec_push(&count->combine.combiners,
           NEW(Combiner, COMBINER_COUNT, combiner->span, value->type->kind == TYPE_OPTIONAL ? counted : NULL,
               .result = combiner->result));
  return finish_branch(r, count);
}

// Where the results are computed, and which of the original combiners they are for.
typedef struct {
  Collection *results;
  Combiners combiners;
} Branch;
typedef Vec(Branch) Branches;

// One for each CountDistinct, and one for all the other combiners.
static Branches add_branches(Rewrite r, Collection *rows) {
  Branches branches = {0};
  Combiners others = {0};
  Step *rest = NULL;
  int column = 1;
  vec_each (combiner, r.original->combine.combiners) {
    if (counts_distinct(combiner)) {
      Branch branch = {add_count_branch(r, rows, combiner, column++)};
      vec_push(&branch.combiners, combiner);
      vec_push(&branches, branch);
      continue;
    }
    if (!rest) rest = add_consumer(r, STEP_COMBINE, rows);
    Combiner *copy = duplicate(combiner, sizeof *combiner);
    if (copy->input) copy->input = part_of(rest, column++);
    if (copy->rank) copy->rank = part_of(rest, column++);
    vec_push(&rest->combine.combiners, copy);
    vec_push(&others, combiner);
  }
  if (rest) vec_push(&branches, ((Branch){finish_branch(r, rest), others}));
  return branches;
}

static Collection *add_cogroup(Rewrite r, Branches branches) {
  Step *step = add_step(r, STEP_GROUP);
  step->is_cogroup = true;
  Fields lists = {0};
  vec_each (branch, branches) {
    step_add_input(step, branch.results);
    vec_push(&lists, (Field){.type = type_list(type_field(branch.results->type, 1))});
  }
  return step_add_output(step, type_pair(type_field(step_input(step)->type, 0), type_tuple(lists)));
}

// Every branch has exactly one tuple of results for each key.
static Expr *results_of(const Step *step, Branches branches, int index) {
  if (branches.count == 1) return part_of(step, 1);
  Expr *list = expr_field(step->span, part_of(step, 1), index);
  return EXPR(EXPR_INDEX, list->type->item, step->span, list, expr_int(step->span, 0));
}

static void bind(Block *block, Variable *variable, Expr *value) {
  if (variable) vec_push(block, NEW(Stmt, STMT_LET, value->span, value, .variable = variable));
}

// Gives the original's names their values, and takes over its output.
static void add_finish(Rewrite r, Branches branches) {
  Collection *input = branches.count == 1 ? branches.items[0].results : add_cogroup(r, branches);
  Step *step = add_consumer(r, STEP_PARDO, input);
  Block *body = &step->pardo.body;
  bind(body, r.original->combine.key_result, part_of(step, 0));
  for (int i = 0; i < branches.count; i++)
    for (int j = 0; j < branches.items[i].combiners.count; j++)
      bind(body, branches.items[i].combiners.items[j]->result,
           expr_field(step->span, results_of(step, branches, i), j));
  vec_each (stmt, r.original->combine.finish) vec_push(body, stmt);
  step->outputs = r.original->outputs;
  step_output(step)->producer = step;
}

void split_distinct_counts(Program *program) {
  Steps steps = {0};
  vec_each (step, program->steps) {
    Rewrite r = {step, &steps};
    if (can_rewrite(step))
      add_finish(r, add_branches(r, add_rows(r)));
    else
      vec_push(&steps, step);
  }
  program->steps = steps;
  renumber_steps(program);
}
