// Checks the arguments of WithTimestamps and WindowInto.
#include "time/rules.h"

#include "value/calendar.h"

enum { MOST_WINDOWS_PER_ELEMENT = 100000 };

// Within this, adding a few durations to a timestamp cannot overflow.
static bool is_in_range(int64_t duration, int64_t least) {
  return duration >= least && duration <= BEAM_LAST_TIME - BEAM_FIRST_TIME;
}

const char *beam_windowing_problem(const BeamWindowing *w) {
  if (!is_in_range(w->size, 1))
    return w->kind == BEAM_SESSIONS ? "a session's gap must be above 0s and under 10,000 years"
                                    : "a window's size must be above 0s and under 10,000 years";
  if (w->kind == BEAM_SLIDING_WINDOWS && (w->period <= 0 || w->period > w->size))
    return "sliding windows need 0s < period <= size";
  if (w->kind == BEAM_SLIDING_WINDOWS && (w->size - 1) / w->period >= MOST_WINDOWS_PER_ELEMENT)
    return "an element would be in more than 100,000 windows, which is the limit";
  if (w->trigger == BEAM_AFTER_COUNT && w->early < 1) return "AfterCount needs a count of 1 or more";
  if (w->trigger == BEAM_AFTER_DELAY && !is_in_range(w->early, 0))
    return "AfterProcessingTime needs a delay from 0s to 10,000 years";
  return is_in_range(w->lateness, 0) ? NULL : "`allowed_lateness=` must be from 0s to 10,000 years";
}

const char *beam_clock_problem(int64_t max_delay, int64_t idle) {
  if (!is_in_range(max_delay, 0)) return "`max_delay=` must be from 0s to 10,000 years";
  return is_in_range(idle, 1) ? NULL : "`idle=` must be above 0s and under 10,000 years";
}
