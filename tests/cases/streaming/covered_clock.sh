# A WithTimestamps under a handler moves the watermark as each input finishes, with or without the reader covered.
cat >steps.beam <<'BEAM'
transform Stamp(lines) { return lines | Map(int) | WithTimestamps(t => from_unix(t)) }
transform Read() { return ReadFromText("-") | Stamp() }
BEAM
for covered in 'ReadFromText("-") | Stamp()' 'Read()'; do
  build p <<BEAM
import "steps.beam"
let (stamped, _) = $covered.with_exception_handling()
stamped | WindowInto(FixedWindows(10s)) | Sum.Globally() | Log()
BEAM
  live ./p --streaming
  send 1 x 2 10
  receives 3
  exec 3>&-
  receives 10
  ends
done
