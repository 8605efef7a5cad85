// Fills a pile from a stage's bundles, and hands its slices to the next stage.
#include "keyed/shuffle.h"

#include "keyed/pile.h"

#include <stdlib.h>

typedef struct {
  BeamSource source;
  BeamShuffle *shuffle;
  BeamBuffer slices;
  _Atomic size_t next;
} ShuffleSource;

typedef struct {
  BeamRecords bundle;
  BeamBuffer data, records, scratch;
} Local;

static void commit_records(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  beam_pile_append(((BeamShuffle *)sink)->pile, worker, records->data, records->size);
}

void beam_shuffle_init(BeamShuffle *shuffle, const BeamStep *step, BeamArrangement arrangement) {
  static const BeamSinkOps ops = {.commit = commit_records};
  beam_sink_init(&shuffle->sink, &ops, step);
  shuffle->arrangement = arrangement;
  shuffle->watermark = INT64_MIN;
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

  beam_shuffle_init(shuffle, step, BEAM_IN_ORDER);
  shuffle->sink.ops = &ops;
  shuffle->sink.is_full = count == 0;
  shuffle->wanted = count;
}

static void list_records(Local *local, size_t size) {
  const BeamRecord **out = (const BeamRecord **)beam_buffer_reserve(&local->records, size);
  const BeamRecord *record = (const BeamRecord *)local->data.data;
  for (; (const char *)record < local->data.data + size; record = beam_record_after(record)) *out++ = record;
  local->bundle = (BeamRecords){(const BeamRecord **)local->records.data, out};
}

static BeamNext next_slice(BeamSource *source, BeamWorker *worker) {
  ShuffleSource *shuffle = (ShuffleSource *)source;
  size_t index = shuffle->next++;
  if (index >= shuffle->slices.size / sizeof(BeamSlice)) return BEAM_NO_BUNDLE;
  const BeamSlice *slice = (const BeamSlice *)shuffle->slices.data + index;
  Local *local = worker->input ? worker->input : (worker->input = beam_calloc(1, sizeof(Local)));
  worker->place.index = (int64_t)index;

  beam_slice_read(slice, beam_buffer_reserve(&local->data, slice->size));
  list_records(local, slice->size);
  if (!slice->is_sorted)
    beam_sort_records((const BeamRecord **)local->records.data,
                      (size_t)(local->bundle.end - local->bundle.next), 0, &local->scratch);
  return BEAM_BUNDLE;
}

BeamRecords beam_records(BeamContext *cx) { return *(const BeamRecords *)beam_worker(cx)->input; }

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
  ShuffleSource *s = (ShuffleSource *)source;
  beam_pile_free(s->shuffle->pile);
  s->shuffle->pile = NULL;
  s->shuffle->watermark = INT64_MAX;
  beam_buffer_free(&s->slices);
  free(s);
}

static void split_pile(BeamSource *source) {
  ShuffleSource *s = (ShuffleSource *)source;
  beam_pile_split(s->shuffle->pile, s->shuffle->arrangement >= BEAM_GROUPED, &s->slices);
  if (s->shuffle->arrangement == BEAM_GLOBAL && s->slices.size == 0)
    beam_append_bytes(&s->slices, &(BeamSlice){.pile = s->shuffle->pile}, sizeof(BeamSlice));
  source->most_bundles = (int64_t)(s->slices.size / sizeof(BeamSlice));
}

BeamSource *beam_shuffle_source(BeamShuffle *shuffle) {
  ShuffleSource *s = beam_calloc(1, sizeof *s);
  s->shuffle = shuffle;
  s->source = (BeamSource){next_slice,         free_local,         close_shuffle,
                           shuffle->sink.step, .open = split_pile, .fed_by = &shuffle->sink};
  return &s->source;
}
