# Matches are read in name order, each with its own BOM, header and line numbers.

build p <<'BEAM'
option input: list[string]
ReadFromCsv(input, {id: int, tag: string})
  | Filter(r => r.id != 0)
  | Map(r => f"{source_file()}:{source_line()} {r.id} {len(r.tag)}")
  | Log()
BEAM
mkdir in
printf '\xef\xbb\xbfid,tag\n4,a\n' >in/b.csv
printf '\xef\xbb\xbftag;id\nskip;0\n\n\xef\xbb\xbfx;5\n' >in/a.csv
printf '\xef\xbb\xbfid,tag\n6,abc\n' | gzip >in/c.csv.gz
./p --input 'in/*.csv*' >got
holds got 'in/a.csv:4 5 2\nin/b.csv:2 4 1\nin/c.csv.gz:2 6 3\n'

printf 'id,tag\n7,a\n' >'in/[ab].csv'
./p --input 'in/[ab].csv' --input in/b.csv >got
holds got 'in/[ab].csv:2 7 1\nin/b.csv:2 4 1\n'

fails ./p --input 'in/*.tsv'
