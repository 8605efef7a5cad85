// Event time: stamping elements, putting them in windows, and the timeline of a stateful dofn.
#include "codegen/gen.h"

static bool is_first_visit(Map *seen, const Step *step) {
  const char *id = format("%d", step->id);
  if (map_get(seen, id)) return false;
  map_put(seen, id, step);
  return true;
}

// The watermarks of the nearest steps upstream that have their own.
static const char *gen_watermarks(Gen *g, const Step *step) {
  Strings marks = {0};
  Map seen = {0};
  Collections unvisited = {0};
  vec_each (input, step->inputs) vec_push(&unvisited, input);
  while (unvisited.count) {
    const Collection *collection = unvisited.items[--unvisited.count];
    const Step *producer = collection->producer;
    if (!collection->timing.has_time || !is_first_visit(&seen, producer)) continue;
    if (producer->kind == STEP_TIMESTAMPS)
      vec_push(&marks, format("&%s.watermark", step_code(g, producer)->object));
    else if (step_is_barrier(producer))
      vec_push(&marks, format("%s.watermark", shuffle_of(g, producer)));
    else
      vec_each (input, producer->inputs) vec_push(&unvisited, input);
  }
  vec_push(&marks, "NULL");
  const char *name = file_name(&g->file, format("watermarks_%d", step->id + 1));
  file_add(&g->file, SECTION_DATA, "static const int64_t *const %s[] = {%s};", name,
           strings_join(marks, ", "));
  return name;
}

static void init_clock(Gen *g, const Step *step) {
  declare_object(g, step, "BeamClock ", "clock", ".sink");
  LINE("beam_clock_init(&%s, &%s, %s, %s, %s);", step_code(g, step)->object, step_info(g, step),
       gen_expr(g, step->clock.max_delay), step->clock.idle ? "true" : "false",
       step->clock.idle ? gen_expr(g, step->clock.idle) : "0");
}

static void init_windows(Gen *g, const Step *step) {
  static const char *const kinds[] = {"GLOBAL_WINDOWS", "FIXED_WINDOWS", "SLIDING_WINDOWS", "SESSIONS"};
  static const char *const triggers[] = {"NEVER_EARLY", "AFTER_COUNT", "AFTER_DELAY"};
  declare_object(g, step, "BeamWindows ", "windows", NULL);
  LINE("beam_windows_init(&%s, &%s, (BeamWindowing){BEAM_%s, %s, %s, BEAM_%s, %s, %s, %s}, %s);",
       step_code(g, step)->object, step_info(g, step), kinds[step->window.kind],
       gen_expr(g, step->window.size), gen_expr(g, step->window.period), triggers[step->window.trigger],
       gen_expr(g, step->window.early), gen_expr(g, step->window.lateness),
       step->window.discards ? "true" : "false", gen_watermarks(g, step));
}

bool waits_for_time(const Step *step) {
  return step->kind == STEP_TIMELINE || step->kind == STEP_LIMIT || (step_groups(step) && step_windows(step));
}

typedef struct {
  Walker walker;
  Collections reached;
} Spread;

static bool add_emitted(Walker *walker, Stmt *stmt) {
  if (stmt->kind == STMT_EMIT) vec_push(&((Spread *)walker)->reached, stmt->output);
  return true;
}

// Whether what a timer emits reaches a later step that waits for the same window.
static bool timers_hold(const Step *timeline) {
  if (!step_windows(timeline)) return false;
  Spread spread = {.walker.on_stmt = add_emitted};
  Map seen = {0};
  walk_block(&spread.walker, step_output(timeline)->consumers.items[0]->pardo.lifecycle->on_timer);
  for (int i = 0; i < spread.reached.count; i++) {
    const Collection *collection = spread.reached.items[i];
    vec_each (step, collection->consumers) {
      if (waits_for_time(step)) return true;
      if (step->kind == STEP_WINDOW || !is_first_visit(&seen, step)) continue;
      vec_each (output, step->outputs) vec_push(&spread.reached, output);
    }
  }
  return false;
}

static void init_waiting(Gen *g, const Step *step) {
  const char *windows = step_windows(step) ? format("&%s", step_code(g, step_windows(step))->object) : "NULL";
  const char *shuffle = shuffle_of(g, step), *marks = gen_watermarks(g, step);
  bool is_per_key = step->kind == STEP_GROUP || (step->kind == STEP_COMBINE && step->combine.key);
  if (step->kind == STEP_TIMELINE)
    LINE("beam_shuffle_by_time(%s, %s, %s, %s);", shuffle, windows, marks,
         timers_hold(step) ? "true" : "false");
  else if (!step_windows(step))
    LINE("beam_shuffle_on_arrival(%s, %s);", shuffle, marks);
  else if (has_table(g, step))
    LINE("beam_combine_by_window(&%s, %s, %s);", step_code(g, step)->object, windows, marks);
  else
    LINE("beam_shuffle_by_window(%s, %s, %s, %s);", shuffle, windows, marks, is_per_key ? "true" : "false");
}

void init_time(Gen *g, const Step *step) {
  if (step->kind != STEP_TIMESTAMPS && step->kind != STEP_WINDOW && !waits_for_time(step)) return;
  file_include(&g->file, "time/keyed.h");
  (step->kind == STEP_TIMESTAMPS ? init_clock
   : step->kind == STEP_WINDOW   ? init_windows
                                 : init_waiting)(g, step);
}

const char *gen_saved_stamp(Gen *g, const Step *step) {
  return step->inputs.count && step_input(step)->timing.has_time
             ? out_declare(g->frame.out, "BeamStamp", "stamp", "cx->stamp")
             : NULL;
}

