# A scout reads ahead of the look-ups in a large view. It must change no result, failure or line number.
build p <<'BEAM'
type Row = {id: int, name: string}
let numbers = GenerateSequence(0, 70000)
let names = numbers | Map(n => (f"n{n}", n * 2)) | AsDict()
let evens = numbers | Map(n => n * 2) | AsList()
fn twice(row: Row) -> int { return names[lower(row.name)] }

let (rows, unread) = ReadFromCsv("in.csv", Row).with_exception_handling()
let (doubled, missing) = rows | Map(r => f"{source_line()} {twice(r)} {r.id in evens}").with_exception_handling()
doubled | WriteToText("doubled")
unread | Map(f => f"{f.line} {f.error}") | WriteToText("unread")
missing | Map(f => f.line) | WriteToText("missing")

let events = ReadFromJson("in.jsonl", Row)
let own = events | Map(e => (e.id, e.name)) | AsMultiMap()
events | Map(e => {id: e.id + 1, name: e.name}) | Map(e => f"{source_line()} {own[e.id]}") | WriteToText("next")
BEAM
"$BEAMCC" p.beam --emit-c -o p.c
equal "$(grep -c '^ *beam_dict_fetch(' p.c)" 3

python3 - <<'PYTHON'
files = {name: open(name, 'w') for name in 'in.csv in.jsonl doubled.ok unread.ok missing.ok next.ok'.split()}
def put(name, *words): print(*words, file=files[name])
put('in.csv', 'id,name')
for i in range(40000):
    key = i * 7919 % 71000
    put('in.csv', f'{i},N{key}' + ',extra' * (i % 97 == 0))
    if i % 97 == 0: put('unread.ok', i + 2, 'the row has 3 cells, but the header has 2')
    elif key >= 70000: put('missing.ok', i + 2)
    else: put('doubled.ok', i + 2, 2 * key, str(i % 2 == 0).lower())
    put('in.jsonl', f'{{"id":{i},"name":"e{i}"}}')
    put('next.ok', i + 1, f'["e{i + 1}"]' if i < 39999 else '[]')
PYTHON
for threads in 1 4; do
  exits 0 ./p --threads $threads
  for name in doubled unread missing next; do same $name $name.ok; done
done

build repeats <<<'let d = GenerateSequence(0, 300000) | Map(n => (n % 100000 == 7 ? n - 1 : n, n)) | AsDict()
Create(1) | Map(n => d[n]) | Log()'
fails ./repeats --threads 4
says 'the key 6 2 times'

# Nor may it do the costly work that a Filter rules out.
build guarded <<'BEAM'
let v = GenerateSequence(0, 70000) | Map(i => (f"k{i}", i)) | AsDict()
ReadFromText("keys") | Filter(k => len(k) < 10) | Map(k => v[k.replace("x", k)]) | Sum.Globally() | Log()
BEAM
python3 -c "for i in range(1000): print('x' * 40000 if i == 200 else f'k{i}')" >keys
equal "$(capped 1024 60 ./guarded --threads 1)" 499300
