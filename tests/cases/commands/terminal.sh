# On a terminal: the progress bar, and coloured diagnostics.

export TERM=xterm
unset NO_COLOR
cat >terminal.py <<'PYTHON'
import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))
PYTHON
# on_terminal STATUS COMMAND...: what it sends to a terminal goes in the file `stderr`.
on_terminal() {
  exits "$1" python3 terminal.py "${@:2}" </dev/null
  mv stdout stderr
}
# What is left on the screen, once each line has been wiped and redrawn.
screen() { sed -E 's/\r$//; s/.*\r\x1b\[K//' stderr; }

echo 'Create(1) | Map(n => nowhere) | Log()' >bad.beam
on_terminal 1 "$BEAMCC" check bad.beam
says $'\e[' nowhere
sed -E 's/\x1b\[[0-9;]*m//g' stderr >uncoloured
NO_COLOR=1 on_terminal 1 "$BEAMCC" check bad.beam
same stderr uncoloured
TERM=dumb on_terminal 1 "$BEAMCC" check bad.beam
same stderr uncoloured
fails "$BEAMCC" check bad.beam
omits $'\e'

cat >nap.c <<'C'
#include <stdint.h>
#include <unistd.h>
int64_t nap(int64_t n) { return usleep(25000) + n; }
C
build range nap.c <<'BEAM'
extern fn nap(n: int) -> int
option end: int = 64
option bad: int = -1
GenerateSequence(0, end) | Map(n => nap(n) + 0 // (n - bad)) | Sum.Globally() | WriteToCsv("-", value=n => {sum: n})
BEAM
on_terminal 0 ./range --threads 1
says_like 'stage 1 \[#{18} {6}\]  75%  [0-9]+\.[0-9]%/s  [0-9]+:[0-9]{2} left'
equal "$(screen)" $'sum\n2016'

on_terminal 1 ./range --threads 1 --end 80 --bad 79
says 'stage 1 ['
screen >stderr.left
grep -q '^range.beam:4: error' stderr.left

on_terminal 0 ./range --end 1
omits stage
TERM=dumb on_terminal 0 ./range --threads 1
omits stage
exits 0 ./range --threads 1
holds stderr ''

seq 1001 1064 >in.txt
build file nap.c <<'BEAM'
extern fn nap(n: int) -> int
option input: string
option output: string = "out.txt"
ReadFromText(input) | Map(s => nap(int(s))) | WriteToText(output)
BEAM
export BEAM_BUNDLE_SIZE=20
on_terminal 0 ./file --threads 1 --input in.txt
says_like 'stage 1 \[#+ +\]  [0-9]{2}%  0 MB  0\.0 MB/s  [0-9]+:[0-9]{2} left'
equal "$(screen)" ''
same in.txt out.txt

# A pipe has no size.
on_terminal 0 bash -c 'cat in.txt | ./file --threads 1 --input -'
says 'stage 1  0 MB  0.0 MB/s'
omits left

# Results are never mixed with the bar.
on_terminal 0 ./file --threads 1 --input in.txt --output -
same <(screen) in.txt
on_terminal 0 bash -c './file --threads 1 --input in.txt --output - | cat'
same <(screen) in.txt

# A job in the background leaves the terminal alone.
on_terminal 0 bash -mc './file --threads 1 --input in.txt & wait'
omits 'stage 1'