void gen_restored_stamp(Gen *g, const char *saved) {
  if (saved) LINE("cx->stamp = %s;", saved);
}

static void gen_tick(Gen *g, const Step *step) { LINE("beam_clock_tick(&%s);", step_code(g, step)->object); }

// A watermark that moved while a handler held elements could close their windows ahead of them.
void gen_held_ticks(Gen *g, const Step *handler) {
  vec_each (step, g->plan->program->steps) {
    const Step *outermost = step->kind == STEP_TIMESTAMPS ? step : NULL;
    while (outermost && outermost->handler) outermost = outermost->handler;
    if (outermost == handler) gen_tick(g, step);
  }
}

void gen_timestamps(Gen *g, const Step *step, const char *element) {
  const char *time = gen_named(g, step->clock.time, "time"), *saved = gen_saved_stamp(g, step);
  LINE("beam_set_time(cx, &%s, %s);", step_code(g, step)->object, bare(time));
  if (!step->handler) gen_tick(g, step);
  gen_emit(g, step_output(step), element);
  gen_restored_stamp(g, saved);
}

static void gen_in_window(Gen *g, const Step *step, const char *start, const char *element) {
  gen_check(g,
            format("beam_set_window(cx, &%s, %s, %s)", step_code(g, step)->object, start,
                   gen_expr(g, step->window.size)),
            &step->span);
  gen_emit(g, step_output(step), element);
}

// The earliest window comes first, so an element that is too late for any is put in none.
static void gen_sliding(Gen *g, const Step *step, const char *time, const char *element) {
  const char *start = out_name(g->frame.out, "start"), *period = gen_expr(g, step->window.period);
  OPEN("for (int64_t %s = beam_first_window_start(%s, %s, %s); %s <= %s; %s += %s)", start, time,
       gen_expr(g, step->window.size), period, start, time, start, period);
  gen_in_window(g, step, start, element);
  CLOSE();
}

void gen_window(Gen *g, const Step *step, const char *element) {
  const char *saved = gen_saved_stamp(g, step), *time = format("%s.time", saved);
  switch (step->window.kind) {
  case BEAM_GLOBAL_WINDOWS: gen_in_window(g, step, "BEAM_FIRST_TIME", element); break;
  case BEAM_SESSIONS: gen_in_window(g, step, time, element); break;
  case BEAM_SLIDING_WINDOWS: gen_sliding(g, step, time, element); break;
  case BEAM_FIXED_WINDOWS:
    gen_in_window(g, step,
                  format("beam_window_start(%s, %s, %s)", time, gen_expr(g, step->window.size),
                         gen_expr(g, step->window.offset)),
                  element);
  }
  gen_restored_stamp(g, saved);
}

bool has_sessions(const Step *step) {
  return step_groups(step) && step_windows(step) && step_windows(step)->window.kind == BEAM_SESSIONS;
}

void gen_result_stamp(Gen *g, const Step *step, const char *record) {
  const Step *windows = step_windows(step);
  if (!windows) {
    if (step_output(step)->timing.has_time) LINE("beam_stamp_result(cx, BEAM_FIRST_TIME, BEAM_LAST_TIME);");
    return;
  }
  const char *end = out_declare(g->frame.out, "int64_t", "window_end", format("beam_window_end(%s)", record));
  LINE("beam_stamp_result(cx, %s, %s);",
       has_sessions(step) ? format("beam_session_start(%s)", record)
                          : format("%s - %s", end, gen_expr(g, windows->window.size)),
       end);
}

static void gen_timeline_element(Gen *g, const Step *step, const char *at, const char *key) {
  const Collection *output = step_output(step);
  const char *pair =
      out_declare(g->frame.out, c_type(g, output->type), element_hint(output), format("{._0 = %s}", key));
  gen_take(g, at, AS_VALUE,
           (Encoded){type_field(output->type, 1), c_field(g, output->type, pair, 1),
                     demand_part(output->demand, 1)});
  gen_emit(g, output, pair);
}

void gen_timeline_loop(Gen *g, const Step *step) {
  const Step *pardo = step_output(step)->consumers.items[0];
  const Lifecycle *life = pardo->pardo.lifecycle;
  LoopMemory keys;
  const char *group = open_group_loop(g, step, &keys),
             *key = gen_group_key(g, step, group, type_field(step_output(step)->type, 0), &whole_demand);
  vec_each (field, life->state) LINE("%s = %s;", field->c, bare(gen_expr(g, field->value)));
  const char *timeline = out_declare(g->frame.out, "BeamTimeline", "timeline",
                                     format("beam_timeline_begin(cx, %s, %s, %s)", shuffle_of(g, step), group,
                                            life->state.count ? c_roots(g, life->state) : "NULL, 0"));
  Line *before = out_reserve(g->frame.out);
  const char *at = out_name(g->frame.out, "at");
  OPEN("for (const char *%s; beam_next_event(cx, &%s, &%s);)", at, timeline, at);
  LoopMemory events = begin_loop_memory(g, before);
  if (life->key) {
    OPEN("if (!%s)", at);
    gen_on_timer(g, pardo, key);
    LINE("continue;");
    CLOSE();
  }
  gen_timeline_element(g, step, at, key);
  end_loop_memory(g, events, (Variables){0});
  CLOSE();
  LINE("beam_timeline_end(cx, %s);", shuffle_of(g, step));
  end_loop_memory(g, keys, (Variables){0});
  CLOSE();
}
