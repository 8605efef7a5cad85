# With too little disk, memory or file descriptors, a run succeeds or fails clearly with earlier files intact.

build p <<'BEAM'
option count: int = 100000
option doublings: int = 0
fn grow(text: string) -> string {
  var grown = text
  for _ in 0..doublings { grown = grown + grown }
  return grown
}
let lines = GenerateSequence(0, count) | Map(n => grow(string(n)))
lines | WriteToText("out/old.txt")
lines | WriteToText("out/*.txt.gz", by=line => hash(line) % 100)
BEAM
under() (
  ulimit $1
  exec ./p --threads 2 "${@:2}"
)
is_intact() {
  equal "$(ls -A out)" old.txt
  holds out/old.txt 'earlier\n'
}
mkdir out
echo earlier >out/old.txt

fails under '-f 64'
says 'cannot write out/old.txt' 'File too large'
is_intact

if is_sanitized; then
  refusing=allocator_may_return_null=1:max_allocation_size_mb=64
  ASAN_OPTIONS=${ASAN_OPTIONS:-}:$refusing TSAN_OPTIONS=${TSAN_OPTIONS:-}:$refusing fails ./p --count 1 --doublings 40
else
  fails under '-v 200000' --count 1 --doublings 40
fi
says 'out of memory'
is_intact

exits 0 under '-n 12'
equal "$(ls -A out | wc -l) $(gzip -dc out/*.gz | wc -l)" '101 100000'
