# A view that nearly fills --memory M, and a sort after it, stay under 1.25 M + 32 MB.
build p <<'BEAM'
let padded = GenerateSequence(0, 900000) | Map(i => f"{i:>100}") | AsList()
let big = GenerateSequence(0, 900000) | Map(i => padded[i]) | Sort(reverse=true)
big | Map(s => int(trim(s))) | Sum.Globally() | Log()
BEAM
for threads in 2 16; do
  exits 0 ./p --memory 128M --threads $threads --temp-dir . --stats
  holds stdout '404999550000\n'
  peak=$(sed -n 's/.*peak memory \([0-9]*\).* MiB/\1/p' stderr)
  is_sanitized || [ "$peak" -lt 190 ] || die "the peak was $peak MiB on $threads threads"
done
