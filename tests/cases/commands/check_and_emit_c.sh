# beamcc check and --emit-c, the shape of an error, and the warning for an unused collection.

cat >p.beam <<'BEAM'
Create(1, 2) | Map(n => n + 1) | WriteToText("result.txt")
Create(3) | Log()
let _ = Create(4)
BEAM
CC=false exits 0 "$BEAMCC" check p.beam
holds stderr ''
CC=false exits 0 "$BEAMCC" p.beam --emit-c -o p.c
test -s p.c
CC=false exits 0 "$BEAMCC" p.beam --emit-c
grep -q '[;{]' stdout
absent result.txt

printf 'Create(1) | Log()\nlet forgotten = Create(2)\n' >p.beam
exits 0 "$BEAMCC" check p.beam
says warning:

printf '# first line\nCreate(1) | Map(n => n + nowhere) | Log()\n' >p.beam
exits 1 "$BEAMCC" p.beam -o prog
says_like '^p\.beam:2:[0-9]+: error: '
says_like 'Create\(1\) \| Map\(n => n \+ nowhere\) \| Log\(\)'
says_like '\^'
absent prog

exits 2 "$BEAMCC" p.beam --no-such-flag

# The loop that the architecture page traces is the one that is generated.
page=$(dirname "${BASH_SOURCE[0]}")/../../../docs/architecture.md
sed -n '/^```beam/,/^```/{/```/!p}' "$page" >p.beam
loop_of() { sed -n '/^static bool stage_1_loop/,/^}/p'; }
diff <(loop_of <"$page") <("$BEAMCC" p.beam --emit-c | loop_of)
