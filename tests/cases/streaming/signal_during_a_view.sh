# A signal waits for a view, since part of one would give wrong results.
build known <<'END'
let names = ReadFromText("names") | AsList()
ReadFromText("-") | Map(name => f"{name} {name in names}") | WriteToText("-")
END
mkfifo names
live ./known --streaming
exec 5>names
send late
echo early >&5
kill -TERM $live
sleep 0.3
echo late >&5
exec 5>&-
receives "late true"
ends
