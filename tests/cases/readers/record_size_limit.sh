# A record of 256 MiB is read from a file and from a pipe. One more byte stops the run, handler or not.

build p <<'BEAM'
option input: string
let (lines, _) = ReadFromText(input).with_exception_handling()
lines | Map(line => len(line)) | Log()
BEAM
limit=$((256 << 20))
# long SIZE END: a short line, then a long one. The file is sparse.
long() {
  echo first >in.txt
  truncate -s +"$1" in.txt
  printf "$2" >>in.txt
}
capped() (
  is_sanitized || ulimit -v $((4 << 20))
  BEAM_BUNDLE_SIZE=65536 timeout 100 ./p --threads 2 "$@"
)
piped() { capped --input - < <(cat in.txt); }

long $limit '\r\nlast'
exits 0 capped --input in.txt
holds stdout "5\n$limit\n4\n"
exits 0 piped
holds stdout "5\n$limit\n4\n"

long $((limit + 1)) '\n'
fails piped
says '256 MiB' '-:2'
long $((limit + 1)) ''
fails capped --input in.txt
says '256 MiB' in.txt:2
