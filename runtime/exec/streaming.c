// Drives the stages of a stream.
#include "exec/streaming.h"

#include "exec/stats.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { PULSE_NANOSECONDS = 2000000, SECONDS_BETWEEN_SIGNALS = 2 };

struct BeamLive {
  BeamWorker worker;
  BeamSource *source;     // until it has ended
  const BeamSink *fed_by; // the source's
  bool is_needed, has_started, has_ended, has_thread;
  pthread_t thread;
  BeamLive *next;
};

bool beam_is_streaming;
_Atomic bool beam_is_interrupted;

// Every stage shares one buffer and one local for each sink.
static struct {
  BeamMonitor monitor;
  BeamLive *first, *last;
  BeamBuffer *outputs;
  void **locals;
  BeamBuffer sinks;
  _Atomic bool is_complete; // every stage has been registered, and every view made
  _Atomic bool is_signalled;
  int threads_running;
  void (*pulse)(void);
  bool pulse_is_periodic;
} stream;

// A second signal kills, unless it is an echo of the first: `timeout` sends two at once.
static void interrupt(int number) {
  static _Atomic time_t first;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  time_t none = 0;
  atomic_compare_exchange_strong(&first, &none, now.tv_sec);
  stream.is_signalled = true;
  if (stream.is_complete) beam_is_interrupted = true; // part of a view would give wrong results
  if (now.tv_sec - first < SECONDS_BETWEEN_SIGNALS) return;
  signal(number, SIG_DFL);
  raise(number);
}

