// The whole file: a function for each stage, the start-up values, and `main`.
#include "codegen/gen.h"

static void gen_range_loop(Gen *g, const Step *source) {
  const Collection *output = step_output(source);
  const char *range = out_declare(g->frame.out, "BeamRange", "range", "beam_range(cx)");
  Line *before = out_reserve(g->frame.out);
  const char *index = out_name(g->frame.out, source->kind == STEP_CREATE ? "i" : element_hint(output)),
             *element = index;
  OPEN("for (int64_t %s = %s.start; %s < %s.end; %s++)", index, range, index, range, index);
  LoopMemory memory = begin_loop_memory(g, before);
  if (source->kind == STEP_CREATE) {
    const char *type = c_type(g, output->type);
    element = out_declare(g->frame.out, type, element_hint(output),
                          format("BEAM_ITEMS(%s, %s)[%s]", type, gen_expr(g, source->items), index));
  }
  gen_emit(g, output, element);
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}

// "NULL" if there is nothing to do.
static const char *gen_hook(Gen *g, const Stage *stage, Phase phase, const char *hint) {
  Frame outer = begin_function(g);
  int empty = g->frame.out->lines.count;
  gen_lifecycle(g, stage, phase);
  bool is_needed = g->frame.out->lines.count > empty;
  LINE("return true;");
  const char *name = is_needed ? out_finish_shared(g->frame.out, "static bool", hint) : "NULL";
  g->frame = outer;
  return name;
}

static const char *gen_loop(Gen *g, const Stage *stage, int number) {
  const Step *source = stage->source;
  Frame outer = begin_function(g);
  gen_lifecycle(g, stage, PHASE_START_BUNDLE);
  blame_step(g, source, NULL);
  out_locate(g->frame.out, source->span);
  (source->kind == STEP_READ ? gen_read_loop
   : step_is_source(source)  ? gen_range_loop
                             : gen_barrier_loop)(g, source);
  gen_lifecycle(g, stage, PHASE_FINISH_BUNDLE);
  LINE("return true;");
  const char *name = file_name(&g->file, format("stage_%d_loop", number)),
             *comment = format("Stage %d: one bundle from %s", number, source->name);
  if (is_slowed_by_counting(g, source))
    finish_with_and_without_counts(g, comment, name);
  else
    out_finish(g->frame.out, comment, "static bool", name);
  g->frame = outer;
  return name;
}

// Their sinks, in the order that they are made.
static Strings views_of(Gen *g, const Stage *stage) {
  Needs needs = {0};
  needs_merge(&needs, &stage->source->needs);
  vec_each (step, stage->steps) needs_merge(&needs, &step->needs);
  Strings sinks = {0};
  for (int i = 0; sinks.count < needs.views.count && g->plan->stages.items[i] != stage; i++)
    vec_each (made, g->plan->stages.items[i]->finished)
      vec_each (view, needs.views)
        if (view == made) vec_push(&sinks, step_code(g, view)->sink);
  return sinks;
}

static const char *gen_stage(Gen *g, const Stage *stage, int number) {
  Strings sinks = {0};
  bool has_checks = false, has_state = false;
  vec_each (step, stage->steps) {
    if (step_code(g, step)->sink) vec_push(&sinks, step_code(g, step)->sink);
    has_checks |= step->kind == STEP_PARDO && step->outputs.count == 0;
    has_state |= step_code(g, step)->held ||
                 (step->kind == STEP_PARDO && step->pardo.lifecycle &&
                  (step->pardo.lifecycle->fields.count || step->pardo.lifecycle->state.count));
  }
  vec_push(&sinks, "NULL");
  const char *set_up = gen_hook(g, stage, PHASE_SETUP, "set_up"), *loop = gen_loop(g, stage, number);
  const char *tear_down = gen_hook(g, stage, PHASE_TEARDOWN, "tear_down"),
             *name = file_name(&g->file, format("stage_%d", number));
  Builder more = {0};
  if (!same(set_up, "NULL")) builder_format(&more, "    .set_up = %s,\n", set_up);
  if (!same(tear_down, "NULL")) builder_format(&more, "    .tear_down = %s,\n", tear_down);
  if (has_state) builder_format(&more, "    .state_size = sizeof(State),\n");
  Strings views = views_of(g, stage);
  if (views.count)
    builder_format(&more, "    .views = (BeamSink *const[]){%s, NULL},\n", strings_join(views, ", "));
  if (has_checks) builder_format(&more, "    .has_checks = true,\n");
  file_add(&g->file, SECTION_FUNCTIONS,
           "static const BeamStage %s = {\n    .loop = %s,\n%s    .sinks = (BeamSink *const[]){%s},\n};\n",
           name, loop, builder_string(&more), strings_join(sinks, ", "));
  return name;
}

static const char *gen_source(Gen *g, const Step *source) {
  if (source->kind == STEP_READ) return step_code(g, source)->object;
  if (source->kind == STEP_CREATE)
    return format("beam_range_source(0, %s.count)", gen_expr(g, source->items));
  if (source->kind != STEP_SEQUENCE)
    return format("beam_%s_source(%s)", waits_for_time(source) ? "timed" : "shuffle", shuffle_of(g, source));
  return format("beam_range_source(%s, %s)", bare(gen_expr(g, source->sequence.start)),
                bare(gen_expr(g, source->sequence.end)));
}

static void gen_assignment(Gen *g, Variable *global, const char *value) {
  const char *name = global_name(g, global);
  LINE("%s = %s;", name, bare(value));
  if (global->type->has_pointers) LINE("beam_keep(%s, &%s);", describe(g, global->type), name);
}

