# Undeclared columns and keys go through a spread unchanged, in their place and under their own names.

printf '%s\n' 'Zip Code,qty,Note (free),price' '00501,2,"a, b",1.50' '02134,0,x,2' '10001,03,NA,1e3' >in.csv
printf '%s\n' '{"user-agent":"curl","qty":1,"geo":{"lat":1.50,"tags":[null]}}' '{"qty":2}' '{"z":true,"qty":3,"a":"007"}' >in.jsonl
build p <<'BEAM'
type Row = {qty: int, ...}
transform Double(input) { return input | Filter(r => r.qty > 0) | Map(r => {...r, qty: r.qty * 2}) }

ReadFromCsv("in.csv", Row) | Double() | WriteToCsv("out.csv")
ReadFromJson("in.jsonl", Row) | Double() | WriteToJson("out.jsonl")
ReadFromCsv("in.csv", {qty: int}) | Double() | WriteToCsv("closed.csv")
BEAM
./p
holds out.csv 'Zip Code,qty,Note (free),price\n00501,4,"a, b",1.50\n10001,6,NA,1e3\n'
holds out.jsonl '{"user-agent":"curl","qty":2,"geo":{"lat":1.50,"tags":[null]}}\n{"qty":4}\n{"z":true,"qty":6,"a":"007"}\n'
holds closed.csv 'qty\n4\n6\n'
