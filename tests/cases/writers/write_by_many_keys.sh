# 5,000 keys, each met twice, with 64 file descriptors.

build p <<'BEAM'
GenerateSequence(0, 10000) | Map(n => {n: n}) | WriteToCsv("out/*.csv", by=r => r.n % 5000)
BEAM
(ulimit -n 64; ./p --threads 4)
python3 - <<'PY'
import os
assert set(os.listdir("out")) == {f"{key}.csv" for key in range(5000)}
for key in range(5000):
    assert open(f"out/{key}.csv").read() == f"n\n{key}\n{key + 5000}\n", key
PY
