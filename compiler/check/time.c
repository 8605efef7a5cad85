// Event time: WithTimestamps, WindowInto, and the rules on what may be done with windows.
#include "check/checker.h"

#include "value/calendar.h"

const Maker time_makers[] = {
    {"GlobalWindows", "()", MAKES_WINDOWS, BEAM_GLOBAL_WINDOWS},
    {"FixedWindows", "(size, offset = 0s)", MAKES_WINDOWS, BEAM_FIXED_WINDOWS},
    {"SlidingWindows", "(size, period)", MAKES_WINDOWS, BEAM_SLIDING_WINDOWS},
    {"Sessions", "(gap)", MAKES_WINDOWS, BEAM_SESSIONS},
    {"AfterCount", "(n)", MAKES_TRIGGER, BEAM_AFTER_COUNT},
    {"AfterProcessingTime", "(delay)", MAKES_TRIGGER, BEAM_AFTER_DELAY},
    {0},
};

static Expr *duration_of(Span span, int64_t microseconds) {
  return NEW(Expr, EXPR_INT, &type_duration, span, .integer = microseconds);
}

static Expr *duration_argument(Checker *c, const Step *step, Argument *argument, const char *what) {
  return argument ? argument_global(c, argument, &type_duration, what) : duration_of(step->span, 0);
}

// What is known only at run time is checked then, so here it counts as a value that is valid.
static int64_t known_or(const Expr *value, int64_t valid) {
  return value->kind == EXPR_INT ? value->integer : valid;
}

static Meaning *check_timestamps(Checker *c, Use *use, Argument **arguments) {
  if (use->input->collection->timing.windows) {
    diagnostic_help(
        error_at(c, use->span, "these elements are already in windows, so their timestamps cannot change"),
        "move WithTimestamps before WindowInto, or put `WindowInto(GlobalWindows())` before it");
    return &meaning_error;
  }
  Step *step = add_element_step(c, use, STEP_TIMESTAMPS, parameter_name(c, arguments[0], "element"));
  step->clock.time =
      convert(c, apply_to(c, arguments[0], element_of(step), use->name), &type_timestamp, use->name);
  step->clock.max_delay = duration_argument(c, step, arguments[1], "`max_delay=`");
  step->clock.idle = argument_global(c, arguments[2], &type_duration, "`idle=`");
  const char *problem = beam_clock_problem(known_or(step->clock.max_delay, 0),
                                           step->clock.idle ? known_or(step->clock.idle, 1) : 1);
  if (problem) error_at(c, use->span, "%s", problem);
  Meaning *result = add_result(c, step, step->element->type);
  step_output(step)->timing.has_time = true;
  return result;
}

// NULL after an error.
static const Meaning *made_argument(Checker *c, Argument *argument, unsigned makes, const char *examples) {
  const Meaning *meaning = argument_meaning(c, argument);
  if (meaning->kind == MEANING_MADE && meaning->made.maker->makes == makes) return meaning;
  if (meaning->kind != MEANING_ERROR)
    diagnostic_help(error_at(c, argument->span, "expected a %s, but this is %s",
                             makes == MAKES_WINDOWS ? "windowing" : "trigger",
                             meaning->kind == MEANING_MAKER ? "only a name" : meaning_phrase(meaning)),
                    "write %s", examples);
  return NULL;
}

static void check_shape(Checker *c, Step *step, const Meaning *made) {
  Argument **arguments = made->made.arguments;
  BeamWindowKind kind = step->window.kind = (BeamWindowKind)made->made.maker->variant;
  step->window.size = kind == BEAM_GLOBAL_WINDOWS
                          ? duration_of(step->span, BEAM_LAST_TIME - BEAM_FIRST_TIME)
                          : duration_argument(c, step, arguments[0], made->made.maker->name);
  step->window.offset =
      duration_argument(c, step, kind == BEAM_FIXED_WINDOWS ? arguments[1] : NULL, "`offset=`");
  step->window.period = kind == BEAM_SLIDING_WINDOWS ? duration_argument(c, step, arguments[1], "the period")
                                                     : step->window.size;
}

