# Limit ends a run whose input never does.
build p <<'BEAM'
ReadFromText("-") | Map(int) | Filter(n => n % 100_000 == 0) | Limit(3) | WriteToText("-")
BEAM

for threads in 1 4; do
  timeout 4 ./p --threads "$threads" < <(seq 1 inf 2> /dev/null) > out
  equal "$(< out)" $'100000\n200000\n300000'
done
