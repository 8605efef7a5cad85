// A shuffle is the sink of one or more stages and then the source of the next, as generated code uses it.
#pragma once

#include "keyed/record.h"

typedef enum {
  BEAM_IN_ORDER, // as the records came
  BEAM_SORTED,   // by key, and then as they came
  BEAM_GROUPED,  // likewise, with all of a key's records in one bundle
  BEAM_JOINED,   // likewise, or with some from each of its two sides, so that every pair is in one bundle
  BEAM_GLOBAL,   // all in one group, even if there are none
} BeamArrangement;

typedef struct BeamShuffle {
  BeamSink sink;
  BeamArrangement arrangement;
  struct BeamPile *pile;
  const BeamType *pointers;            // those in a combine's values, or NULL
  void (*flush)(struct BeamShuffle *); // piles what it has held back, once all has come; may be NULL
  // For a Limit.
  bool is_limit;
  int64_t wanted;
  struct BeamLeaders *leaders;
  // For event time.
  int64_t watermark;            // of what comes out of it
  struct BeamWaiter *waiter;    // which takes its records, in a stream
  struct BeamShuffle *sessions; // where they go once merged, in a batch
} BeamShuffle;

void beam_shuffle_init(BeamShuffle *shuffle, const BeamStep *step, BeamArrangement arrangement);

// The `commit` of its sink.
void beam_shuffle_commit(BeamSink *sink, BeamWorker *worker, BeamBuffer *records);

// Follows the last stage that feeds the shuffle, and empties it.
BeamSource *beam_shuffle_source(BeamShuffle *shuffle);

// The records of this thread's bundle. A source's input starts with them.
BeamRecords beam_records(BeamContext *cx);

// Takes the records that have the next key.
BEAM_INLINE bool beam_next_group(BeamRecords *records, BeamRecords *group) {
  if (records->next == records->end) return false;
  group->next = records->next;
  while (++records->next < records->end && beam_same_key(*records->next, *group->next)) continue;
  group->end = records->next;
  return true;
}

BEAM_INLINE int64_t beam_count_side(BeamRecords group, int offset, int side) {
  int64_t count = 0;
  for (; group.next < group.end; group.next++) count += beam_record_side(*group.next, offset) == side;
  return count;
}
