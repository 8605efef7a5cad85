# Every line of seeded, damaged JSON is delivered or set aside. Expected: Python's json.

build p <<'BEAM'
let (rows, failures) = ReadFromJson("in.jsonl", {a: list[bool], b: string?}).with_exception_handling()
rows | Map(r => (source_line(), r.a, r.b)) | WriteToJson("rows")
failures | Map(f => f.line) | WriteToJson("failures")
BEAM
python3 - <<'PYTHON'
import json, os, random

VALUES = ['[]', '[true, false]', '[true]', 'null', '"é\\n\\u00e9"', '""', '-0.5e+3', '10', '{"k": [1, {}]}']
DAMAGE = [b'', b'', b'"', b'\\', b',', b':', b'[', b']', b'{', b'}', b' ', b'\t', b'\r', b'\0', b'\xff', b'0', b'.', b'e']

def make_line():
    members = [f'"{random.choice("aabx")}":{random.choice(VALUES)}' for _ in range(random.randrange(5))]
    line = (random.choice(['{', '{', ' \t{ ']) + ', '.join(members) + '}').encode()
    at = random.randrange(len(line))
    return random.choice([line, line[:at] + random.choice(DAMAGE) + line[at + random.randrange(2):]])

def parse(line):
    try: record = json.loads(line.decode())
    except ValueError: return None
    a, b = record.get('a'), record.get('b')
    return isinstance(a, list) and all(type(x) is bool for x in a) and isinstance(b, str | None) and [a, b]

random.seed(os.environ.get('SEED', 1))
lines = [b'[1, 2]', b'{}'] + [make_line() for _ in range(2000)]
with open('in.jsonl', 'wb') as file: file.write(b'\n'.join(lines))
with open('rows.expected', 'w', encoding='utf-8') as rows, open('failures.expected', 'w') as failures:
    for number, line in enumerate(lines, 1):
        if fields := number > 1 and parse(line):
            print(json.dumps([number, *fields], ensure_ascii=False, separators=',:'), file=rows)
        else:
            print(number, file=failures)
PYTHON
check() {
  exits 0 ./p "$@"
  same rows rows.expected
  same failures failures.expected
}
in_every_way check
