# The input is two frames made by the zstd program, which gives the expected text too.

build p <<'BEAM'
option input: string
option output: string
ReadFromText(input) | WriteToText(output)
BEAM
seq -f 'line %g of a long text' 100000 >long.txt
base64 -d >two.zst <<<KLUv/QRoGQAAZmly+1izFCi1L/0EaNUAAJBzdAphZ2FpbiBhbmQgYWdhaW4BANz88DMMThO+YA==
{ echo first; printf 'again and again\n%.0s' $(seq 1000); } >want
./p --input two.zst --output got
same got want

./p --input long.txt --output long.zst
zstd -dc long.zst >got
same got long.txt
(($(stat -c %s long.zst) < 700000)) || die "long.zst is not compressed"
./p --input long.zst --output got
same got long.txt

head -c -6 two.zst >cut.zst
fails ./p --input cut.zst --output got
