# After `idle` with no input the watermark follows the clock, which here gains a second at each reading.
cat >clock.c <<'C'
#include <stdint.h>
static int64_t now;
int64_t beam_wall_clock(void) { return now += 1000000; }
C
build p clock.c <<'BEAM'
option idle: duration
let (windowed, late) = ReadFromText("-")
  | Map(int)
  | Log("read ")
  | WithTimestamps(t => from_unix(t), max_delay=10s, idle=idle)
  | WindowInto(FixedWindows(1m)).with_exception_handling()
windowed | Sum.Globally() | Log("sum ")
late | Map(failure => failure.element) | Log("late ")
BEAM

live ./p --streaming --idle 30s
send 5
receives 'read 5' 'sum 5'
send 6
receives 'read 6' 'late 6'
exec 3>&-
ends

live ./p --streaming --idle 1000d
send 59
receives 'read 59'
send 6
receives 'read 6'
exec 3>&-
receives 'sum 65'
ends
