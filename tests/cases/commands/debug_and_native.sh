# -g maps the program to its source's lines, and --native builds for this CPU. Neither changes the results.

echo 'fn third(n: int) -> float {
  let x = n * 0.1
  return x * 3.0 + 0.7
}' >third.beam
build p -g <<'BEAM'
import "third.beam"
GenerateSequence(1, 4)
  | Map(third)
  | Filter(x => x > 1.1)
  | Log()
BEAM
expected='1.3\n1.6\n'
exits 0 ./p
holds stdout "$expected"
readelf --debug-dump=decodedline p 2>/dev/null | awk '$1 ~ /\.beam$/ && $2 ~ /^[0-9]+$/ { print $1 ":" $2 }' | sort -u >lines
for line in p.beam:2 p.beam:3 p.beam:4 p.beam:5 third.beam:2 third.beam:3; do grep -qx $line lines; done

printf '#!/bin/sh\necho "$@" >arguments\nexec %s "$@"\n' "$CC" >noting-cc
chmod +x noting-cc
CC=./noting-cc "$BEAMCC" p.beam -o p
equal "$(grep -c -- -march arguments)" 0
CC=./noting-cc "$BEAMCC" p.beam -o p --native
grep -q -- -march=native arguments
exits 0 ./p
holds stdout "$expected"
