# Expected: Python's codecs.

build told <<'BEAM'
option encoding: string
ReadFromCsv("in.csv", {name: string, price: string}, encoding=encoding) | WriteToCsv("out.csv")
BEAM
python3 - <<'PY'
import subprocess
for codec, name, text in [
    ("utf-16", "UTF-16", "name,price\n上海 🎨,\u2c0a\n"),
    ("utf-16-be", "UTF-16BE", "name,price\nZoë,\u0a2c\n"),
    ("cp1252", "WINDOWS-1252", "name,price\ncafé “noir”,3 €\n"),
]:
    open("in.csv", "wb").write(text.replace("\n", "\r\n").encode(codec))
    subprocess.run(["./told", "--encoding", name], check=True)
    assert open("out.csv", "rb").read() == text.encode(), name
PY

build untold <<'BEAM'
ReadFromCsv("in.csv", {name: string, price: string}) | Log()
BEAM
fails ./untold
says in.csv:2 encoding=
