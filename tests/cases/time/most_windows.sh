# An element may be in 100,000 windows, and no more.
build p <<'BEAM'
option size: duration
Create(0, 1) | WithTimestamps(t => from_unix(t)) | WindowInto(SlidingWindows(size, 1s))
  | Count.Globally() | WindowInto(GlobalWindows()) | CombineGlobally((Count(), Sum())) | Log()
BEAM
equal "$(./p --size 100000s)" "(100001, 200000)"
equal "$(./p --size 100000s --streaming)" "(100001, 200000)"
fails capped 256 10 ./p --size 100001s --threads 2
says 100,000
