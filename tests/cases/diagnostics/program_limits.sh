# At a limit a program is accepted. Just past it, a quick error names the limit.

# limit WRITER MOST TEXT: `WRITER N` prints a program of size N.
limit() {
  "$1" "$2" >p.beam
  exits 0 capped 1024 60 "$BEAMCC" check p.beam
  "$1" $(($2 + 1)) >p.beam
  fails capped 1024 30 "$BEAMCC" check p.beam
  says "$3"
}

partitions() { echo "Create(1) | Partition($1, n => 0) | Flatten() | Log()"; }
limit partitions 4096 4,096

fields() { echo "Create({$(seq -s ', ' -f 'f%g: 0' "$1")}) | Log()"; }
limit fields 4096 4,096

steps() { echo "let xs = Create(1); for i in 1..$1 { xs | Log() }"; }
limit steps 100000 100,000
steps 1000000000000 >p.beam
fails capped 1024 30 "$BEAMCC" check p.beam
says 100,000

bytes() { python3 -c "print('Create(1) | Log() '.ljust($1 - 1, '#'))"; }
limit bytes $((16 << 20)) '16 MiB'

brackets() { python3 -c "print('let x =', '(' * $1 + '1' + ')' * $1, '\nCreate(x) | Log()')"; }
limit brackets 1000 1,000

composites() {
  echo 'transform T1(xs: PCollection[int]) { return xs | Map(x => x) }'
  for ((i = 2; i <= $1; i++)); do echo "transform T$i(xs: PCollection[int]) { return xs | T$((i - 1))() }"; done
  echo "Create(1) | T$1() | Log()"
}
limit composites 100 '100 deep'

imports() {
  echo 'let x = 1' >1.beam
  for ((i = 2; i <= $1; i++)); do echo "import \"$((i - 1)).beam\"" >$i.beam; done
  printf 'import "%s.beam"\nCreate(x) | Log()\n' "$1"
}
limit imports 100 '100 deep'

# Programs at a limit also build and run.
build wide <<<"GenerateSequence(7, 8) | Map(x => {$(seq -s ', ' -f 'f%g: x' 4096)}) | Log()"
exits 0 ./wide
grep -qF 'f4096: 7}' stdout
python3 -c "print('Create(1) | Map(x => { var c = 0\n' + 'for i in 0..x {' * 990 + 'c += 1' + '}' * 990 + '\nreturn c }) | Log()')" | build deep
equal "$(./deep)" 1