static void gen_globals(Gen *g, const char *options) {
  const Program *program = g->plan->program;
  int next_option = 0;
  vec_each (global, program->globals) {
    bool is_option =
        next_option < program->options.count && program->options.items[next_option].variable == global;
    next_option += is_option;
    if (!global->value || global->is_constant) continue;
    if (is_option) OPEN("if (!%s[%d].is_given)", options, next_option - 1);
    gen_assignment(g, global, gen_named(g, global->value, global->name));
    if (is_option) CLOSE();
  }
}

// The constant dicts are known only when all else has been generated, but must be made first.
static const char *gen_start_up(Gen *g, const char *options) {
  Frame outer = begin_function(g);
  Line *first = out_reserve(g->frame.out);
  int empty = g->frame.out->lines.count;
  gen_globals(g, options);
  if (g->late_constants.count) {
    Frame globals = begin_function(g);
    vec_each (constant, g->late_constants)
      gen_assignment(g, constant, gen_builtin(g, constant->value, "dict"));
    first->text = format("%s(cx);", out_finish_shared(g->frame.out, "static void", "make_constants"));
    g->frame = globals;
  }
  bool is_needed = first->text || g->frame.out->lines.count > empty;
  LINE("return true;");
  const char *name = is_needed ? out_finish_shared(g->frame.out, "static bool", "compute_globals") : "NULL";
  g->frame = outer;
  return name;
}

static const char *c_string_or_null(const char *text) { return text ? c_string(text_of(text)) : "NULL"; }

static const char *gen_options(Gen *g) {
  Builder rows = {0};
  vec_each (option, g->plan->program->options)
    builder_format(&rows, "    {%s, %s, &%s, %s, %s, false},\n", c_string_or_null(option.variable->name),
                   describe(g, option.variable->type), global_name(g, option.variable),
                   c_string_or_null(option.help), c_string_or_null(option.default_text));
  const char *name = file_name(&g->file, "the_options");
  file_add(&g->file, SECTION_DATA, "static BeamOption %s[] = {%s%s%s{0}};", name, rows.data ? "\n" : "",
           builder_string(&rows), rows.data ? "    " : "");
  return name;
}

// Readers come first, so that a missing input is reported before any folder is made.
static void init_steps(Gen *g) {
  Steps steps = g->plan->program->steps;
  vec_each (step, steps)
    if (step->kind == STEP_READ) init_reader(g, step);
  vec_each (step, steps) {
    if (step->kind == STEP_WRITE) init_writer(g, step);
    if (step->kind == STEP_TRY) {
      init_handler(g, step);
      declare_holds(g, step);
    }
    if (step_is_barrier(step)) init_barrier(g, step);
    init_time(g, step);
    declare_dofn(g, step);
  }
}

static void gen_main(Gen *g) {
  g->frame = (Frame){.out = out_new(&g->file)};
  const char *argc = out_parameter(g->frame.out, "int", "argc"),
             *argv = out_parameter(g->frame.out, "char **", "argv"), *options = gen_options(g);
  Line *start = out_reserve(g->frame.out);
  vec_each (hint, g->plan->program->memory_hints)
    LINE("beam_require_memory(%s, %s);", site_of(hint.span), gen_expr(g, hint.min_ram));
  init_stats(g);
  init_steps(g);
  Steps steps = g->plan->program->steps;
  for (int i = steps.count - 1; i >= 0; i--)
    if (steps.items[i]->placement != PLACED_INLINE) gen_step_function(g, steps.items[i]);
  for (int i = 0; i < g->plan->stages.count; i++) {
    const Stage *stage = g->plan->stages.items[i];
    LINE("beam_run_stage(&%s, %s);", gen_stage(g, stage, i + 1), gen_source(g, stage->source));
    vec_each (step, stage->finished) {
      if (step->kind == STEP_VIEW)
        gen_view(g, step);
      else
        LINE("beam_handler_finish(&%s);", step_code(g, step)->object);
    }
  }
  LINE("beam_finish_writers();");
  LINE("return beam_end();");
  start->text = format("beam_start(%s, %s, %s, %s);", argc, argv, options, gen_start_up(g, options));
  out_finish(g->frame.out, NULL, "BEAM_RUNS_ONCE int", "main");
}

Generated generate_c(const Plan *plan, bool maps_lines) {
  Gen *g = NEW(Gen, .plan = plan, .file.maps_lines = maps_lines,
               .steps = allocate(sizeof(StepCode) * (size_t)plan->program->steps.count));
  file_name(&g->file, "State");
  bool has_externs = false;
  vec_each (function, plan->program->functions)
    if (!function->body) {
      map_put(&g->file.names, function->name, NEW(int, 1));
      has_externs = true;
    }
  find_failing_functions(plan->program);
  file_include(&g->file, "beam.h");
  gen_main(g);
  Builder text = {0};
  const Builder *sections = g->file.sections;
  builder_format(&text, "// Generated by beamcc " BEAMCC_VERSION " from %s.\n%s\n%s",
                 c_comment(plan->program->source->path), sections[SECTION_INCLUDES].data,
                 builder_string(&sections[SECTION_TYPES]));
  if (sections[SECTION_STATE].size)
    builder_format(
        &text,
        "// What each thread keeps.\ntypedef struct {\n%s} State;\n#define STATE ((State *)cx->state)\n\n",
        sections[SECTION_STATE].data);
  builder_format(&text, "%s\n%s", sections[SECTION_DATA].data, sections[SECTION_FUNCTIONS].data);
  return (Generated){{text.data, text.size - 1}, g->file.nesting, g->file.is_huge, has_externs};
}
