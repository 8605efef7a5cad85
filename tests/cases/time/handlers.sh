# Results and failures keep their stamps through a handler, also when it covers the steps that set them.
build p <<'BEAM'
transform Stamp(lines) {
  return lines | FlatMap(line => split(line)) | Map(int) | WithTimestamps(t => from_unix(t))
    | WindowInto(SlidingWindows(20s, 10s))
}
let (stamped, unparsed) = Create("1 2", "x", "3 15 41") | Stamp().with_exception_handling()
let (shares, failed) = stamped | Map(t => 60 // (t - 2)).with_exception_handling()
unparsed | Map(failure => failure.element) | WriteToText("out/unparsed")
shares | ToList.Globally() | Map(ns => f"{to_unix(window_start())} {pane()} {ns}") | WriteToText("out/shares")
failed | Map(_ => (to_unix(event_time()), to_unix(window_start()))) | WriteToText("out/failed")
BEAM
for mode in --threads=4 --streaming; do
  rm -rf out
  ./p $mode
  holds out/unparsed 'x\n'
  holds out/failed '(2, -10)\n(2, 0)\n'
  holds out/shares '-10 on_time [-60, 60]\n0 on_time [-60, 60, 4]\n10 on_time [4]\n30 on_time [1]\n40 on_time [1]\n'
done
