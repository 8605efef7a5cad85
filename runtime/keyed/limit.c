// Drops the records that a Limit will not take, as they arrive.
#include "keyed/limit.h"

#include "keyed/pile.h"

#include <stdlib.h>

enum { FEWEST_RIVALS = 1024 };

// The records that may yet be among the first by key.
typedef struct BeamLeaders {
  BeamBuffer records, spare, order, scratch;
  size_t count;
  BeamMonitor lock;
  BeamBuffer bar; // under the lock: the record that a newcomer has to beat, if there is one yet
} Leaders;

static void commit_wanted(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  BeamShuffle *shuffle = (BeamShuffle *)sink;
  size_t size = 0;
  for (; size < records->size && shuffle->wanted > 0; shuffle->wanted--)
    size += beam_record_at(records, size)->size;
  beam_pile_append(shuffle->pile, worker, records->data, size);
  sink->is_full = shuffle->wanted == 0;
}

void beam_limit_init(BeamShuffle *shuffle, const BeamStep *step, int64_t count) {
  static const BeamSinkOps ops = {BEAM_SINK_SHUFFLE, .commit = commit_wanted};
  beam_shuffle_init(shuffle, step, BEAM_IN_ORDER);
  shuffle->sink.ops = &ops;
  shuffle->sink.is_full = count == 0;
  shuffle->is_limit = true;
  shuffle->wanted = count;
}

static void keep_first(Leaders *leaders, size_t wanted) {
  BeamRecords all = beam_list_records(&leaders->records, &leaders->order);
  beam_sort_records((const BeamRecord **)leaders->order.data, leaders->count, 0, &leaders->scratch);
  BeamBuffer kept = leaders->spare;
  kept.size = 0;
  for (size_t i = 0; i < wanted; i++) beam_append_bytes(&kept, all.next[i], all.next[i]->size);
  beam_lock(&leaders->lock);
  leaders->bar.size = 0;
  beam_append_bytes(&leaders->bar, all.next[wanted - 1], all.next[wanted - 1]->size);
  beam_unlock(&leaders->lock);
  leaders->spare = leaders->records;
  leaders->records = kept;
  leaders->count = wanted;
}

static void pile_leaders(BeamShuffle *shuffle) {
  Leaders *leaders = shuffle->leaders;
  beam_pile_write(shuffle->pile, leaders->records.data, leaders->records.size);
  beam_buffer_free(&leaders->records);
  beam_buffer_free(&leaders->spare);
  beam_buffer_free(&leaders->order);
  beam_buffer_free(&leaders->scratch);
  shuffle->flush = NULL;
}

static bool beats(const BeamRecord *record, const BeamBuffer *bar) {
  return bar->size == 0 || beam_compare_keys(record, beam_record_at(bar, 0), 0) < 0;
}

// Most records are dropped here, in parallel. The bar comes from earlier bundles, so it wins a tie.
static void drop_beaten(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  (void)worker;
  Leaders *leaders = ((BeamShuffle *)sink)->leaders;
  BeamBuffer bar = {0};
  beam_lock(&leaders->lock);
  beam_append_bytes(&bar, leaders->bar.data, leaders->bar.size);
  beam_unlock(&leaders->lock);
  size_t kept = 0;
  for (size_t at = 0, size; at < records->size; at += size) {
    size = beam_record_at(records, at)->size;
    if (!beats(beam_record_at(records, at), &bar)) continue;
    memmove(records->data + kept, records->data + at, size);
    kept += size;
  }
  records->size = kept;
  beam_buffer_free(&bar);
}

static void enter_rivals(Leaders *leaders, const BeamBuffer *records, size_t wanted) {
  for (size_t at = 0; at < records->size; at += beam_record_at(records, at)->size) {
    const BeamRecord *record = beam_record_at(records, at);
    if (!beats(record, &leaders->bar)) continue;
    beam_append_bytes(&leaders->records, record, record->size);
    if (++leaders->count >= 2 * wanted + FEWEST_RIVALS) keep_first(leaders, wanted);
  }
}

// If the leaders outgrow their share of memory, this becomes a plain sort.
static void commit_rivals(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  BeamShuffle *shuffle = (BeamShuffle *)sink;
  if (shuffle->flush && shuffle->leaders->records.size > BEAM_MIN(beam_limits.memory / 32, 16 << 20))
    pile_leaders(shuffle);
  if (shuffle->flush)
    enter_rivals(shuffle->leaders, records, (size_t)BEAM_MIN(BEAM_MAX(shuffle->wanted, 1), INT32_MAX));
  else
    beam_pile_append(shuffle->pile, worker, records->data, records->size);
}

void beam_limited_sort_init(BeamShuffle *shuffle, const BeamStep *step, int64_t count) {
  static const BeamSinkOps ops = {BEAM_SINK_SHUFFLE, .seal = drop_beaten, .commit = commit_rivals};
  beam_shuffle_init(shuffle, step, BEAM_SORTED);
  shuffle->sink.ops = &ops;
  shuffle->wanted = count;
  shuffle->leaders = beam_calloc(1, sizeof(Leaders));
  shuffle->flush = pile_leaders;
}