void beam_streaming_begin(void) {
  beam_is_streaming = true;
  struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

void beam_set_pulse(void (*pulse)(void), bool is_periodic) {
  stream.pulse = pulse;
  stream.pulse_is_periodic |= is_periodic;
}

bool beam_sink_has_ended(const BeamSink *sink) { return stream.is_complete && sink->feeders == 0; }

static void join_sink(BeamSink *sink, BeamWorker *worker) {
  if (!sink->is_listed) beam_append_bytes(&stream.sinks, &sink, sizeof(BeamSink *));
  sink->is_listed = true;
  if (sink->feeders++ > 0) return;
  if (sink->ops->begin) sink->ops->begin(sink);
  if (sink->ops->enter) sink->ops->enter(sink, worker);
}

void beam_live_add(const BeamStage *stage, BeamSource *source) {
  if (!stream.outputs) {
    stream.outputs = beam_calloc(beam_slot_count(), sizeof(BeamBuffer));
    stream.locals = beam_calloc(beam_slot_count(), sizeof(void *));
  }
  BeamLive *live = beam_calloc(1, sizeof *live);
  live->source = source;
  live->fed_by = source->fed_by;
  live->worker = (BeamWorker){
      .cx = {.outputs = stream.outputs, .locals = stream.locals, .state = beam_calloc(1, stage->state_size)},
      .stage = stage};
  *(stream.last ? &stream.last->next : &stream.first) = live;
  stream.last = live;
  for (BeamSink *const *sink = stage->sinks; *sink; sink++) join_sink(*sink, &live->worker);
}

static bool is_stopped(const BeamLive *live);

static bool wants_more(const BeamSink *sink, const BeamLive *feeder) {
  if (sink->is_full) return false;
  for (const BeamLive *later = feeder->next; later; later = later->next)
    if (later->fed_by == sink) return !is_stopped(later);
  return true;
}

// Whether all that the stage feeds has reached a Limit, however many stages on.
static bool is_stopped(const BeamLive *live) {
  const BeamStage *stage = live->worker.stage;
  for (BeamSink *const *sink = stage->sinks; *sink; sink++)
    if (wants_more(*sink, live)) return false;
  return *stage->sinks && !stage->has_checks;
}

static void wake_stopped_sources(void) {
  for (BeamLive *live = stream.first; live; live = live->next)
    if (live->has_thread && !live->has_ended && is_stopped(live)) live->source->is_stopped = true;
}

void beam_live_flush(BeamWorker *worker) {
  BeamSink **sinks = (BeamSink **)stream.sinks.data;
  size_t count = stream.sinks.size / sizeof(BeamSink *);
  for (size_t i = 0; i < count; i++) {
    BeamSink *sink = sinks[i];
    BeamBuffer *buffer = &stream.outputs[sink->slot];
    if (sink->feeders && sink->ops->seal) sink->ops->seal(sink, worker, buffer);
    if (buffer->size && sink->ops->commit) sink->ops->commit(sink, worker, buffer);
    beam_run_jobs(worker);
    buffer->size = 0;
  }
  for (size_t i = 0; i < count; i++)
    if (sinks[i]->ops->pause) sinks[i]->ops->pause(sinks[i], worker);
  wake_stopped_sources();
}

// What came before a failure is written first.
static void run_loop(BeamLive *live, bool is_broken) {
  BeamWorker *worker = &live->worker;
  BeamMark mark = worker->cx.arena.top;
  if (!beam_run_loop(worker, is_broken ? live->source->step : NULL)) {
    char *message = beam_failure_message(worker);
    beam_live_flush(worker);
    if (!is_stopped(live)) beam_exit_with(message);
    free(message);
  }
  beam_arena_release(&worker->cx.arena, mark);
}

void beam_live_run(BeamLive *live, void *input, BeamPane pane) {
  live->worker.input = input;
  live->worker.cx.stamp.pane = pane;
  if (!live->worker.has_failed) run_loop(live, false);
}

static void run_to_end(BeamLive *live);

static void end_stage(BeamLive *live) {
  BeamWorker *worker = &live->worker;
  if (!worker->has_failed) beam_call_hook(worker, worker->stage->tear_down);
  beam_live_flush(worker);
  if (live->source->leave) live->source->leave(live->source, worker);
  live->source->close(live->source);
  live->has_ended = true;
  for (BeamSink *const *sink = worker->stage->sinks; *sink; sink++)
    if (--(*sink)->feeders == 0 && (*sink)->ops->leave) (*sink)->ops->leave(*sink, worker);
  if (stream.pulse) stream.pulse();
  for (BeamLive *later = live->next; later; later = later->next)
    if (later->has_started && !later->has_ended && later->fed_by && !later->fed_by->feeders)
      run_to_end(later);
  beam_live_flush(worker);
  free(worker->cx.state);
  beam_worker_free(worker);
}

// Called with the lock held, which is let go while a source waits.
static void run_to_end(BeamLive *live) {
  BeamSource *source = live->source;
  BeamWorker *worker = &live->worker;
  if (source->open) source->open(source);
  while (!is_stopped(live) && (source->may_block || source->fed_by || !beam_is_interrupted)) {
    if (source->may_block) beam_unlock(&stream.monitor);
    BeamNext next = source->next(source, worker);
    if (source->may_block) beam_lock(&stream.monitor);
    if (next == BEAM_NO_BUNDLE) break;
    run_loop(live, next == BEAM_BROKEN_BUNDLE);
    beam_live_flush(worker);
  }
  end_stage(live);
}

static void *run_thread(void *live) {
  beam_lock(&stream.monitor);
  run_to_end(live);
  stream.threads_running--;
  beam_notify(&stream.monitor);
  beam_unlock(&stream.monitor);
  return NULL;
}

static void mark_feeders(const BeamSink *goal) {
  for (BeamLive *live = stream.first; live; live = live->next) {
    if (live->is_needed) continue;
    for (BeamSink *const *sink = live->worker.stage->sinks; *sink; sink++) live->is_needed |= *sink == goal;
    live->is_needed |= !goal;
    if (live->is_needed && goal && live->fed_by) mark_feeders(live->fed_by);
  }
}

// Stages that are fed by others are set up first, so that they are ready for the first element.
static void start_stages(bool is_fed) {
  for (BeamLive *live = stream.first; live; live = live->next) {
    if (live->has_started || (is_fed ? !live->fed_by : !live->is_needed)) continue;
    live->has_started = true;
    beam_allocate(&live->worker.cx, 1);
    beam_stats_enter(&live->worker.cx);
    beam_call_hook(&live->worker, live->worker.stage->set_up);
    if (live->source->arm) live->source->arm(live->source, live);
    live->has_thread = live->source->may_block && beam_start_thread(&live->thread, run_thread, live);
    stream.threads_running += live->has_thread;
    if (!live->has_thread && !(is_fed && live->fed_by->feeders)) run_to_end(live);
  }
}

static void wait_for_threads(void) {
  BeamWorker worker = {.cx = {.outputs = stream.outputs, .locals = stream.locals}};
  while (stream.threads_running) {
    if (!stream.pulse_is_periodic) {
      beam_wait(&stream.monitor);
      continue;
    }
    beam_unlock(&stream.monitor);
    nanosleep(&(struct timespec){.tv_nsec = PULSE_NANOSECONDS}, NULL);
    beam_lock(&stream.monitor);
    stream.pulse();
    beam_live_flush(&worker);
  }
  beam_worker_free(&worker);
}

void beam_await(const BeamSink *goal) {
  if (!beam_is_streaming) return;
  beam_lock(&stream.monitor);
  stream.is_complete = !goal;
  if (!goal && stream.is_signalled) beam_is_interrupted = true;
  mark_feeders(goal);
  start_stages(true);
  if (stream.pulse) stream.pulse(); // some input may have ended while a view was made
  start_stages(false);
  wait_for_threads();
  beam_unlock(&stream.monitor);
  for (BeamLive *live = stream.first; live; live = live->next) {
    if (live->has_thread) pthread_join(live->thread, NULL);
    live->has_thread = false;
  }
  if (goal) return;
  BeamSink **sinks = (BeamSink **)stream.sinks.data;
  for (size_t i = 0; i < stream.sinks.size / sizeof(BeamSink *); i++)
    if (sinks[i]->ops->conclude) sinks[i]->ops->conclude(sinks[i]);
}
