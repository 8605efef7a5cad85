# One file for each key, with value= picking what is written.

build p <<'BEAM'
let rows = Create(("x", 1), ("y", 2), ("x", 3), ("z", 4)) | Map((k, n) => {k: k, n: n})
rows | WriteToCsv("csv/part-*.csv", by=r => r.k)
rows | WriteToJson("json/*.jsonl", by=r => r.n % 2, value=r => r.without("k"))
rows | WriteToText("text/*.txt", header="numbers", by=r => r.k, value=r => r.n)
BEAM
./p
[ "$(echo $(ls -A csv) $(ls -A json) $(ls -A text))" = 'part-x.csv part-y.csv part-z.csv 0.jsonl 1.jsonl x.txt y.txt z.txt' ] ||
  die "wrote" */*
holds csv/part-x.csv 'k,n\nx,1\nx,3\n'
holds csv/part-y.csv 'k,n\ny,2\n'
holds csv/part-z.csv 'k,n\nz,4\n'
holds json/0.jsonl '{"n":2}\n{"n":4}\n'
holds json/1.jsonl '{"n":1}\n{"n":3}\n'
holds text/x.txt 'numbers\n1\n3\n'
holds text/z.txt 'numbers\n4\n'
