# Seeded records come back the same from CSV and JSON, floats bit for bit. Expected: Python's json and repr.

build p <<'BEAM'
option delimiter: string = ","
option from_csv: list[string] = []
option from_json: list[string] = []
option to: string
type Row = {text: string, maybe: string?, n: int?, x: float, ok: bool, at: timestamp, span: duration}
let rows = (ReadFromJson(from_json, Row), ReadFromCsv(from_csv, Row, delimiter=delimiter, decimal=".")) | Flatten()
rows | WriteToCsv(f"{to}.csv", delimiter=delimiter)
rows | WriteToJson(f"{to}.jsonl")
BEAM
python3 - <<'PYTHON' >in.jsonl
import json, math, os, random, struct

def text():
    return ''.join(random.choices(['a', 'NA', 'text', 'é', '😀', '\ufeff', *',;.-:"\\ \t\r\n\0', 'w' * 20], k=random.randrange(4)))

def real():
    x = random.choice([struct.unpack('d', random.randbytes(8))[0], round(random.uniform(-1e4, 1e4), random.randrange(9))])
    return x if math.isfinite(x) else -0.0

random.seed(os.environ.get('SEED', 1))
for _ in range(300):
    row = dict(text=text(), maybe=random.choice([None, text()]), n=random.choice([None, -2**63, random.randrange(2**63)]),
               x=real(), ok=random.random() < 0.5, at=f'{random.randrange(1, 10000):04}-02-28T23:59:59.000001Z',
               span=f'{random.randrange(-99, 99)}.5s')
    print(json.dumps(row, ensure_ascii=False, separators=',:'))
PYTHON
round_trip() {
  ./p --from-json in.jsonl --to written "$@"
  same written.jsonl in.jsonl
  ./p --from-csv written.csv --to again "$@"
  same again.jsonl in.jsonl
  same again.csv written.csv
}
in_every_way round_trip
for delimiter in ';' $'\t' ' ' . - : +; do round_trip --delimiter="$delimiter"; done
