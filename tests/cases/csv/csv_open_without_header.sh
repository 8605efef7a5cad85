# With no header, an open record takes its columns from the first row that is not blank.

build p <<'BEAM'
ReadFromCsv("in.csv", {n: int, ...}, header=false) | Map(r => {...r, line: source_line()}) | WriteToCsv("out.csv", header=false)
BEAM
printf '\n , \n1,a,b\n2,c,d\n' >in.csv
check() {
  ./p "$@"
  holds out.csv '1,a,b,3\n2,c,d,4\n'
}
in_every_way check
