# spreadsheet=true adds a BOM and guards text that looks like a formula, by whatever means.

build p <<'BEAM'
let rows = Create("=1+2", "+A1", "-A1", "@SUM(A1)", "a=b", "Zoë") | Map(s => {text: s, n: -5})
rows | WriteToCsv("sheet.csv", spreadsheet=true)
rows | WriteToCsv("plain.csv")
BEAM
./p
holds plain.csv 'text,n\n=1+2,-5\n+A1,-5\n-A1,-5\n@SUM(A1),-5\na=b,-5\nZoë,-5\n'
python3 - <<'PY'
import csv
assert open("sheet.csv", "rb").read().startswith(b"\xef\xbb\xbftext,n\n")
rows = list(csv.reader(open("sheet.csv", encoding="utf-8-sig", newline="")))[1:]
for (cell, n), formula in zip(rows, ["=1+2", "+A1", "-A1", "@SUM(A1)"]):
    assert cell != formula and formula in cell and n == "-5", (cell, n)
assert rows[4:] == [["a=b", "-5"], ["Zoë", "-5"]], rows
PY
