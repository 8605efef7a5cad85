# Empty output is a header alone, and a run that fails late changes no file.

build p <<'BEAM'
let rows = ReadFromText("in.txt") | Map(s => {n: int(s)}) | Filter(r => r.n > 0)
rows | WriteToCsv("out/deep/rows.csv")
rows | WriteToJson("out/rows.jsonl")
Create("done") | WriteToText("out/other.txt")
BEAM
echo 0 >in.txt
./p
holds out/deep/rows.csv 'n\n'
holds out/rows.jsonl ''
holds out/other.txt 'done\n'

echo 7 >in.txt
./p
echo earlier >out/other.txt
rm out/rows.jsonl
{ seq 500000; echo oops; } >in.txt
fails ./p --threads 4
says in.txt:500001 oops
holds out/deep/rows.csv 'n\n7\n'
holds out/other.txt 'earlier\n'
absent out/rows.jsonl
