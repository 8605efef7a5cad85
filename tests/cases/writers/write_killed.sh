# kill -9 in the middle of the input leaves the earlier file as it was, and the next run works.

build p <<'BEAM'
let lines = ReadFromText("-")
lines | WriteToText("old.txt")
lines | WriteToText("new.txt")
BEAM
echo earlier >old.txt
mkfifo feed
./p <feed &
pid=$!
exec 3>feed
seq 3000000 >&3
sleep 0.3
kill -9 $pid
status=0
wait $pid || status=$?
exec 3>&-
[ $status = 137 ] || die "exited $status before it was killed"
holds old.txt 'earlier\n'
absent new.txt

seq 2 | ./p
holds old.txt '1\n2\n'
holds new.txt '1\n2\n'
