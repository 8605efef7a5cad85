// Shuffles that know about time, as generated code uses them.
//
// A windowed record's key starts with its window's end, so a batch needs nothing more than a plain shuffle.
// In a stream each record is taken as soon as it is written, and the next stage is run on it when it is due.
#pragma once

#include "keyed/table.h"
#include "time/windows.h"

// `is_per_key` is false if only the window's end counts in telling groups apart, as for Sort. Under sessions
// a record's value starts with its window's start.
void beam_shuffle_by_window(BeamShuffle *shuffle, const BeamWindows *windows, BeamWatermarks marks,
                            bool is_per_key);
void beam_combine_by_window(BeamCombine *combine, const BeamWindows *windows, BeamWatermarks marks);
// For a stateful dofn. A record's value starts with its time, encoded as in a key. `windows` may be NULL.
// With `timers_hold`, a window stays open downstream until its timers have fired.
void beam_shuffle_by_time(BeamShuffle *shuffle, const BeamWindows *windows, BeamWatermarks marks,
                          bool timers_hold);
// For Limit in the global window.
void beam_shuffle_on_arrival(BeamShuffle *shuffle, BeamWatermarks marks);

// In place of `beam_shuffle_source`.
BeamSource *beam_timed_source(BeamShuffle *shuffle);

void beam_waiter_take(BeamContext *cx, BeamShuffle *shuffle);

// Follows each record written to the shuffle, and each change to its table.
BEAM_INLINE void beam_took(BeamContext *cx, BeamShuffle *shuffle) {
  if (BEAM_UNLIKELY(shuffle->waiter)) beam_waiter_take(cx, shuffle);
}

BEAM_INLINE int64_t beam_window_end(const BeamRecord *record) {
  return beam_take_key_int(&(const char *){beam_record_key(record)});
}
BEAM_INLINE int64_t beam_session_start(const BeamRecord *record) {
  return (int64_t)beam_load64(beam_record_value(record));
}

#define BEAM_NO_TIMER INT64_MAX

// One key's elements and its timer, in time order.
typedef struct {
  BeamRecords rest;
  int64_t until; // the last time at which the timer may fire
} BeamTimeline;

// `state` holds the dofn's state fields, which have their first values. A stream swaps in the key's own.
BeamTimeline beam_timeline_begin(BeamContext *cx, const BeamShuffle *shuffle, BeamRecords group,
                                 const BeamRoot *state, int count);
void beam_timeline_save(BeamContext *cx, const BeamShuffle *shuffle);

BEAM_INLINE void beam_timeline_end(BeamContext *cx, const BeamShuffle *shuffle) {
  if (shuffle->waiter) beam_timeline_save(cx, shuffle);
}

// Sets the event time, and `value` to the next element's, or to NULL if the timer comes first.
BEAM_INLINE bool beam_next_event(BeamContext *cx, BeamTimeline *timeline, const char **value) {
  bool has_element = timeline->rest.next < timeline->rest.end;
  *value = has_element ? beam_record_value(*timeline->rest.next) : NULL;
  cx->stamp.time = has_element ? beam_take_key_int(value) : timeline->until;
  if (cx->timer > cx->stamp.time) {
    timeline->rest.next += has_element;
    return has_element;
  }
  cx->stamp.time = cx->timer;
  cx->timer = BEAM_NO_TIMER;
  *value = NULL;
  return true;
}

// `beam_heap_compact` for a stateful dofn, whose arena also holds the state of the keys that are not running.
void beam_state_compact(const BeamShuffle *shuffle, BeamArena *arena, BeamHeap *heap, const BeamRoot *roots,
                        int count) BEAM_COLD;
