# A rejected record keeps its whole text, file and line; without a handler it stops the run.

long=$(head -c 50000 /dev/zero | tr '\0' z)
printf '1\nabc\n3\n%s\n5\n' "$long" >numbers.csv
build routed <<'BEAM'
let (ok, bad) = "Load" >> ReadFromCsv("numbers.csv", {n: int}, header=false).with_exception_handling()
ok | Map(r => r.n) | WriteToText("ok.txt")
bad | WriteToJson("bad.jsonl")
BEAM
./routed
holds ok.txt '1\n3\n5\n'
python3 - <<'PY'
import json
bad = [json.loads(line) for line in open("bad.jsonl")]
assert [(f["element"].rstrip("\n"), f["line"]) for f in bad] == [("abc", 2), ("z" * 50000, 4)]
for f in bad:
    assert list(f) == ["element", "error", "step", "file", "line"], list(f)
    assert f["file"] == "numbers.csv" and "Load" in f["step"] and f["error"]
PY

build strict <<'BEAM'
"Load" >> ReadFromCsv("numbers.csv", {n: int}, header=false) | Log()
BEAM
fails ./strict
says strict.beam:1 Load numbers.csv:2 abc
