# Many `beamcc run`s share an empty cache, and a user's C file is never taken from it.

export XDG_CACHE_HOME=$PWD/cache
echo 'option n: int
Create(n) | Map(x => x * x) | Log()' >p.beam
runs=()
for n in 1 2 3 4 5 6; do
  "$BEAMCC" run p.beam --n $n >"square$n" &
  runs+=($!)
done
for run in "${runs[@]}"; do wait "$run"; done
equal "$(cat square? | xargs)" '1 4 9 16 25 36'
equal "$(find cache -type f | wc -l)" 1

# answer FOLDER N: runs the same program there, with a C function that gives N.
answer() (
  mkdir -p "$1"
  cd "$1"
  printf 'extern fn answer(n: int) -> int\nCreate(0) | Map(answer) | Log()\n' >p.beam
  echo "#include <stdint.h>
int64_t answer(int64_t n) { return n + $2; }" >answer.c
  equal "$("$BEAMCC" run answer.c p.beam)" "$2"
)
answer first 1 &
answer second 2
wait $!
equal "$(find cache -type f | wc -l)" 3
answer first 3
