// The counting behind `--stats`. Only a collection whose size may differ from its input's is counted.
#include "codegen/gen.h"

enum { LONGEST_COPIED_LOOP = 200 }; // in lines

static bool gives_one_for_one(const Step *step) {
  if (step->handler) return false;
  if (step->kind == STEP_PARDO)
    return !step->pardo.lifecycle && step->pardo.body.count == 1 &&
           step->pardo.body.items[0]->kind == STMT_EMIT;
  if (step->kind == STEP_WINDOW) return step->window.kind != BEAM_SLIDING_WINDOWS;
  return step->kind == STEP_WRITE || step->kind == STEP_TIMESTAMPS || step->kind == STEP_TIMELINE ||
         step->kind == STEP_SPOOL;
}

static int number_of(Gen *g, const Collection *collection) {
  return step_code(g, collection->producer)->first_count + collection->position;
}

static const char *c_numbers(Gen *g, Collections collections) {
  Builder numbers = {0};
  vec_each (collection, collections) builder_format(&numbers, "%d, ", number_of(g, collection));
  return format("(const int[]){%s-1}", builder_string(&numbers));
}

static void add_row(Gen *g, Builder *rows, const char *name, Collections inputs, Collections outputs) {
  builder_format(rows, "    {%s, %s, %s},\n", c_string(text_of(name)), c_numbers(g, inputs),
                 c_numbers(g, outputs));
}

// Steps that the user wrote as one show as one.
static void add_rows(Gen *g, Builder *rows) {
  Steps steps = g->plan->program->steps;
  for (int i = 0; i < steps.count; i++) {
    const Step *first = steps.items[i], *last = first;
    if (step_is_hidden(first)) continue;
    while (i + 1 < steps.count && step_continues(steps.items[i + 1])) last = steps.items[++i];
    add_row(g, rows, first->name, first->inputs, last->outputs);
  }
  vec_each (step, steps)
    if (step->kind == STEP_TRY)
      add_row(g, rows, format("%s: failures", step->name), (Collections){0},
              (Collections){&step->outputs.items[1], 1, 1});
}

void init_stats(Gen *g) {
  int count = 0;
  vec_each (step, g->plan->program->steps) {
    step_code(g, step)->first_count = gives_one_for_one(step) ? number_of(g, step_input(step)) : count;
    count += gives_one_for_one(step) ? 0 : step->outputs.count;
  }
  Builder rows = {0};
  add_rows(g, &rows);
  const char *name = file_name(&g->file, "the_stats");
  file_add(&g->file, SECTION_DATA, "static const BeamStatsRow %s[] = {\n%s    {0}};", name,
           builder_string(&rows));
  LINE("beam_stats_init(%s, %d);", name, count);
}

void gen_count(Gen *g, const Collection *collection, const char *offset) {
  if (gives_one_for_one(collection->producer)) return;
  Frame *frame = &g->frame;
  if (!frame->counts) {
    frame->counts = out_name(frame->out, "counts");
    frame->first_line->text =
        format("int64_t *const %s = cx->counts; // NULL without --stats", frame->counts);
  }
  LINE("beam_count(%s, %d%s%s);", frame->counts, number_of(g, collection), offset ? " + " : "",
       offset ? offset : "");
}

bool is_slowed_by_counting(Gen *g, const Step *source) {
  return source->kind == STEP_SEQUENCE && g->frame.counts && !g->file.maps_lines &&
         g->frame.out->lines.count <= LONGEST_COPIED_LOOP;
}

void finish_with_and_without_counts(Gen *g, const char *comment, const char *name) {
  const char *body = file_name(&g->file, format("%s_body", name));
  g->frame.first_line->text = NULL;
  vec_push(&g->frame.out->parameters, format("int64_t *const %s", g->frame.counts));
  out_finish(g->frame.out, comment, "BEAM_INLINE bool", body);
  begin_function(g);
  LINE("return cx->counts ? %s(cx, cx->counts) : %s(cx, NULL);", body, body);
  out_finish(g->frame.out, "The second copy of the loop has no counting in it", "static bool", name);
}
