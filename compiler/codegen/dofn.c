// ParDo, and a dofn's lifecycle.
//
// A dofn whose fields point to things runs in an arena of its own, with a copy of each element, so that
// whatever it stores stays valid. The arena is compacted from the fields each time it has grown enough.
#include "codegen/gen.h"

static const Lifecycle *lifecycle_of(const Step *step) {
  return step->kind == STEP_PARDO ? step->pardo.lifecycle : NULL;
}

static Variables roots_of(const Lifecycle *life) {
  Variables roots = {0};
  vec_each (field, life->fields)
    if (field->type->has_pointers) vec_push(&roots, field);
  vec_each (field, life->state)
    if (field->type->has_pointers) vec_push(&roots, field);
  return roots;
}

void declare_dofn(Gen *g, const Step *step) {
  const Lifecycle *life = lifecycle_of(step);
  if (!life) return;
  vec_each (field, life->fields) field->c = state_member(g, c_type(g, field->type), field->name);
  vec_each (field, life->state) field->c = state_member(g, c_type(g, field->type), field->name);
  if (roots_of(life).count == 0) return;
  step_code(g, step)->arena = state_member(g, "BeamArena", "arena");
  step_code(g, step)->heap = state_member(g, "BeamHeap", "heap");
}

static void enter_arena(Gen *g, const Step *step) {
  const StepCode *code = step_code(g, step);
  if (!code->arena) return;
  LINE("if (beam_heap_is_due(&%s, &%s))", code->arena, code->heap);
  const Lifecycle *life = step->pardo.lifecycle;
  const char *compact = life->is_stateful
                            ? format("beam_state_compact(%s, ", shuffle_of(g, step_input(step)->producer))
                            : "beam_heap_compact(";
  LINE("  %s&%s, &%s, %s);", compact, code->arena, code->heap, c_roots(g, roots_of(life)));
  LINE("beam_swap_arena(cx, &%s);", code->arena);
  g->frame.blame.arena = code->arena;
}

static void leave_arena(Gen *g) {
  if (g->frame.blame.arena) LINE("beam_swap_arena(cx, &%s);", g->frame.blame.arena);
  g->frame.blame.arena = NULL;
}

void gen_process(Gen *g, const Step *step, const char *element) {
  enter_arena(g, step);
  if (g->frame.blame.arena) step->element->c = gen_owned(g, "&cx->arena", step->element->type, element);
  gen_block(g, step->pardo.body);
  leave_arena(g);
}

void gen_on_timer(Gen *g, const Step *step, const char *key) {
  Variable *variable = step->pardo.lifecycle->key;
  Blame outer = g->frame.blame;
  g->frame.blame = (Blame){.step = step, .element = key, .type = variable->type};
  enter_arena(g, step);
  variable->c = g->frame.blame.arena ? gen_owned(g, "&cx->arena", variable->type, key) : key;
  gen_block(g, step->pardo.lifecycle->on_timer);
  leave_arena(g);
  g->frame.blame = outer;
}

static void gen_phase(Gen *g, const Step *step, Phase phase) {
  const Lifecycle *life = step->pardo.lifecycle;
  const char *arena = step_code(g, step)->arena;
  Block methods[] = {life->setup, life->start_bundle, life->finish_bundle, life->teardown};
  if (methods[phase].count || (phase == PHASE_SETUP && life->fields.count)) {
    blame_step(g, step, NULL);
    out_comment(g->frame.out, step->name);
    enter_arena(g, step);
    vec_each (field, life->fields)
      if (phase == PHASE_SETUP) LINE("%s = %s;", field->c, bare(gen_named(g, field->value, field->name)));
    gen_block(g, methods[phase]);
    leave_arena(g);
  }
  if (phase == PHASE_TEARDOWN && arena) LINE("beam_arena_free(&%s);", arena);
}

void gen_lifecycle(Gen *g, const Stage *stage, Phase phase) {
  vec_each (step, stage->steps)
    if (lifecycle_of(step)) gen_phase(g, step, phase);
}
