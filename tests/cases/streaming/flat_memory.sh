# Windows, sessions, state and emptied panes are freed, though new keys never stop coming.
cat >peak.c <<'C'
#include <stdint.h>
#include <sys/resource.h>
int64_t peak_kilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}
C
build p peak.c <<'BEAM'
extern fn peak_kilobytes() -> int
dofn First() {
  state seen: string = ""
  fn process(e: (string, int)) { if seen == "" { seen = e.0; set_timer(event_time() + 10s); emit e } }
  fn on_timer(key: string) { seen = "" }
}
transform Total(input, name: string) {
  input | WindowInto(GlobalWindows()) | Count.Globally() | WriteToText(name)
}
let numbers = GenerateSequence(0, 1_000_001)
let events = numbers | WithTimestamps(n => from_unix(n)) | WithKeys(n => string(n // 2))
events | WindowInto(FixedWindows(1m)) | ToList.PerKey(n => string(n)) | Total("fixed")
events | WindowInto(Sessions(5s), allowed_lateness=1m, mode="discarding") | Count.PerKey() | Total("sessions")
events | WindowInto(GlobalWindows(), early=AfterCount(2), mode="discarding") | Sum.PerKey() | Total("early")
events | ParDo(First()) | Total("state")
numbers | Filter(n => n % 500_000 == 0) | Map(_ => peak_kilobytes()) | Log()
BEAM
ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=1 ./p --streaming >peaks
equal "$(cat fixed sessions early state | xargs)" "500001 500001 500001 500001"
read -r _ halfway last < <(xargs <peaks)
((last - halfway < 8000)) || die "memory grew from $halfway KB to $last KB"
