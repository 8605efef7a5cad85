# Floats are written in their shortest form, and NaN or infinity fails. Expected: Python's json.

build p <<'BEAM'
ReadFromText("in.txt") | Map(s => {x: float(s)}) | WriteToJson("out.jsonl")
BEAM
printf '%s\n' 0.300000000000000044 25000000000.5 3e-12 1e16 100 -0.0 5e-324 1.7976931348623157e308 >in.txt
python3 - <<'PY'
import json
with open("want", "w") as want:
    for line in open("in.txt"):
        print(json.dumps({"x": float(line)}, separators=(",", ":")), file=want)
PY
./p
same out.jsonl want
for value in nan inf -inf; do
  printf '1.5\n%s\n' $value >in.txt
  fails ./p
  same out.jsonl want
done
