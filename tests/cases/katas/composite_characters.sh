# Beam Katas (Go), Composite, with the final count done by the script. Expected: the kata's own test.

build p <<'BEAM'
transform Characters(input) {
  return input | FlatMap(line => find_all(line, r"\S"))
}

Create("Apache Beam is an open source unified programming model", "to define and execute data processing pipelines")
  | "CountCharacters" >> Characters()
  | WriteToText("characters.txt")
BEAM
./p
python3 - <<'PY'
from collections import Counter
got = Counter(open("characters.txt").read().splitlines())
assert got == dict(a=7, c=4, d=5, e=14, f=2, g=3, h=1, i=8, l=2, m=4, n=8, o=6, p=6, r=4, s=5, t=3, u=3, x=1, A=1, B=1), got
PY
