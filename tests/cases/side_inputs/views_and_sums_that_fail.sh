# A singleton of no or several elements, a repeated key in AsDict and an int total that overflows all stop the run.
build p <<'BEAM'
option singles: int = 1
option entries: int = 2
option addends: int = 1

let only = GenerateSequence(0, singles) | Map(n => n + 40) | AsSingleton()
let table = GenerateSequence(0, entries) | Map(n => (n % 2, "same")) | AsDict()
let total = GenerateSequence(0, addends) | Sum.Globally(_ => 5_000_000_000_000_000_000) | AsSingleton()
Create(1) | Map(key => (only, table[key], total)) | Log()
BEAM

./p > out
equal "$(< out)" '(40, "same", 5000000000000000000)'

for flag in --singles=0 --singles=2 --entries=3 --addends=2; do
  fails ./p "$flag"
  holds stdout ''
done
