// Fills a pile from a stage's bundles, and hands its slices to the next stage.
#include "keyed/shuffle.h"

#include "keyed/hot_key.h"

#include <stdlib.h>

// A slice, which is one bundle unless it is a join's hot key.
typedef struct {
  BeamSlice slice;
  BeamHotKey *hot_key;
} Task;

typedef struct {
  BeamSource source;
  BeamShuffle *shuffle;
  BeamBuffer tasks;
  BeamMonitor monitor; // over the rest
  size_t next_task, next_in_task;
  int64_t next_bundle;
  size_t claimed; // by the large groups that threads hold
} ShuffleSource;

typedef struct {
  BeamRecords bundle;
  BeamBuffer data, records, scratch;
  size_t claim;
} Local;

void beam_shuffle_commit(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  beam_pile_append(((BeamShuffle *)sink)->pile, worker, records->data, records->size);
}

void beam_shuffle_init(BeamShuffle *shuffle, const BeamStep *step, BeamArrangement arrangement) {
  static const BeamSinkOps ops = {BEAM_SINK_SHUFFLE, .commit = beam_shuffle_commit};
  beam_sink_init(&shuffle->sink, &ops, step);
  shuffle->arrangement = arrangement;
  shuffle->watermark = INT64_MIN;
  shuffle->pile = beam_pile_new(step, arrangement != BEAM_IN_ORDER && arrangement != BEAM_GLOBAL);
}

// What the large groups of all threads may take together.
static size_t room_for_groups(void) { return beam_limits.memory / 3 + (12 << 20); }

static size_t task_count(const ShuffleSource *s) { return s->tasks.size / sizeof(Task); }
static const Task *task_at(const ShuffleSource *s, size_t index) {
  return (const Task *)s->tasks.data + index;
}
static size_t bundles_in(const Task *task) { return task->hot_key ? beam_hot_key_bundles(task->hot_key) : 1; }

static size_t claim_of(const Task *task) {
  return task->hot_key || task->slice.size <= beam_largest_slice() ? 0 : task->slice.size;
}

static void free_buffers(ShuffleSource *s, Local *local) {
  beam_buffer_free(&local->data);
  beam_buffer_free(&local->records);
  beam_buffer_free(&local->scratch);
  beam_lock(&s->monitor);
  s->claimed -= local->claim;
  beam_notify(&s->monitor);
  beam_unlock(&s->monitor);
  local->claim = 0;
}

// Memory is claimed in the order of the bundles, so that none waits for a later one. NULL at the end.
static const Task *take_bundle(ShuffleSource *s, BeamWorker *worker, size_t *number_in_task) {
  beam_lock(&s->monitor);
  while (s->claimed && s->next_task < task_count(s) &&
         s->claimed + claim_of(task_at(s, s->next_task)) > room_for_groups())
    beam_wait(&s->monitor);
  const Task *task = s->next_task < task_count(s) ? task_at(s, s->next_task) : NULL;
  if (task) {
    s->claimed += ((Local *)worker->input)->claim = claim_of(task);
    worker->place.index = s->next_bundle++;
    *number_in_task = s->next_in_task++;
    if (s->next_in_task == bundles_in(task)) {
      s->next_task++;
      s->next_in_task = 0;
    }
  }
  beam_unlock(&s->monitor);
  return task;
}

