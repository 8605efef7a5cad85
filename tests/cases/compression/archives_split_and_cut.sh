# Archives read the same wherever their bytes are split, and fail wherever they are cut. Expected: Python's gzip.

build p <<'BEAM'
option input: list[string]
ReadFromText(input) | Log()
BEAM
python3 - <<'PYTHON'
import gzip, struct, zlib

def member(text, name):
    header = b'\x1f\x8b\x08\x1e\0\0\0\0\0\x03' + b'\x06\0ab\x02\0cd' + name + b'\0comment\0'
    return header + struct.pack('<H', zlib.crc32(header) & 0xffff) + gzip.compress(text)[10:]

for size in range(40):
    archive = member(b'one\nt', b'n' * size) + gzip.compress(b'') + member(b'wo\n', b'name')
    assert gzip.decompress(archive) == b'one\ntwo\n'
    with open(f'split{size}.gz', 'wb') as file: file.write(archive)
with open('member.gz', 'wb') as file: file.write(member(b'two\n', b'name'))
PYTHON
for _ in {1..40}; do printf 'one\ntwo\n'; done >expected
read_all() { ./p --input 'split*.gz' "$@" | same - expected; }
in_every_way read_all

echo one | gzip >first.gz
echo one | zstd >first.zst
echo two | zstd >member.zst
for way in 'gz avx2' 'gz baseline' 'zst baseline'; do
  read -r extension kernel <<<"$way"
  for ((size = 1; size < $(stat -c %s "member.$extension"); size++)); do
    head -c $size "member.$extension" | cat "first.$extension" - >"cut.$extension"
    BEAM_KERNEL=$kernel fails ./p --input "cut.$extension"
    says 'it is cut off'
  done
done
