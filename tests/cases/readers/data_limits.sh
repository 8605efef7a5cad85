# JSON nesting and CSV columns, at their limits and past them.

build p <<'BEAM'
ReadFromJson("in.jsonl", {id: int}) | WriteToText("json.txt")
ReadFromCsv("in.csv", {id: int}) | WriteToText("csv.txt")
BEAM
nested() { python3 -c "print('{\"id\":1,\"x\":' + '[' * ($1 - 1) + ']' * ($1 - 1) + '}')" >in.jsonl; }
wide() { python3 -c "print(*(f'c{i:x}' for i in range($1 - 1)), 'id', sep=','); print(',' * ($1 - 1) + '2')" >in.csv; }
nested 1000
wide 65536
./p
holds json.txt '{id: 1}\n'
holds csv.txt '{id: 2}\n'

for depth in 1001 2000000; do
  nested $depth
  fails capped 256 10 ./p --threads 2
  says in.jsonl:1 'deeper than 1,000'
done
nested 2
wide 65537
fails capped 256 10 ./p --threads 2
says in.csv '65,536 columns'
