// What a windowing is, and the rules for its arguments. The compiler applies them to constants, and the
// runtime to everything else.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { BEAM_GLOBAL_WINDOWS, BEAM_FIXED_WINDOWS, BEAM_SLIDING_WINDOWS, BEAM_SESSIONS } BeamWindowKind;
typedef enum { BEAM_NEVER_EARLY, BEAM_AFTER_COUNT, BEAM_AFTER_DELAY } BeamTrigger;

typedef struct {
  BeamWindowKind kind;
  int64_t size;   // or a session's gap
  int64_t period; // of sliding windows
  BeamTrigger trigger;
  int64_t early; // its count or delay
  int64_t lateness;
  bool discards;
} BeamWindowing;

// These return what is wrong, or NULL.
const char *beam_windowing_problem(const BeamWindowing *windowing);
const char *beam_clock_problem(int64_t max_delay, int64_t idle);
