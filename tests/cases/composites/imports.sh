# Paths are relative to the importer, a file reached twice is read once, and cycles and clashes are errors.

mkdir -p app/lib
cat >app/lib/types.beam <<'BEAM'
type Item = {name: string, cents: int}
fn price(item: Item) -> string { return f"{item.cents / 100:.2f}" }
BEAM
cat >app/lib/steps.beam <<'BEAM'
import "types.beam"
transform Describe(input) { return input | Map(item => f"{item.name} {price(item)}") }
BEAM
cat >app/main.beam <<'BEAM'
import "lib/steps.beam"
import "lib/types.beam"
let tea: Item = {name: "tea", cents: 250}
Create(tea, {name: "bun", cents: 5}) | Describe() | Log()
BEAM
"$BEAMCC" app/main.beam -o p
./p >got
holds got 'tea 2.50\nbun 0.05\n'

cat >clash.beam <<'BEAM'
import "app/lib/types.beam"
fn price(n: int) -> int { return n }
Create(1) | Log()
BEAM
fails "$BEAMCC" check clash.beam
says ': error: '

cat >one.beam <<'BEAM'
import "two.beam"
fn from_one(n: int) -> int { return n }
BEAM
cat >two.beam <<'BEAM'
import "one.beam"
fn from_two(n: int) -> int { return n }
BEAM
cat >cycle.beam <<'BEAM'
import "one.beam"
Create(1) | Map(from_one) | Log()
BEAM
fails "$BEAMCC" check cycle.beam
says ': error: '

cat >missing.beam <<'BEAM'
import "lib/types.beam"
Create(1) | Log()
BEAM
fails "$BEAMCC" check missing.beam
says missing.beam:1:
