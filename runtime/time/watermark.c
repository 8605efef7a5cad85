// Moves watermarks on, from each WithTimestamps down through the steps that wait for them.
#include "time/watermark.h"

#include "value/print.h"

static BeamClock *clocks;
static BeamWaiter *first_waiter, **next_waiter = &first_waiter;

int64_t beam_watermark(BeamWatermarks marks) {
  int64_t least = INT64_MAX;
  for (; *marks; marks++) least = BEAM_MIN(least, **marks);
  return least;
}

// A step's own watermark moves only once it has fired, so that its results are not late downstream.
static void advance_to(BeamWaiter *waiter, int64_t watermark) {
  int64_t reached = waiter->advance(waiter, watermark);
  waiter->shuffle->watermark = BEAM_MAX(waiter->shuffle->watermark, reached);
}

static void advance_from(BeamWaiter *waiter) {
  for (; waiter; waiter = waiter->next)
    if (waiter->live) advance_to(waiter, beam_watermark(waiter->marks));
}

void beam_clock_advance(BeamClock *clock) {
  if (clock->newest == INT64_MIN || clock->newest - clock->max_delay <= clock->watermark) return;
  clock->watermark = clock->newest - clock->max_delay;
  advance_from(*clock->later);
}

static void follow_wall_clock(BeamClock *clock) {
  int64_t now = beam_wall_clock();
  if (clock->has_input) clock->last_input = now;
  clock->has_input = false;
  if (clock->newest != INT64_MIN && now - clock->last_input >= clock->idle)
    clock->watermark =
        BEAM_MAX(clock->watermark, clock->newest - clock->max_delay + (now - clock->last_input));
}

static void pulse(void) {
  for (BeamClock *clock = clocks; clock; clock = clock->next) {
    if (beam_sink_has_ended(&clock->sink))
      clock->watermark = INT64_MAX;
    else if (clock->idle)
      follow_wall_clock(clock);
  }
  advance_from(first_waiter);
}

void beam_clock_init(BeamClock *clock, const BeamStep *step, int64_t max_delay, bool has_idle, int64_t idle) {
  static const BeamSinkOps ops = {0};
  const char *problem = beam_clock_problem(max_delay, has_idle ? idle : 1);
  if (problem) beam_step_die(step, "%s", problem);
  *clock = (BeamClock){.max_delay = max_delay,
                       .idle = has_idle ? idle : 0,
                       .watermark = INT64_MIN,
                       .newest = INT64_MIN,
                       .later = next_waiter,
                       .next = clocks};
  clocks = clock;
  beam_sink_init(&clock->sink, &ops, step);
  clock->sink.is_full = true; // it never keeps a reader going by itself
  beam_set_pulse(pulse, has_idle);
}

void beam_windows_init(BeamWindows *windows, const BeamStep *step, BeamWindowing windowing,
                       BeamWatermarks marks) {
  const char *problem = beam_windowing_problem(&windowing);
  if (problem) beam_step_die(step, "%s", problem);
  *windows = (BeamWindows){step, windowing, marks};
}

bool beam_window_is_open(BeamContext *cx, const BeamWindows *windows) {
  BeamStamp stamp = cx->stamp;
  if (stamp.start < BEAM_FIRST_TIME || stamp.end > BEAM_LAST_TIME)
    return beam_fail(cx, "the window of %s reaches outside the years 1 to 9999",
                     beam_describe(cx, &beam_type_timestamp, &stamp.time));
  int64_t watermark = beam_watermark(windows->marks);
  if (watermark < stamp.end + windows->is.lateness) return true;
  watermark = BEAM_MIN(watermark, BEAM_LAST_TIME);
  return beam_fail(cx,
                   "an element stamped %s is too late: its window ended at %s and the watermark is at %s; "
                   "raise max_delay= or allowed_lateness=",
                   beam_describe(cx, &beam_type_timestamp, &stamp.time),
                   beam_describe(cx, &beam_type_timestamp, &stamp.end),
                   beam_describe(cx, &beam_type_timestamp, &watermark));
}

void beam_waiter_take(BeamContext *cx, BeamShuffle *shuffle) {
  BeamBuffer *written = beam_output(cx, &shuffle->sink);
  BeamWaiter *waiter = shuffle->waiter;
  waiter->take(waiter, written->size ? (const BeamRecord *)written->data : NULL);
  written->size = 0;
  if (waiter->is_eager) advance_from(waiter);
}

static BeamWaiter *waiter_of(BeamSource *source) {
  return (BeamWaiter *)((char *)source - offsetof(BeamWaiter, source));
}

static void arm(BeamSource *source, BeamLive *live) { waiter_of(source)->live = live; }

// The input has ended, so everything fires.
static BeamNext fire_all(BeamSource *source, BeamWorker *worker) {
  (void)worker;
  advance_to(waiter_of(source), INT64_MAX);
  return BEAM_NO_BUNDLE;
}

static void disarm(BeamSource *source) {
  waiter_of(source)->live = NULL;
  waiter_of(source)->shuffle->watermark = INT64_MAX;
}

void beam_waiter_add(BeamWaiter *waiter, const BeamSinkOps *ops, bool uses_wall_clock) {
  BeamSink *sink = &waiter->shuffle->sink;
  sink->ops = ops;
  waiter->shuffle->waiter = waiter;
  waiter->source =
      (BeamSource){.next = fire_all, .close = disarm, .arm = arm, .step = sink->step, .fed_by = sink};
  *next_waiter = waiter;
  next_waiter = &waiter->next;
  beam_set_pulse(pulse, uses_wall_clock);
}