static BeamNext next_bundle(BeamSource *source, BeamWorker *worker) {
  ShuffleSource *s = (ShuffleSource *)source;
  Local *local = worker->input ? worker->input : (worker->input = beam_calloc(1, sizeof(Local)));
  if (local->claim) free_buffers(s, local);
  size_t number = 0;
  const Task *task = take_bundle(s, worker, &number);
  if (!task) return BEAM_NO_BUNDLE;
  local->data.size = 0;
  BeamBuffer in_place = task->hot_key ? (BeamBuffer){0} : beam_slice_in_place(&task->slice);
  if (task->hot_key)
    beam_hot_key_read(task->hot_key, number, &local->data);
  else if (!in_place.data)
    beam_slice_read(&task->slice, &local->data);
  local->bundle = beam_list_records(in_place.data ? &in_place : &local->data, &local->records);
  // Accumulators may still point into their tables' memory, at random.
  if (s->shuffle->pointers && s->shuffle->pile->arenas.size)
    for (BeamRecords all = local->bundle; all.next < all.end; all.next++)
      beam_prefetch_pointed(s->shuffle->pointers, beam_record_value(*all.next));
  if (!task->slice.is_sorted)
    beam_sort_records((const BeamRecord **)local->records.data,
                      (size_t)(local->bundle.end - local->bundle.next), 0, &local->scratch);
  return BEAM_BUNDLE;
}

BeamRecords beam_records(BeamContext *cx) { return *(const BeamRecords *)beam_worker(cx)->input; }

static void free_local(BeamSource *source, BeamWorker *worker) {
  if (worker->input) free_buffers((ShuffleSource *)source, worker->input);
  free(worker->input);
}

static void close_shuffle(BeamSource *source) {
  ShuffleSource *s = (ShuffleSource *)source;
  for (size_t i = 0; i < task_count(s); i++) beam_hot_key_free(task_at(s, i)->hot_key);
  beam_pile_free(s->shuffle->pile);
  s->shuffle->pile = NULL;
  s->shuffle->watermark = INT64_MAX;
  beam_buffer_free(&s->tasks);
  free(s);
}

static void add_task(ShuffleSource *s, Task task) {
  beam_append_bytes(&s->tasks, &task, sizeof task);
  s->source.most_bundles += (int64_t)bundles_in(&task);
}

static void add_pieces(ShuffleSource *s, const BeamSlice *whole) {
  BeamBuffer pieces = {0};
  beam_slice_cut(whole, &pieces);
  for (size_t at = 0; at < pieces.size; at += sizeof(BeamSlice))
    add_task(s, (Task){.slice = *(const BeamSlice *)(pieces.data + at)});
  beam_buffer_free(&pieces);
}

static void add_slice(ShuffleSource *s, const BeamSlice *slice) {
  BeamArrangement arrangement = s->shuffle->arrangement;
  if (slice->is_sorted && (arrangement == BEAM_IN_ORDER || arrangement == BEAM_SORTED))
    add_pieces(s, slice);
  else if (slice->is_sorted && arrangement == BEAM_JOINED && slice->size > beam_largest_slice())
    add_task(s, (Task){*slice, beam_hot_key_new(slice)});
  else if (slice->is_sorted && slice->size > room_for_groups())
    beam_step_die(s->source.step,
                  "the values of one key take %zu MiB, which does not fit in memory: raise --memory, or "
                  "combine them instead of listing them",
                  slice->size >> 20);
  else
    add_task(s, (Task){.slice = *slice});
}

static void open_shuffle(BeamSource *source) {
  ShuffleSource *s = (ShuffleSource *)source;
  BeamShuffle *shuffle = s->shuffle;
  if (shuffle->flush) shuffle->flush(shuffle);
  BeamBuffer slices = {0};
  beam_pile_split(shuffle->pile, &slices);
  for (size_t at = 0; at < slices.size; at += sizeof(BeamSlice))
    add_slice(s, (const BeamSlice *)(slices.data + at));
  if (shuffle->arrangement == BEAM_GLOBAL && slices.size == 0)
    add_task(s, (Task){.slice = beam_whole_pile(shuffle->pile)});
  beam_buffer_free(&slices);
}

BeamSource *beam_shuffle_source(BeamShuffle *shuffle) {
  ShuffleSource *s = beam_calloc(1, sizeof *s);
  s->shuffle = shuffle;
  s->source = (BeamSource){next_bundle,        free_local,           close_shuffle,
                           shuffle->sink.step, .open = open_shuffle, .fed_by = &shuffle->sink};
  return &s->source;
}
