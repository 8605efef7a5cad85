// The wall clock.
#include "time/windows.h"

#include <time.h>

int64_t beam_wall_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * BEAM_SECOND + now.tv_nsec / 1000;
}