static void check_firing(Checker *c, Step *step, Argument *early, Argument *lateness, Argument *mode) {
  const Meaning *trigger =
      early ? made_argument(c, early, MAKES_TRIGGER, "`AfterCount(n)` or `AfterProcessingTime(d)`") : NULL;
  step->window.trigger = trigger ? (BeamTrigger)trigger->made.maker->variant : BEAM_NEVER_EARLY;
  step->window.early =
      !trigger ? expr_int(step->span, 0)
               : argument_global(c, trigger->made.arguments[0],
                                 step->window.trigger == BEAM_AFTER_COUNT ? &type_int : &type_duration,
                                 trigger->made.maker->name);
  step->window.lateness = duration_argument(c, step, lateness, "`allowed_lateness=`");
  const Expr *name = mode ? require_constant(c, argument_value(c, mode), &type_string, "`mode=`") : NULL;
  step->window.discards = name && same(name->string.data, "discarding");
  if (name && !step->window.discards && !same(name->string.data, "accumulating"))
    error_at(c, name->span, "`mode=` is \"accumulating\" or \"discarding\"");
}

static void check_known_arguments(Checker *c, const Step *step) {
  int64_t size = known_or(step->window.size, BEAM_MAX(known_or(step->window.period, 1), 1));
  BeamWindowing known = {.kind = step->window.kind,
                         .size = size,
                         .period = known_or(step->window.period, size),
                         .trigger = step->window.trigger,
                         .early = known_or(step->window.early, 1),
                         .lateness = known_or(step->window.lateness, 0)};
  const char *problem = beam_windowing_problem(&known);
  if (problem) error_at(c, step->span, "%s", problem);
}

static bool may_window(Checker *c, const Use *use, Timing timing) {
  if (!timing.has_time)
    diagnostic_help(error_at(c, use->span, "these elements have no timestamps to put in windows"),
                    "add `| WithTimestamps(x => x.time)` before it");
  else if (timing.windows && timing.windows->window.kind == BEAM_SLIDING_WINDOWS && !timing.is_grouped)
    diagnostic_help(error_at(c, use->span,
                             "each of these elements is in several sliding windows, so new windows would "
                             "count it several times"),
                    "group or combine them first, or window the earlier collection");
  else
    return true;
  return false;
}

static Meaning *check_window_into(Checker *c, Use *use, Argument **arguments) {
  const Meaning *shape =
      made_argument(c, arguments[0], MAKES_WINDOWS,
                    "`FixedWindows(1m)`, `SlidingWindows(5m, 1m)`, `Sessions(30m)` or `GlobalWindows()`");
  if (!shape || !may_window(c, use, use->input->collection->timing)) return &meaning_error;
  Step *step = add_element_step(c, use, STEP_WINDOW, "element");
  check_shape(c, step, shape);
  check_firing(c, step, arguments[1], arguments[2], arguments[3]);
  check_known_arguments(c, step);
  Meaning *result = add_result(c, step, step->element->type);
  step_output(step)->timing.windows =
      step->window.kind == BEAM_GLOBAL_WINDOWS && !step->window.trigger ? NULL : step;
  step_output(step)->timing.is_grouped = false;
  return result;
}

const Primitive time_primitives[] = {
    {"WithTimestamps", TAKES_COLLECTION, "(f, max_delay = 0s, idle = null)", check_timestamps, 0},
    {"WindowInto", TAKES_COLLECTION, "(windows, early = null, allowed_lateness = 0s, mode = null)",
     check_window_into, 0},
    {0},
};

// What a name stands for. An option's value is only its default.
static const Expr *definition_of(const Checker *c, const Expr *expr) {
  if (expr->kind != EXPR_VARIABLE || expr->variable->kind != VARIABLE_GLOBAL) return expr;
  vec_each (option, c->program->options)
    if (option.variable == expr->variable) return expr;
  return expr->variable->value;
}

