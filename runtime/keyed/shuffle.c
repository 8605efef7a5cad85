// Fills a pile from a stage's bundles, and hands its slices to the next stage.
#include "keyed/shuffle.h"

#include "keyed/pile.h"

#include <stdlib.h>

typedef struct {
  BeamSource source;
  BeamPile *pile;
  BeamBuffer slices;
  _Atomic size_t next;
} ShuffleSource;

typedef struct {
  BeamBuffer data, records, scratch;
} Local;

static void commit_records(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  beam_pile_append(((BeamShuffle *)sink)->pile, worker, records->data, records->size);
}

void beam_shuffle_init(BeamShuffle *shuffle, const BeamStep *step, BeamArrangement arrangement) {
  static const BeamSinkOps ops = {.commit = commit_records};
  beam_sink_init(&shuffle->sink, &ops, step);
  shuffle->arrangement = arrangement;
  shuffle->pile = beam_pile_new(step, arrangement == BEAM_SORTED || arrangement == BEAM_GROUPED);
}

static void commit_wanted(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  BeamShuffle *shuffle = (BeamShuffle *)sink;
  size_t size = 0;
  for (; size < records->size && shuffle->wanted > 0; shuffle->wanted--)
    size += ((const BeamRecord *)(records->data + size))->size;
  beam_pile_append(shuffle->pile, worker, records->data, size);
  sink->is_full = shuffle->wanted == 0;
}

void beam_limit_init(BeamShuffle *shuffle, const BeamStep *step, int64_t count) {
  static const BeamSinkOps ops = {.commit = commit_wanted};
  if (count < 0) beam_step_die(step, "Limit cannot be negative, but it is %lld", (long long)count);
  beam_shuffle_init(shuffle, step, BEAM_IN_ORDER);
  shuffle->sink.ops = &ops;
  shuffle->sink.is_full = count == 0;
  shuffle->wanted = count;
}

static void list_records(Local *local, size_t size) {
  const BeamRecord **out = (const BeamRecord **)beam_buffer_reserve(&local->records, size);
  const BeamRecord *record = (const BeamRecord *)local->data.data;
  for (; (const char *)record < local->data.data + size; record = beam_record_after(record)) *out++ = record;
  beam_buffer_advance(&local->records, (const char *)out);
}

static BeamNext next_slice(BeamSource *source, BeamWorker *worker) {
  ShuffleSource *shuffle = (ShuffleSource *)source;
  size_t index = shuffle->next++;
  if (index >= shuffle->slices.size / sizeof(BeamSlice)) return BEAM_NO_BUNDLE;
  const BeamSlice *slice = (const BeamSlice *)shuffle->slices.data + index;
  Local *local = worker->input ? worker->input : (worker->input = beam_calloc(1, sizeof(Local)));
  worker->place.index = (int64_t)index;
  local->records.size = 0;
  beam_slice_read(slice, beam_buffer_reserve(&local->data, slice->size));
  list_records(local, slice->size);
  if (!slice->is_sorted)
    beam_sort_records((const BeamRecord **)local->records.data, local->records.size / sizeof(BeamRecord *),
                      &local->scratch);
  return BEAM_BUNDLE;
}

BeamRecords beam_records(BeamContext *cx) {
  const BeamBuffer *records = &((Local *)beam_worker(cx)->input)->records;
  return (BeamRecords){(const BeamRecord **)records->data,
                       (const BeamRecord **)(records->data + records->size)};
}

static void free_local(BeamSource *source, BeamWorker *worker) {
  (void)source;
  Local *local = worker->input;
  if (!local) return;
  beam_buffer_free(&local->data);
  beam_buffer_free(&local->records);
  beam_buffer_free(&local->scratch);
  free(local);
}

static void close_shuffle(BeamSource *source) {
  ShuffleSource *shuffle = (ShuffleSource *)source;
  beam_pile_free(shuffle->pile);
  beam_buffer_free(&shuffle->slices);
  free(shuffle);
}

BeamSource *beam_shuffle_source(BeamShuffle *shuffle) {
  ShuffleSource *source = beam_calloc(1, sizeof *source);
  source->pile = shuffle->pile;
  shuffle->pile = NULL;
  beam_pile_split(source->pile, shuffle->arrangement >= BEAM_GROUPED, &source->slices);
  if (shuffle->arrangement == BEAM_GLOBAL && source->slices.size == 0)
    beam_append_bytes(&source->slices, &(BeamSlice){.pile = source->pile}, sizeof(BeamSlice));
  source->source = (BeamSource){next_slice,
                                free_local,
                                close_shuffle,
                                shuffle->sink.step,
                                (int64_t)(source->slices.size / sizeof(BeamSlice)),
                                false};
  return &source->source;
}
