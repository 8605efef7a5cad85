# An output is replaced only by a run that succeeds, and is written even when empty.

build p <<'BEAM'
ReadFromText("in.txt") | Map(s => {n: int(s)}) | Filter(r => r.n > 0) | WriteToCsv("result/n.csv")
BEAM

printf '1\n2\n3\n' >in.txt
./p
holds result/n.csv 'n\n1\n2\n3\n'

printf '4\nfive\n6\n' >in.txt
exits 1 ./p
holds result/n.csv 'n\n1\n2\n3\n'

printf '0\n' >in.txt
./p
holds result/n.csv 'n\n'
equal "$(ls -A result)" n.csv
