# Ambiguous cells fail and name the argument that settles them.

build guess <<'BEAM'
option input: string
ReadFromCsv(input, {day: timestamp, amount: float}) | Log()
BEAM
printf 'day,amount\n2026-04-03,2.5\n2026-04-03,"1,500"\n' >comma.csv
fails ./guess --input comma.csv
says comma.csv:3 decimal=
printf 'day;amount\n2026-04-03;1.500\n' >point.csv
fails ./guess --input point.csv
says point.csv:2 decimal=
printf 'day,amount\n03/04/2026,2.5\n' >slashes.csv
fails ./guess --input slashes.csv
says slashes.csv:2 time_format=

build told <<'BEAM'
option decimal: string
option dates: string
let (rows, bad) = ReadFromCsv("in.csv", {day: timestamp, amount: float}, decimal=decimal, time_format=dates)
  .with_exception_handling()
rows | WriteToCsv("out.csv", time_format="%d %b %Y")
bad | Map(f => f.line!) | WriteToText("bad.txt")
BEAM
printf '%s\n' 'day;amount' '03/04/2026;1.500' '03/04/2026;1,500' '13/04/2026;1.234.567,5' '04/13/2026;1,234.5' \
  '01/01/2026;12 345' '01/01/2026;12.34' '31/02/2026;1' >in.csv
./told --decimal , --dates %d/%m/%Y
holds out.csv 'day,amount\n03 Apr 2026,1500.0\n03 Apr 2026,1.5\n13 Apr 2026,1234567.5\n01 Jan 2026,12345.0\n'
holds bad.txt '5\n7\n8\n'
./told --decimal . --dates %m/%d/%Y
holds out.csv 'day,amount\n04 Mar 2026,1.5\n04 Mar 2026,1500.0\n13 Apr 2026,1234.5\n01 Jan 2026,12345.0\n01 Jan 2026,12.34\n'
holds bad.txt '4\n8\n'