// Arithmetic on options is the same if it is written the same, as in two uses of one composite.
static bool same_argument(const Checker *c, const Expr *a, const Expr *b) {
  if (a->kind == EXPR_VARIABLE && b->kind == EXPR_VARIABLE && a->variable == b->variable) return true;
  const Expr *first = definition_of(c, a), *second = definition_of(c, b);
  if (first != a || second != b) return same_argument(c, first, second);
  if (a->kind != b->kind) return false;
  if (a->kind == EXPR_INT) return a->integer == b->integer;
  if (a->kind != EXPR_BUILTIN || a->builtin != b->builtin) return false;
  for (int i = 0; i < a->operands.count; i++)
    if (!same_argument(c, operand(a, i), operand(b, i))) return false;
  return true;
}

static bool same_windows(const Checker *c, const Step *a, const Step *b) {
  if (!a || !b) return a == b;
  return a->window.kind == b->window.kind && a->window.trigger == b->window.trigger &&
         a->window.discards == b->window.discards && same_argument(c, a->window.size, b->window.size) &&
         same_argument(c, a->window.period, b->window.period) &&
         same_argument(c, a->window.offset, b->window.offset) &&
         same_argument(c, a->window.early, b->window.early) &&
         same_argument(c, a->window.lateness, b->window.lateness);
}

static void check_inputs_agree(Checker *c, const Step *step) {
  vec_each (input, step->inputs) {
    const Step *own = input->timing.windows, *first = step_input(step)->timing.windows;
    if (same_windows(c, own, first)) continue;
    Diagnostic *error =
        error_at(c, step->span, "the inputs of %s are not in the same windows", step->transform);
    diagnostic_help(error, "give them one windowing, or name it once with `let`");
    if (first) diagnostic_note(error, first->span, "one is windowed here");
    if (own) diagnostic_note(error, own->span, "one is windowed here");
    return;
  }
}

static void check_barrier_timing(Checker *c, const Step *step) {
  const Step *windows = step_input(step)->timing.windows;
  if (step->kind == STEP_VIEW && windows && step->view.kind != VIEW_ASSERTION)
    diagnostic_help(error_at(c, step->span, "a view needs a collection in the global window"),
                    "put `WindowInto(GlobalWindows())` before it");
  if (step->kind == STEP_TIMELINE && windows && windows->window.kind == BEAM_SESSIONS)
    diagnostic_help(error_at(c, step->span, "a stateful dofn cannot run under Sessions, whose windows merge"),
                    "keep the session in state, with a timer for its gap");
  vec_each (input, step->inputs)
    if (step_groups(step) && input->timing.repeats)
      diagnostic_help(
          error_at(
              c, step->span,
              "this would count elements more than once: each pane that it groups repeats the panes before"),
          "say mode=\"discarding\" in WindowInto, or drop early= and allowed_lateness=");
}

void check_timing(Checker *c, const Step *step) {
  Span time = step->needs.needs[NEEDS_TIME], timer = step->needs.needs[NEEDS_TIMER];
  const Lifecycle *life = step->kind == STEP_PARDO ? step->pardo.lifecycle : NULL;
  bool has_time = step->inputs.count && step_input(step)->timing.has_time;
  if (timer.source && !(life && life->key)) {
    diagnostic_help(error_at(c, timer, "there is nothing for this timer to call"),
                    "`set_timer` is for a dofn with `fn on_timer(key: K)`");
  } else if (!has_time && (time.source || (life && life->key))) {
    Diagnostic *error = error_at(c, time.source ? time : step->span, "the elements here have no timestamps%s",
                                 time.source ? "" : ", which timers need");
    diagnostic_help(error, "add `| WithTimestamps(x => x.time)` earlier in the pipeline");
    if (time.source) diagnostic_note(error, step->span, "in this step");
  }
  if (life && life->emits_at_end && has_time)
    diagnostic_help(error_at(c, step->span, "what finish_bundle emits would have no timestamp"),
                    "move this step before WithTimestamps");
  if (step->inputs.count > 1) check_inputs_agree(c, step);
  if (step_is_barrier(step)) check_barrier_timing(c, step);
}
