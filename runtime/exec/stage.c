// Runs a stage's bundles on threads and commits their results in input order.
//
// A thread that finishes out of turn parks its result and takes another bundle. Whoever completes the
// earliest result commits all that is ready. Parked results are bounded: past the bound a thread waits, or,
// if it is ahead by a whole file, puts its result on disk so that compressed files still run side by side.
#include "exec/worker.h"

#include "exec/progress.h"
#include "exec/queue.h"
#include "exec/stats.h"
#include "exec/streaming.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { PARKED_PER_THREAD = 2 << 20, LARGEST_KEPT_BUFFERS = 4 << 20 };

typedef struct Outputs {
  struct Outputs *next_free;
  BeamBuffer buffers[];
} Outputs;

typedef struct {
  BeamPlace place;
  int64_t part;
  bool ends_bundle;
  Outputs *outputs;   // NULL if they are on disk
  int64_t stashed_at; // and -1 if there are none
  size_t memory;
  char *failure;
} Result;

typedef struct Run {
  const BeamStage *stage;
  BeamSource *source;
  int64_t ordinal, bundles_done;
  BeamSink **sinks; // one for each slot in use
  int sink_count;
  BeamMonitor monitor;
  BeamQueue parked;
  size_t parked_memory;
  Result due; // the place and part that is to be committed next
  bool is_committing;
  Outputs *free_outputs;
  int stash_fd;
  int64_t stash_size;
} Run;

static int slot_count;

void beam_sink_init(BeamSink *sink, const BeamSinkOps *ops, const BeamStep *step) {
  sink->ops = ops;
  sink->step = step;
  sink->slot = slot_count++;
}

size_t beam_slot_count(void) { return (size_t)slot_count; }

static bool precedes(const void *first, const void *second) {
  const Result *a = first, *b = second;
  if (a->place.lane != b->place.lane) return a->place.lane < b->place.lane;
  return a->place.index != b->place.index ? a->place.index < b->place.index : a->part < b->part;
}

static Outputs *outputs_of(BeamBuffer *buffers) {
  return (Outputs *)((char *)buffers - offsetof(Outputs, buffers));
}

static Outputs *take_outputs(Run *run) {
  beam_lock(&run->monitor);
  Outputs *outputs = run->free_outputs;
  if (outputs) run->free_outputs = outputs->next_free;
  beam_unlock(&run->monitor);
  return outputs ? outputs : beam_calloc(1, sizeof(Outputs) + sizeof(BeamBuffer) * (size_t)slot_count);
}

static size_t memory_of(const Run *run, const Outputs *outputs) {
  size_t memory = sizeof(Result) + sizeof(BeamBuffer) * (size_t)run->sink_count;
  for (int i = 0; i < run->sink_count; i++) memory += outputs->buffers[run->sinks[i]->slot].capacity;
  return memory;
}

static void recycle_outputs(Run *run, Outputs *outputs) {
  bool is_bloated = memory_of(run, outputs) > LARGEST_KEPT_BUFFERS;
  for (int i = 0; i < run->sink_count; i++) {
    BeamBuffer *buffer = &outputs->buffers[run->sinks[i]->slot];
    if (is_bloated && buffer->size < buffer->capacity / 4) beam_buffer_free(buffer);
    buffer->size = 0;
  }
  beam_lock(&run->monitor);
  outputs->next_free = run->free_outputs;
  run->free_outputs = outputs;
  beam_unlock(&run->monitor);
}

static _Noreturn void stash_failed(const Run *run) {
  beam_step_die(run->source->step, "cannot keep results in %s: %s", beam_limits.temp_dir, strerror(errno));
}

// On disk a result is the sizes of its buffers, then their contents.
static void stash(Run *run, Result *result) {
  BeamBuffer image = {0};
  for (int i = 0; i < run->sink_count; i++)
    beam_append_bytes(&image, &result->outputs->buffers[run->sinks[i]->slot].size, sizeof(size_t));
  size_t header_size = image.size;
  for (int i = 0; i < run->sink_count; i++) {
    const BeamBuffer *buffer = &result->outputs->buffers[run->sinks[i]->slot];
    beam_append_bytes(&image, buffer->data, buffer->size);
  }
  if (image.size > header_size) {
    beam_lock(&run->monitor);
    if (run->stash_fd < 0) run->stash_fd = beam_temp_file(beam_limits.temp_dir);
    if (run->stash_fd < 0) stash_failed(run);
    result->stashed_at = run->stash_size;
    run->stash_size += (int64_t)image.size;
    beam_unlock(&run->monitor);
    if (!beam_write_fully(run->stash_fd, image.data, image.size, result->stashed_at)) stash_failed(run);
  }
  beam_buffer_free(&image);
  recycle_outputs(run, result->outputs);
  result->outputs = NULL;
  result->memory = 0;
}

