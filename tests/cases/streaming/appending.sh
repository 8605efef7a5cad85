# A stream adds to its files, under the header that they have.
build p <<'BEAM'
let rows = ReadFromText("-") | Map(line => {word: line, size: len(line)})
rows | WriteToCsv("all.csv")
rows | WriteToCsv("all.csv.gz")
rows | WriteToJson("all.jsonl.zst")
rows | WriteToCsv("by/*.csv", by=row => row.size)
BEAM
printf 'a\nbb\n' | ./p --streaming
printf 'c\n' | ./p --streaming
holds all.csv 'word,size\na,1\nbb,2\nc,1\n'
same all.csv <(gzip -dc all.csv.gz)
equal "$(zstd -dc all.jsonl.zst | wc -l)" 3
holds by/1.csv 'word,size\na,1\nc,1\n'

echo other,columns >all.csv
fails ./p --streaming <<<d
says all.csv header
holds all.csv 'other,columns\n'
