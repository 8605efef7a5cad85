# The default null markers, and nulls= replacing them.

printf '%s\n' id,n,s 1,, 2,NA,NA 3,n/a,null '4,#N/A,""' 5,Null,- 6,nan,x NA,7,y 8,-,- >in.csv
build p <<'BEAM'
type Row = {id: int, n: float?, s: string?}
let (usual, bad) = ReadFromCsv("in.csv", Row).with_exception_handling()
usual | Map(r => (r.id, r.n, r.s)) | WriteToText("usual.txt")
bad | Map(f => f.line!) | WriteToText("usual.bad")

let (dashes, worse) = ReadFromCsv("in.csv", {id: int, n: int?, s: string?}, nulls=["-"]).with_exception_handling()
dashes | Map(r => (r.id, r.n, r.s)) | WriteToText("dashes.txt")
worse | Map(f => f.line!) | WriteToText("dashes.bad")
BEAM
./p
holds usual.txt '(1, null, null)\n(2, null, "NA")\n(3, null, "null")\n(4, null, "")\n(5, null, "-")\n(6, null, "x")\n'
holds usual.bad '8\n9\n'
holds dashes.txt '(1, null, null)\n(8, null, null)\n'
holds dashes.bad '3\n4\n5\n6\n7\n8\n'
