# PAssert compares multisets, and a mismatch lists both sides and exits 1.

build p <<'BEAM'
let numbers = ReadFromText("-") | Map(int)
numbers | Filter(n => n > 0) | PAssert.ContainsInAnyOrder(7001, 7002, 7002)
numbers | Filter(n => n == 0) | PAssert.Empty()
numbers | PAssert.All(n => n > -100)
BEAM
given() { printf '%s\n' "$@" >in; }

given 7002 -5 7001 7002;   exits 0 ./p <in
given 7001 7002;           exits 1 ./p <in
given 7001 7001 7002;      exits 1 ./p <in
given 7001 7002 7002 0;    exits 1 ./p <in
given 7001 7002 7002 -100; exits 1 ./p <in
given 7002 7002 8123;      exits 1 ./p <in
says 7001
says 8123
