# Beam Katas, Triggers/Early Triggers and Window Accumulation Mode, on a clock that the input moves.
cat >clock.c <<'C'
#include <stdbool.h>
#include <stdint.h>
static int64_t now;
int64_t beam_wall_clock(void) { return now; }
bool pass_time(int64_t milliseconds) { return now += 1000 * milliseconds, false; }
C

# panes MODE: builds the katas' pipeline.
panes() {
  build p clock.c <<BEAM
extern fn pass_time(milliseconds: int) -> bool
ReadFromText("-")
  | Filter(line => line == "event" or pass_time(int(line)))
  | WithTimestamps(_ => from_unix(0))
  | WindowInto(FixedWindows(1d), early=AfterProcessingTime(1s), mode="$1")
  | Count.Globally()
  | WindowInto(GlobalWindows())
  | WithTimestamps(n => from_unix(n)) # a new watermark, which moves in the middle of a firing
  | Log()
BEAM
  live ./p --streaming
  send event 1000
  receives "$2" # with no further element to prompt it
  send event event 999 event event 1 event event
  receives "$3"
  exec 3>&-
  receives "$4"
  ends
}

panes discarding 1 4 2
panes accumulating 1 5 7
