// WithTimestamps and WindowInto, as generated code uses them.
#pragma once

#include "exec/stage.h"
#include "time/rules.h"
#include "value/time.h"

// The watermarks that a collection's own is the least of. Ends with NULL.
typedef const int64_t *const *BeamWatermarks;

int64_t beam_watermark(BeamWatermarks marks);

// One WithTimestamps. It does something only in a stream.
typedef struct BeamClock {
  BeamSink sink; // so that it knows when its input has ended
  int64_t max_delay, idle, watermark;
  int64_t newest;
  bool has_input;                  // since the last pulse
  int64_t last_input;              // by the wall clock
  struct BeamWaiter *const *later; // the steps that it may wake; an earlier one may be in mid-firing
  struct BeamClock *next;
} BeamClock;

void beam_clock_init(BeamClock *clock, const BeamStep *step, int64_t max_delay, bool has_idle, int64_t idle);
void beam_clock_advance(BeamClock *clock);

BEAM_INLINE void beam_set_time(BeamContext *cx, BeamClock *clock, int64_t time) {
  cx->stamp = (BeamStamp){time, BEAM_FIRST_TIME, BEAM_LAST_TIME, BEAM_ON_TIME};
  if (BEAM_LIKELY(!beam_is_streaming)) return;
  clock->has_input = true;
  clock->newest = BEAM_MAX(clock->newest, time);
}

// Moves the watermark up to the times that have been set.
BEAM_INLINE void beam_clock_tick(BeamClock *clock) {
  if (BEAM_UNLIKELY(beam_is_streaming)) beam_clock_advance(clock);
}

// The stamp of a group's result, whose pane was set when it fired.
BEAM_INLINE void beam_stamp_result(BeamContext *cx, int64_t start, int64_t end) {
  cx->stamp = (BeamStamp){end - 1, start, end, cx->stamp.pane};
}

// One WindowInto.
typedef struct {
  const BeamStep *step;
  BeamWindowing is;
  BeamWatermarks marks;
} BeamWindows;

void beam_windows_init(BeamWindows *windows, const BeamStep *step, BeamWindowing windowing,
                       BeamWatermarks marks);

// The start of the last window to begin at or before `time`.
BEAM_INLINE int64_t beam_window_start(int64_t time, int64_t period, int64_t offset) {
  return time - beam_floor_remainder(time - beam_floor_remainder(offset, period), period);
}

// The start of the first sliding window that holds `time`.
BEAM_INLINE int64_t beam_first_window_start(int64_t time, int64_t size, int64_t period) {
  return beam_window_start(time - size, period, 0) + period;
}

bool beam_window_is_open(BeamContext *cx, const BeamWindows *windows) BEAM_APART;

// Puts the current element in a window. Fails if that is past the years that can be written, or has closed.
BEAM_INLINE bool beam_set_window(BeamContext *cx, const BeamWindows *windows, int64_t start, int64_t size) {
  cx->stamp = (BeamStamp){cx->stamp.time, start, start + size, BEAM_ON_TIME};
  bool is_usual = !beam_is_streaming && start >= BEAM_FIRST_TIME && start + size <= BEAM_LAST_TIME;
  return BEAM_LIKELY(is_usual) || beam_window_is_open(cx, windows);
}

// The wall clock, in microseconds. It is alone in its file, so that a test can link one of its own.
int64_t beam_wall_clock(void);
