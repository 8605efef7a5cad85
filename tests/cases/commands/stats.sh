# --stats and `counter` give exact totals, however the work is shared out.

# reports COMMAND...: with --stats it prints the table on standard input, and then the time and memory.
reports() {
  local expected
  expected=$(cat)
  exits 0 "$@" --stats
  equal "$(sed -n '/^step /,$p' stderr | head -n -2 | tr -s ' ')" "$expected"
  says_like '^time [0-9]+\.[0-9]{3} s, peak memory [0-9]+\.[0-9] MiB$'
}

build range <<'BEAM'
fn tally(n: int) -> int { counter("seen"); counter(f"sum of {n % 2}", n); return n }
let (low, high) = GenerateSequence(0, 1000) | Map(tally) | "Thirds" >> Filter(n => n % 3 == 0)
  | Partition(2, n => n < 100 ? 0 : 1)
low | FlatMap(n => [n, n]) | Distinct() | Count.Globally() | Log()
high | WithKeys(n => n % 5) | CombinePerKey(CountDistinct()) | WriteToText("keys.txt")
BEAM
check_range() {
  reports ./range "$@" <<'TABLE'
step in out
GenerateSequence (line 2) - 1000
Map (line 2) 1000 1000
Thirds 1000 334
Partition (line 3) 334 334
FlatMap (line 4) 34 68
Distinct (line 4) 68 34
Count.Globally (line 4) 34 1
Log (line 4) 1 1
WithKeys (line 5) 300 300
CombinePerKey (line 5) 300 5
WriteToText (line 5) 5 -

counter total
seen 1000
sum of 0 249500
sum of 1 250000
TABLE
  holds stdout '34\n'
}
in_every_way check_range
check_range --streaming
exits 0 ./range
holds stdout '34\n'
holds stderr ''

printf 'n\n1\nx\n0\n5\n"7"\n' >in.csv
build letters <<'BEAM'
transform Invert(rows) { return rows | "Divide" >> Map(r => {n: 10 // r.n}) }
let (rows, _) = "Read" >> ReadFromCsv("in.csv", {n: int}).with_exception_handling()
let (good, bad) = rows | Invert().with_exception_handling()
let parts = good | Partition(2, r => r.n % 2)
for i in 0..2 { parts[i] | f"Part {i}" >> WriteToCsv(f"{i}.csv") }
bad | Count.Globally() | Log()
BEAM
check_letters() {
  reports ./letters "$@" <<'TABLE'
step in out
Read - 4
Invert/Divide 4 3
Partition (line 4) 3 3
Part 0 2 -
Part 1 1 -
Count.Globally (line 6) 1 1
Log (line 6) 1 1
Read: failures - 1
Invert (line 3): failures - 1
TABLE
}
in_every_way check_letters

build overflow <<'BEAM'
fn add(n: int) -> int { counter("big", n); return n }
Create(9223372036854775807, 1) | Map(add) | Log()
BEAM
exits 0 ./overflow
fails ./overflow --stats
says 'the counter "big" overflowed'
