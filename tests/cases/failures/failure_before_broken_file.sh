# A bad record is reported ahead of later damage to its file, even if one bundle holds both.

build p <<'BEAM'
option input: string
ReadFromJson(input, {n: int}) | WriteToJson("out")
BEAM
printf '[{"n": 1},\n{"n": "x"},\n{"n": 3' >unclosed.json
printf '[{"n": 1},\n{"n": "x"}]\nmore' >trailing.json
printf '{"n": 1}\n{"n": "x"}\n{"n": 3}\n' | gzip | head -c -4 >cut.jsonl.gz
check() {
  fails ./p --input "$@"
  says 'a whole number' "$1:2"
}
for input in unclosed.json trailing.json cut.jsonl.gz; do in_every_way check $input; done
