# Every row of seeded dirty files is delivered, or set aside with its line. Expected: a model of the manual's rules.

build p <<'BEAM'
let (rows, failures) = ReadFromCsv("in/*", {a: string, b: string?}).with_exception_handling()
rows | Map(r => (source_file(), source_line(), r.a, r.b)) | WriteToJson("rows")
failures | Map(f => (f.file, f.line, f.element)) | WriteToJson("failures")
BEAM
mkdir in
python3 - <<'PYTHON'
import gzip, json, os, random, re

END = rb'\r\n|\r|\n'
CELL = re.compile(rb'"(?:[^"]|"")*+"(?=[,\r\n])|(?!")[^,\r\n]*')
PIECES = [b'x', b'yz', b',', b',', b'"', b'""', b'"q"', b'\n', b'\n', b'\r\n', b'\r', b' ', b'\0', b'\xff', 'é'.encode(),
          b'a,b\n', b'1,2\n', b'"1\n2",3\n', b'w' * 70, b',"', b'",']

def scan(text, at):
    cells = []
    while cell := CELL.match(text, at):
        cells.append(cell[0])
        at = cell.end()
        if text[at] != ord(','): return cells, at
        at += 1
    return None, re.compile(END).search(text, at).start()

def value(cell):
    return (cell[1:-1].replace(b'""', b'"') if cell[:1] == b'"' else cell.strip(b' ')).decode()

def model(path, text):
    text += b'' if text.endswith(b'\n') else b'\n'
    at, line = 0, 1
    while at < len(text):
        cells, end = scan(text, at)
        row, after = text[at:end], re.compile(END).match(text, end).end()
        if not row.strip(b' ,') or row == b'a,b': pass
        elif not cells or len(cells) != 2 or b'\xff' in row: put(failures, path, line, row.decode(errors='replace'))
        else: put(rows, path, line, value(cells[0]), value(cells[1]) if cells[1].strip(b' ') else None)
        at, line = after, line + len(re.findall(END, text[at:after]))

def put(file, *values):
    print(json.dumps(values, ensure_ascii=False, separators=',:'), file=file)

random.seed(os.environ.get('SEED', 1))
with open('rows.expected', 'w', encoding='utf-8') as rows, open('failures.expected', 'w', encoding='utf-8') as failures:
    for number in range(150):
        text = b'a,b\n' + b''.join(random.choices(random.sample(PIECES, 9), k=random.choice([3, 30, 150])))
        path, pack = random.choice([(f'in/{number:03}', bytes), (f'in/{number:03}.gz', gzip.compress)])
        with open(path, 'wb') as file: file.write(pack(random.choice([b'', b'\xef\xbb\xbf']) + text))
        model(path, text)
PYTHON
check() {
  exits 0 ./p "$@"
  same rows rows.expected
  same failures failures.expected
}
in_every_way check
