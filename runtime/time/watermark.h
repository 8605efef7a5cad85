// In a stream, the steps that wait for the watermark.
#pragma once

#include "exec/streaming.h"
#include "time/keyed.h"

typedef struct BeamWaiter {
  BeamShuffle *shuffle;
  BeamWatermarks marks;
  BeamLive *live; // the stage that it feeds; NULL until that is ready
  // Takes a record that was just written to the shuffle's buffer, or NULL after a change to a table.
  void (*take)(struct BeamWaiter *, const BeamRecord *);
  // Fires what the watermark has reached, and what the wall clock has. Returns the watermark of its results.
  int64_t (*advance)(struct BeamWaiter *, int64_t watermark);
  bool is_eager; // something may be due as soon as a record is taken
  struct BeamWaiter *next;
  BeamSource source;
} BeamWaiter;

// Waiters are added upstream first. `uses_wall_clock` makes them advance even when there is no input.
void beam_waiter_add(BeamWaiter *waiter, const BeamSinkOps *ops, bool uses_wall_clock);

// Runs the stage that it feeds on one record.
static inline void beam_waiter_run(BeamWaiter *waiter, const BeamRecord *record) {
  beam_live_run(waiter->live, &(BeamRecords){&record, &record + 1}, BEAM_ON_TIME);
}
