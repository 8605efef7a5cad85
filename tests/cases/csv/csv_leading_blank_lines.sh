# Any number of blank lines may come before the header, and they count as lines.

build p <<'BEAM'
ReadFromCsv("in.csv", {n: int}) | Map(r => (source_line(), r.n)) | Log()
BEAM
python3 -c "print('\n' * 20_000_000 + ';;\r\n\rn\n7')" >in.csv
exits 0 timeout 20 ./p
holds stdout '(20000004, 7)\n'
