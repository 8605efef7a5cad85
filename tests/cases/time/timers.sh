# Timers that are replaced, in the past, set again by on_timer and pending at the end; tags; state with no timestamps.
build p <<'BEAM'
dofn Alarm() {
  var prefix: string = ""
  state rings: int = 0
  fn setup() { prefix = upper("ring") }
  fn process(e: (string, (int, int))) {
    set_timer(from_unix(e.1.1))
    emit f"{e.0} set at {to_unix(event_time())}"
  }
  fn on_timer(key: string) {
    rings += 1
    emit rung: f"{key} {prefix} {rings} at {to_unix(event_time())}"
    if key == "again" and rings < 3 { set_timer(event_time() + 10s) }
  }
}
dofn Number() {
  state n: int = 0
  fn process(e: (string, string)) { n += 1; emit f"{e.0} {n} {e.1}" }
}

let alarms = Create(("later", (0, 5)), ("sooner", (0, 50)), ("again", (1, 2)), ("later", (4, 30)), ("sooner", (6, 7)),
                    ("past", (20, 3)), ("past", (21, 900)))
  | WithTimestamps(e => from_unix(e.1.0))
  | ParDo(Alarm())
(alarms.main, alarms.rung) | Flatten() | WriteToText("alarms")
Create(("b", "x"), ("a", "y"), ("b", "w")) | ParDo(Number()) | WriteToText("numbered")
BEAM
cat >expected <<'END'
again set at 1
again RING 1 at 2
again RING 2 at 12
again RING 3 at 22
later set at 0
later set at 4
later RING 1 at 30
past set at 20
past RING 1 at 3
past set at 21
past RING 2 at 900
sooner set at 0
sooner set at 6
sooner RING 1 at 7
END
for mode in --threads=4 --streaming; do
  rm -f alarms numbered
  ./p $mode
  same expected <(sort -s -k1,1 alarms)
  equal "$(sort numbered | xargs)" "a 1 y b 1 x b 2 w"
done