static Outputs *unstash(Run *run, int64_t offset) {
  Outputs *outputs = take_outputs(run);
  int64_t data_offset = offset + (int64_t)sizeof(size_t) * run->sink_count;
  for (int i = 0; offset >= 0 && i < run->sink_count; i++, offset += (int64_t)sizeof(size_t)) {
    BeamBuffer *buffer = &outputs->buffers[run->sinks[i]->slot];
    size_t size = 0;
    if (!beam_read_fully(run->stash_fd, &size, sizeof size, offset)) stash_failed(run);
    if (!beam_read_fully(run->stash_fd, beam_buffer_reserve(buffer, size), size, data_offset))
      stash_failed(run);
    buffer->size = size;
    data_offset += (int64_t)size;
  }
  return outputs;
}

// Returns whether any sink wants more.
static bool commit_outputs(Run *run, BeamWorker *worker, Outputs *outputs) {
  bool wants_more = run->sink_count == 0;
  for (int i = 0; i < run->sink_count; i++) {
    BeamSink *sink = run->sinks[i];
    BeamBuffer *buffer = &outputs->buffers[sink->slot];
    if (buffer->size && sink->ops->commit) sink->ops->commit(sink, worker, buffer);
    wants_more |= !sink->is_full;
  }
  return wants_more || run->stage->has_checks;
}

static void advance(Run *run, const Result *result) {
  run->parked_memory -= result->memory;
  if (!result->ends_bundle)
    run->due.part++;
  else if (result->place.ends_lane)
    run->due = (Result){.place.lane = result->place.lane + 1};
  else
    run->due = (Result){.place = {.lane = result->place.lane, .index = result->place.index + 1}};
}

// Called and returns with the lock held.
static void commit_ready(Run *run, BeamWorker *worker) {
  while (!run->is_committing && !run->source->is_stopped && run->parked.count &&
         !precedes(&run->due, beam_queue_first(&run->parked))) {
    Result *result = beam_queue_pop(&run->parked);
    run->is_committing = true;
    beam_unlock(&run->monitor);
    Outputs *outputs = result->outputs ? result->outputs : unstash(run, result->stashed_at);
    bool wants_more = commit_outputs(run, worker, outputs);
    run->bundles_done += result->ends_bundle;
    beam_progress_update(run->source, run->bundles_done);
    if (result->failure && wants_more) {
      beam_run_jobs(worker);
      beam_exit_with(result->failure);
    }
    beam_lock(&run->monitor);
    advance(run, result);
    run->is_committing = false;
    run->source->is_stopped = !wants_more;
    beam_notify(&run->monitor);
    beam_unlock(&run->monitor);
    beam_run_jobs(worker);
    recycle_outputs(run, outputs);
    free(result->failure);
    free(result);
    beam_lock(&run->monitor);
  }
}

static bool is_crowded(const Run *run) {
  return run->parked_memory > PARKED_PER_THREAD * (size_t)beam_limits.threads;
}

static void submit(BeamWorker *worker, bool ends_bundle) {
  Run *run = worker->run;
  Outputs *outputs = outputs_of(worker->cx.outputs);
  for (int i = 0; i < run->sink_count; i++)
    if (run->sinks[i]->ops->seal)
      run->sinks[i]->ops->seal(run->sinks[i], worker, &outputs->buffers[run->sinks[i]->slot]);
  // Once the result is parked, another thread may free it, so this one keeps a copy.
  Result own = {.place = worker->place,
                .part = worker->part++,
                .ends_bundle = ends_bundle,
                .outputs = outputs,
                .stashed_at = -1,
                .memory = memory_of(run, outputs)};
  Result *result = beam_malloc(sizeof *result);
  *result = own;
  if (worker->has_failed) result->failure = beam_failure_message(worker);
  beam_lock(&run->monitor);
  if (is_crowded(run) && result->place.lane > run->due.place.lane) {
    beam_unlock(&run->monitor);
    stash(run, result);
    beam_lock(&run->monitor);
  }
  bool holds_memory = result->memory > 0;
  beam_queue_push(&run->parked, result);
  run->parked_memory += result->memory;
  commit_ready(run, worker);
  // After a failure this thread's state may be half-changed, so it waits for the run to end.
  while (!run->source->is_stopped &&
         (worker->has_failed || (holds_memory && is_crowded(run) && !precedes(&own, &run->due))))
    beam_wait(&run->monitor);
  beam_unlock(&run->monitor);
  worker->cx.outputs = take_outputs(run)->buffers;
}

void beam_flush(BeamContext *cx) {
  if (beam_is_streaming)
    beam_live_flush(beam_worker(cx));
  else
    submit(beam_worker(cx), false);
}

