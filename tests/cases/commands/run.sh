# beamcc run: arguments and streams reach the program, and the cache hits only when nothing has changed.

export XDG_CACHE_HOME=$PWD/cache
printf '#!/bin/sh\necho >>"%s/builds"\nexec %s "$@"\n' "$PWD" "$CC" >counting-cc
chmod +x counting-cc
export CC=$PWD/counting-cc

# gives OUTPUT BUILDS COMMAND...: it prints that, and the C compiler has now run that many times.
gives() {
  exits 0 "${@:3}"
  equal "$(<stdout) $(wc -l <builds)" "$1 $2"
}

echo 'fn scale(n: int) -> int { return n * 2 }' >scale.beam
cat >p.beam <<'BEAM'
import "scale.beam"
option add: int = 0
ReadFromText("-") | Map(s => scale(int(s)) + add) | Log()
BEAM
gives 10 1 "$BEAMCC" run p.beam <<<5
gives 13 1 "$BEAMCC" run p.beam --add 1 <<<6
exits 1 "$BEAMCC" run p.beam <<<five
says p.beam:3
exits 2 "$BEAMCC" run p.beam --native
says 'p.beam: error:'
exits 0 "$BEAMCC" run p.beam --help
grep -q -- --add stdout

sed -i 's/+ add/- add/' p.beam
gives 9 2 "$BEAMCC" run p.beam --add 1 <<<5
sed -i 's/\* 2/* 3/' scale.beam
gives 15 3 "$BEAMCC" run p.beam <<<5
gives 15 4 "$BEAMCC" run -g p.beam <<<5
gives 15 5 "$BEAMCC" run --native p.beam <<<5
CC="$CC -DOTHER" gives 15 6 "$BEAMCC" run p.beam <<<5
gives 15 6 "$BEAMCC" run p.beam <<<5

mkdir copy
cp "$BEAMCC" copy/beamcc
ln -s "$(dirname "$BEAMCC")/runtime" copy/runtime
gives 15 7 copy/beamcc run p.beam <<<5
touch -d 2001-01-01 copy/beamcc
gives 15 8 copy/beamcc run p.beam <<<5

# A build removes what has not been used for a month.
touch -d '40 days ago' cache/beamcc/programs/*
gives 15 8 "$BEAMCC" run p.beam <<<5
cat >script <<'BEAM'
#!/usr/bin/env -S beamcc run
option name: string
Create(f"hello, {name}") | Log()
BEAM
chmod +x script
PATH=$PWD/copy:$PATH gives 'hello, a b' 9 ./script --name 'a b'
equal "$(find cache -type f | wc -l)" 2

# A failed build leaves nothing behind.
CC=false fails "$BEAMCC" run p.beam
equal "$(find cache -type f | wc -l)" 2

XDG_CACHE_HOME='' HOME=$PWD/home gives 15 10 "$BEAMCC" run p.beam <<<5
test -d home/.cache/beamcc/programs
XDG_CACHE_HOME='' HOME='' fails "$BEAMCC" run p.beam
says 'set HOME or XDG_CACHE_HOME'
XDG_CACHE_HOME=$PWD/p.beam fails "$BEAMCC" run p.beam
says 'cannot make the cache'
