// Hands an element from one step to the next, and generates the simplest steps.
#include "codegen/gen.h"

StepCode *step_code(Gen *g, const Step *step) { return &g->steps[step->id]; }

const char *step_info(Gen *g, const Step *step) {
  StepCode *code = step_code(g, step);
  if (!code->info) {
    code->info = file_name(&g->file, format("step_%d", step->id + 1));
    file_add(&g->file, SECTION_DATA, "static const BeamStep %s = {%s, %s};", code->info,
             c_string(text_of(step->name)), site_of(step->span));
  }
  return code->info;
}

void declare_object(Gen *g, const Step *step, const char *type, const char *hint, const char *sink) {
  StepCode *code = step_code(g, step);
  code->object = file_name(&g->file, format("%s_%d", hint, step->id + 1));
  code->sink = sink ? format("&%s%s", code->object, sink) : NULL;
  file_add(&g->file, SECTION_DATA, "static %s%s;", type, code->object);
}

const char *state_member(Gen *g, const char *type, const char *hint) {
  const char *name = unique_name(&g->state_names, c_identifier(hint));
  file_add(&g->file, SECTION_STATE, "  %s %s;", type, name);
  return format("STATE->%s", name);
}

const char *element_hint(const Collection *collection) {
  const Step *step = collection->consumers.count ? collection->consumers.items[0] : NULL;
  if (step && step_is_hidden(step)) return element_hint(step_output(step));
  return step && step->element ? step->element->name : "element";
}

void blame_step(Gen *g, const Step *step, const char *element) {
  g->frame.blame = (Blame){.step = step, .element = element};
  if (!element) return;
  const Collection *input = step_input(step);
  g->frame.blame.type = input->type;
  if (input->is_pruned)
    g->frame.blame.demand = input->demand ? input->demand : NEW(Demand, .is_whole = false);
}

static bool is_choice_of_literals(const Expr *expr) {
  if (expr->kind != EXPR_CONDITIONAL) return expr->kind == EXPR_INT;
  return is_choice_of_literals(operand(expr, 1)) && is_choice_of_literals(operand(expr, 2));
}

static void gen_bad_index(Gen *g, const Step *step, const char *index) {
  LINE("beam_bad_partition(cx, %s, %d);", index, step->outputs.count);
  LINE("%s", gen_failure(g, &step->span));
}

// The index picks a writer from a table, so there is one copy of the code and no branch to mispredict.
static void gen_routing(Gen *g, const Step *step, const char *element) {
  g->frame.avoids_branches = is_choice_of_literals(step->index);
  const char *index = gen_stored(g, step->index, "index");
  g->frame.avoids_branches = false;
  OPEN("if (%s < 0 || %s >= %d)", index, index, step->outputs.count);
  gen_bad_index(g, step, index);
  CLOSE();
  gen_count(g, step_output(step), index);
  gen_routed_write(g, step, index, element);
}

static void gen_partition(Gen *g, const Step *step, const char *element) {
  if (routes_to_like_writers(step)) {
    gen_routing(g, step, element);
    return;
  }
  const char *index = gen_stored(g, step->index, "index");
  OPEN("switch (%s)", index);
  for (int i = 0; i < step->outputs.count; i++) {
    OPEN("case %d:", i);
    gen_emit(g, step->outputs.items[i], element);
    LINE("break;");
    CLOSE();
  }
  OPEN("default:");
  gen_bad_index(g, step, index);
  CLOSE();
  CLOSE();
}

