# The same events as JSON Lines and as one array, in several layouts. All read alike.

build p <<'BEAM'
type Event = {id: int, user: string, amount: float?, time: timestamp}
option input: string
ReadFromJson(input, Event) | Map(e => f"{e.id}/{e.user}/{e.amount}/{e.time}") | Log()
BEAM
python3 - <<'PY'
import json, subprocess
events = [{"id": 1, "user": "Zoë 🎨", "amount": 2.5, "time": "2024-01-31T10:00:00Z"},
          {"id": 2, "user": "a],{b", "amount": None, "time": "2024-02-01 05:30:00.250+05:30"}]
want = "1/Zoë 🎨/2.5/2024-01-31T10:00:00Z\n2/a],{b/null/2024-02-01T00:00:00.250Z\n".encode()

def lines(change=dict, end="\n", escape=False):
    return "".join(json.dumps(change(e), ensure_ascii=escape) + end for e in events)

forms = {
    "plain": lines(),
    "BOM and CRLF": "\ufeff" + lines(end="\r\n"),
    "blank lines": "\n" + lines(end="\n\n"),
    "no last line end": lines()[:-1],
    "escapes": lines(escape=True),
    "reversed keys": lines(lambda e: dict(reversed(e.items()))),
    "other keys": lines(lambda e: e | {"ID": 9, "more": {"id": 8, "user": ["}"]}}),
    "missing key": lines(lambda e: {k: v for k, v in e.items() if v is not None}),
    "quoted numbers": lines(lambda e: e | {"id": str(e["id"]), "amount": e["amount"] and str(e["amount"])}),
    "repeated key": lines().replace('{"id"', '{"id": 0, "id"'),
    "array": json.dumps(events),
    "indented array": json.dumps(events, indent=2) + "\n",
}
wrong = []
for name, text in forms.items():
    open("in.json", "wb").write(text.encode())
    ran = subprocess.run(["./p", "--input", "in.json"], capture_output=True)
    if (ran.returncode, ran.stdout) != (0, want):
        wrong.append(name)
assert not wrong, wrong
PY

echo '[]' >none.json
./p --input none.json >got
holds got ''
printf '\n{"id": 1, "User": "al", "time": "2024-01-31"}\n' >case.jsonl
fails ./p --input case.jsonl
says case.jsonl:2
