# A signal in the middle of the input leaves the earlier file as it was, and no other.

build p <<'BEAM'
let lines = ReadFromText("-")
lines | WriteToText("out/old.txt")
lines | WriteToText("out/*.txt", by=line => int(line) % 100)
BEAM
mkdir out
echo earlier >out/old.txt
mkfifo feed
for signal in INT TERM KILL; do
  env --default-signal=INT ./p <feed &
  exec 3>feed
  seq 1000000 >&3 # more than a pipe holds, so the program has started
  kill -$signal $!
  exits $((128 + $(kill -l $signal))) wait $!
  exec 3>&-
  equal "$(ls -A out)" old.txt
  holds out/old.txt 'earlier\n'
done
