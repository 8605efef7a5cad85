# Pipes and devices are written in place, and a write that fails is an error even when it is the last.

build p <<'BEAM'
option count: int
option output: string
GenerateSequence(0, count) | WriteToText(output)
BEAM
# The pipe comes first, so that a writer that replaces its target never reaches the device.
mkfifo pipe
timeout 5 cat pipe >got &
./p --count 3 --output pipe
wait $! || die "nothing was written to the pipe"
[ -p pipe ] || die "the pipe was replaced"
holds got '0\n1\n2\n'

ln -s /dev/full full.txt
for count in 1 1000000; do
  fails ./p --count $count --output full.txt
  fails bash -c "exec ./p --count $count --output - >/dev/full"
done
