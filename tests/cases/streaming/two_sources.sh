# A join of two live sources waits for the slower one. Its view is read first, though it is declared last.
build p <<'BEAM'
transform Events(path: string) {
  return ReadFromText(path) | Map(line => split(line)) | WithTimestamps(cells => from_unix(int(cells[0])))
    | WindowInto(FixedWindows(10s)) | Map(cells => (cells[1], int(cells[0])))
}
let joined = (Events("-"), Events("other")) | Join()
let names = ReadFromCsv("names.csv", {id: string, name: string}) | Map(row => (row.id, row.name)) | AsDict()
joined | Map((id, times) => (names[id], times)) | Log()
BEAM
printf 'id,name\na,Ada\nb,Bo\n' >names.csv
mkfifo other
live ./p --streaming
exec 5>other
send '1 a' '12 b' '25 a'
printf '2 a\n13 b\n' >&5
receives '("Ada", (1, 2))'
exec 5>&-
receives '("Bo", (12, 13))'
exec 3>&-
ends

# A file that was read for a view no longer holds the watermark back.
build q <<'BEAM'
let old = Create(1, 2) | WithTimestamps(t => from_unix(t))
let known = old | AsList()
let new = ReadFromText("-") | Map(int) | Filter(t => t not in known) | WithTimestamps(t => from_unix(t))
(old, new) | Flatten() | WindowInto(FixedWindows(10s)) | Sum.Globally() | Log()
BEAM
live ./q --streaming
send 2 4 10
receives 7
exec 3>&-
receives 10
ends
