// Merges sessions in a batch. Records are first grouped by key alone; each group's windows are merged, and
// its records go, still in input order, to a second shuffle by window and key.
#include "time/sessions.h"

#include "keyed/pile.h"

typedef struct {
  BeamStage stage;
  BeamShuffle *merged;
  bool is_per_key;
} Merge;

// Moves the window's end from the start of each key to just after it.
static void set_ends_aside(BeamSink *sink, BeamWorker *worker, BeamBuffer *records) {
  (void)sink;
  (void)worker;
  for (size_t at = 0; at < records->size;) {
    BeamRecord *record = (BeamRecord *)(records->data + at);
    uint64_t *key = (uint64_t *)(record + 1), end = key[0];
    record->key_size -= 8;
    for (size_t i = 0; i < record->key_size / 8; i++) key[i] = key[i + 1];
    key[record->key_size / 8] = end;
    at += record->size;
  }
}

void beam_sessions_init(BeamShuffle *shuffle, bool is_per_key) {
  static BeamSinkOps by_key;
  BeamShuffle *sessions = shuffle->sessions = beam_calloc(1, sizeof *sessions);
  beam_shuffle_init(sessions, shuffle->sink.step, shuffle->arrangement);
  shuffle->arrangement = is_per_key ? BEAM_GROUPED : BEAM_GLOBAL;
  shuffle->pile->is_keyed = is_per_key;
  by_key = *shuffle->sink.ops;
  by_key.seal = set_ends_aside;
  if (is_per_key) shuffle->sink.ops = &by_key;
}

static char *end_of(const Merge *merge, const BeamRecord *record) {
  return (char *)(merge->is_per_key ? beam_record_value(record) : beam_record_key(record));
}
static char *start_of(const Merge *merge, const BeamRecord *record) {
  return (char *)beam_record_value(record) + (merge->is_per_key ? 8 : 0);
}

static int64_t read_end(const Merge *merge, const BeamRecord *record) {
  return beam_take_key_int(&(const char *){end_of(merge, record)});
}

// `by_end` is sorted by the windows' ends. Going back from the last, each joins the session it overlaps.
static void merge_windows(const Merge *merge, const BeamRecord **by_end, size_t count) {
  while (count > 0) {
    size_t last = count;
    int64_t end = read_end(merge, by_end[count - 1]), start = end - 1;
    for (; count > 0 && read_end(merge, by_end[count - 1]) > start; count--)
      start = BEAM_MIN(start, (int64_t)beam_load64(start_of(merge, by_end[count - 1])));
    for (size_t i = count; i < last; i++) {
      beam_put_key_int(end_of(merge, by_end[i]), end);
      beam_put_value_int(start_of(merge, by_end[i]), start);
    }
  }
}

static void pass_on(BeamContext *cx, const Merge *merge, const BeamRecord *record) {
  BeamBuffer *out = beam_output(cx, &merge->merged->sink);
  BeamRecord *copy = (BeamRecord *)beam_buffer_reserve(out, record->size);
  beam_put_string((char *)copy, (BeamString){(const char *)record, record->size});
  out->size += record->size;
  if (merge->is_per_key) {
    copy->key_size += 8;
    memcpy(copy + 1, end_of(merge, record), 8);
    for (size_t at = 0; at < record->key_size; at += 8)
      memcpy((char *)(copy + 1) + 8 + at, beam_record_key(record) + at, 8);
  }
  beam_wrote(cx, out);
}

static void merge_group(BeamContext *cx, const Merge *merge, BeamRecords group) {
  size_t count = (size_t)(group.end - group.next);
  if (count == 0) return;
  BeamMark mark = cx->arena.top;
  const BeamRecord **by_end =
      memcpy(beam_allocate(cx, count * sizeof(BeamRecord *)), group.next, count * sizeof(BeamRecord *));
  beam_sort_records(by_end, count, merge->is_per_key ? by_end[0]->key_size / 8 : 0, beam_text_begin(cx));
  merge_windows(merge, by_end, count);
  for (; group.next < group.end; group.next++) pass_on(cx, merge, *group.next);
  beam_arena_release(&cx->arena, mark);
}

static bool merge_bundle(BeamContext *cx) {
  const Merge *merge = (const Merge *)beam_worker(cx)->stage;
  BeamRecords records = beam_records(cx);
  if (!merge->is_per_key) merge_group(cx, merge, records);
  for (BeamRecords group; merge->is_per_key && beam_next_group(&records, &group);)
    merge_group(cx, merge, group);
  return true;
}

void beam_sessions_merge(BeamShuffle *shuffle) {
  Merge merge = {
      .stage = {.loop = merge_bundle, .sinks = (BeamSink *const[]){&shuffle->sessions->sink, NULL}},
      .merged = shuffle->sessions,
      .is_per_key = shuffle->arrangement == BEAM_GROUPED};
  beam_run_stage(&merge.stage, beam_shuffle_source(shuffle));
}
