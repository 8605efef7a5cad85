# A field that is added to an open record never gives two columns one name.

build p <<'BEAM'
let rows = ReadFromCsv("in.csv", {id: int, ...}) | Map(r => {...r, ID: "new", note: "replaced"})
rows | WriteToCsv("out.csv")
rows | WriteToJson("out.jsonl")
BEAM
printf 'ID,note,other\n1,old,kept\n' >in.csv
./p
holds out.csv 'id,note,other,ID\n1,replaced,kept,new\n'
holds out.jsonl '{"id":1,"note":"replaced","other":"kept","ID":"new"}\n'
