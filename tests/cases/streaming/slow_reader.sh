# While nothing reads the output, the input is left unread. What was taken is written whole after a signal.
build p <<'BEAM'
ReadFromText("-") | Map(line => f"<{line}>") | WriteToText("-")
BEAM
live ./p --streaming
exits 124 timeout 1 bash -c 'seq 10000000 >&3'
kill -s TERM $live
cat <&4 >got
wait $live
[ "$(wc -l <got)" -lt 1000000 ] || die "it read ahead of its output"
same got <(seq -f '<%.0f>' "$(wc -l <got)")
