# Every member is read, and a cut-off or damaged archive is an error. Expected: gzip itself.

build p <<'BEAM'
option input: string
ReadFromText(input) | WriteToText("out.txt.gz")
BEAM
seq -f 'line %g of a long text' 100000 >long.txt
{ printf on | gzip; gzip </dev/null; printf 'e\ntwo\n' | gzip; } >three.gz
./p --input three.gz
gzip -dc out.txt.gz >got
holds got 'one\ntwo\n'

gzip <long.txt >long.gz
./p --input long.gz --threads 4
gzip -dc out.txt.gz >got
same got long.txt

head -c -5 three.gz >cut.gz
{ head -c -8 three.gz; printf '\0\0\0\0'; tail -c 4 three.gz; } >checksum.gz
for file in cut.gz checksum.gz; do
  fails gzip -t $file
  fails ./p --input $file
done
