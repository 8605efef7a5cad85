# Limit passes each element on at once, and ends the stream when it is full, however far it is from the readers.
build first <<'BEAM'
ReadFromText("-") | Limit(2) | Log()
BEAM
live ./first --streaming
send a
receives a
send b c
receives b
ends

build windows <<'BEAM'
ReadFromText("-") | Map(int) | WithTimestamps(t => from_unix(t)) | Limit(100)
  | WindowInto(FixedWindows(10s)) | Sum.Globally() | WindowInto(GlobalWindows()) | Limit(2) | Log()
BEAM
live ./windows --streaming
send 1 2 11
receives 3
send 12 21
receives 23
ends

build silent_source <<'BEAM'
(ReadFromText("silent"), ReadFromText("-")) | Flatten() | Limit(1) | Log()
BEAM
mkfifo silent
live ./silent_source --streaming
send a
receives a
ends

build own_view <<'BEAM'
let first = ReadFromText("-") | Map(int) | Limit(3)
let total = first | Sum.Globally() | AsSingleton()
first | Map(n => f"{n}/{total}") | Log()
BEAM
live ./own_view --streaming
send 1 2 3 4
receives 1/6 2/6 3/6
ends