BeamPosition beam_position(BeamContext *cx) {
  static int64_t streamed;
  BeamWorker *worker = beam_worker(cx);
  if (beam_is_streaming) return (BeamPosition){.element = streamed++};
  return (BeamPosition){worker->run->ordinal << 22 | worker->place.lane, worker->place.index,
                        worker->positions_taken++};
}

bool beam_run_loop(BeamWorker *worker, const BeamStep *broken) {
  worker->has_failed = !(broken ? beam_failed(&worker->cx, broken->site, broken, NULL, NULL)
                                : worker->stage->loop(&worker->cx));
  return !worker->has_failed;
}

void beam_call_hook(BeamWorker *worker, bool (*hook)(BeamContext *)) {
  worker->origin = (BeamOrigin){0};
  if (hook && !hook(&worker->cx)) beam_exit_with(beam_failure_message(worker));
}

static void run_bundles(Run *run, BeamWorker *worker) {
  BeamContext *cx = &worker->cx;
  beam_allocate(cx, 1); // so that releasing each element's memory finds a chunk in place
  BeamMark empty = cx->arena.top;
  while (!run->source->is_stopped) {
    BeamNext next = run->source->next(run->source, worker);
    if (next == BEAM_NO_BUNDLE) break;
    worker->part = 0;
    beam_run_loop(worker, next == BEAM_BROKEN_BUNDLE ? run->source->step : NULL);
    submit(worker, true);
    if (!worker->has_failed) beam_arena_release(&cx->arena, empty);
  }
}

static void run_worker(void *shared) {
  Run *run = shared;
  BeamWorker worker = {.stage = run->stage, .run = run};
  worker.cx.outputs = take_outputs(run)->buffers;
  worker.cx.locals = beam_calloc((size_t)slot_count, sizeof(void *));
  worker.cx.state = beam_calloc(1, run->stage->state_size);
  for (int i = 0; i < run->sink_count; i++)
    if (run->sinks[i]->ops->enter) run->sinks[i]->ops->enter(run->sinks[i], &worker);
  beam_stats_enter(&worker.cx);
  beam_call_hook(&worker, run->stage->set_up);
  run_bundles(run, &worker);
  if (!worker.has_failed) beam_call_hook(&worker, run->stage->tear_down);
  for (int i = 0; i < run->sink_count; i++)
    if (run->sinks[i]->ops->leave) run->sinks[i]->ops->leave(run->sinks[i], &worker);
  if (run->source->leave) run->source->leave(run->source, &worker);
  recycle_outputs(run, outputs_of(worker.cx.outputs));
  free(worker.cx.locals);
  free(worker.cx.state);
  beam_worker_free(&worker);
}

static void begin_sinks(Run *run) {
  int count = 0;
  while (run->stage->sinks[count]) count++;
  run->sinks = beam_calloc((size_t)count, sizeof(BeamSink *));
  bool *is_listed = beam_calloc((size_t)slot_count, sizeof(bool));
  for (int i = 0; i < count; i++) {
    BeamSink *sink = run->stage->sinks[i];
    if (sink->ops->begin) sink->ops->begin(sink);
    if (!is_listed[sink->slot]) run->sinks[run->sink_count++] = sink;
    is_listed[sink->slot] = true;
  }
  free(is_listed);
}

static void free_run(Run *run) {
  while (run->parked.count) {
    Result *result = beam_queue_pop(&run->parked);
    if (result->outputs) recycle_outputs(run, result->outputs);
    free(result->failure);
    free(result);
  }
  while (run->free_outputs) {
    Outputs *outputs = run->free_outputs;
    run->free_outputs = outputs->next_free;
    for (int i = 0; i < run->sink_count; i++) beam_buffer_free(&outputs->buffers[run->sinks[i]->slot]);
    free(outputs);
  }
  if (run->stash_fd >= 0) close(run->stash_fd);
  free(run->parked.items);
  free(run->sinks);
}

void beam_run_batch(const BeamStage *stage, BeamSource *source, int64_t ordinal) {
  beam_progress_begin();
  if (source->open) source->open(source);
  Run run = {
      .stage = stage, .source = source, .ordinal = ordinal, .parked.precedes = precedes, .stash_fd = -1};
  begin_sinks(&run);
  beam_parallel(source->most_bundles, run_worker, &run);
  source->close(source);
  free_run(&run);
  beam_progress_end();
}

void beam_run_stage(const BeamStage *stage, BeamSource *source) {
  static int64_t stages_run;
  if (beam_cluster)
    beam_cluster->run_stage(stage, source);
  else if (beam_is_streaming)
    beam_live_add(stage, source);
  else
    beam_run_batch(stage, source, stages_run++);
}
