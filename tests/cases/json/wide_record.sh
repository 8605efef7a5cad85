# A record of more fields than are read and written in line makes the round trip.
types=(int 'float?' string 'list[int]' '{t: timestamp}' 'bool?')
values=(-7 null '"a\"b"' '[1,2]' '{"t":"2026-01-31T00:00:00Z"}' true)
fields='' members=''
for i in {0..59}; do
  fields+="${fields:+, }c$i: ${types[i % 6]}"
  members+="${members:+,}\"c$i\":${values[i % 6]}"
done
echo "{$members}" > in.jsonl
echo "ReadFromJson(\"in.jsonl\", {$fields}) | WriteToJson(\"out.jsonl\")" > p.beam
"$BEAMCC" run p.beam
cmp in.jsonl out.jsonl