static void gen_step(Gen *g, const Step *step, int side, const char *element) {
  Blame outer = g->frame.blame;
  blame_step(g, step, element);
  out_locate(g->frame.out, step->span);
  if (step->element) step->element->c = element;
  if (step->kind != STEP_TRY && step->kind != STEP_HOLD) out_comment(g->frame.out, step->name);
  switch (step->kind) {
  case STEP_CREATE:
  case STEP_SEQUENCE:
  case STEP_READ: break; // they take no elements
  case STEP_PARDO: gen_process(g, step, element); break;
  case STEP_PARTITION: gen_partition(g, step, element); break;
  case STEP_FLATTEN: gen_emit(g, step_output(step), element); break;
  case STEP_TIMESTAMPS: gen_timestamps(g, step, element); break;
  case STEP_WINDOW: gen_window(g, step, element); break;
  case STEP_TRY: gen_try(g, step, element); break;
  case STEP_HOLD: gen_hold(g, step, element); break;
  case STEP_WRITE: gen_write(g, step, element); break;
  case STEP_GROUP:
  case STEP_COMBINE:
  case STEP_SORT:
  case STEP_LIMIT:
  case STEP_SPOOL:
  case STEP_TIMELINE:
  case STEP_VIEW: gen_barrier_input(g, step, side, element); break;
  }
  g->frame.blame = outer;
}

void gen_step_function(Gen *g, const Step *step) {
  Frame outer = begin_function(g);
  gen_step(g, step, 0, out_parameter(g->frame.out, c_type(g, step->element->type), step->element->name));
  LINE("return true;");
  StepCode *code = step_code(g, step);
  code->allocates = g->frame.allocates;
  code->function = file_name(&g->file, format("run_step_%d", step->id + 1));
  out_finish(g->frame.out, NULL,
             step->placement == PLACED_APART ? "static BEAM_APART bool" : "static inline bool",
             code->function);
  g->frame = outer;
}

// Which of a step's inputs a collection is, given that it may be more than one of them.
static int side_of(const Collection *collection, int consumer) {
  const Step *step = collection->consumers.items[consumer];
  int earlier = 0;
  for (int i = consumer - 1; i >= 0 && collection->consumers.items[i] == step; i--) earlier++;
  int side = 0;
  while (step->inputs.items[side] != collection || earlier--) side++;
  return side;
}

static void gen_consumers(Gen *g, const Collection *collection, const char *element) {
  for (int i = 0; i < collection->consumers.count; i++) {
    const Step *step = collection->consumers.items[i];
    const StepCode *code = step_code(g, step);
    g->frame.allocates |= code->allocates;
    if (code->function)
      LINE("if (!%s(cx, %s)) return false;", code->function, element);
    else
      gen_step(g, step, step->kind == STEP_GROUP ? side_of(collection, i) : 0, element);
  }
}

// Later steps must not fill a dofn's own arena, and a held element must not point into it.
void gen_emit(Gen *g, const Collection *collection, const char *element) {
  gen_count(g, collection, NULL);
  Blame blame = g->frame.blame;
  if (!blame.arena) {
    gen_consumers(g, collection, element);
    return;
  }
  LINE("beam_swap_arena(cx, &%s);", blame.arena);
  const char *mark =
      blame.step->handler ? NULL : out_declare(g->frame.out, "BeamMark", "mark", "cx->arena.top");
  if (!mark) element = gen_owned(g, "&cx->arena", collection->type, element);
  g->frame.blame.arena = NULL;
  gen_consumers(g, collection, element);
  g->frame.blame = blame;
  if (mark) LINE("beam_arena_release(&cx->arena, %s);", mark);
  LINE("beam_swap_arena(cx, &%s);", blame.arena);
}

// Strings are copied in line, unless there are many.
static void gen_own(Gen *g, const char *arena, Type *type, const char *place) {
  if (type->kind == TYPE_STRING) {
    LINE("%s = beam_arena_copy(%s, %s);", place, arena, place);
  } else if (type_has_fields(type) && type->fields.count <= MOST_INLINE_CELLS && !type->has_containers) {
    for (int i = 0; i < type->fields.count; i++)
      gen_own(g, arena, type_field(type, i), c_field(g, type, place, i));
  } else if (type->has_pointers) {
    LINE("beam_own(%s, %s, &%s);", arena, describe(g, type), place);
  }
}

const char *gen_owned(Gen *g, const char *arena, Type *type, const char *value) {
  if (!type->has_pointers) return value;
  const char *copy = out_declare(g->frame.out, c_type(g, type), "copy", value);
  gen_own(g, arena, type, copy);
  g->frame.allocates = true;
  return copy;
}
