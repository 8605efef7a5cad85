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
read_from() { BEAM_BUNDLE_SIZE=65536 capped 4096 100 ./p --threads 2 --input "$1"; }
piped() { read_from - < <(cat in.txt); }

long $limit '\r\nlast'
exits 0 read_from in.txt
holds stdout "5\n$limit\n4\n"
exits 0 piped
holds stdout "5\n$limit\n4\n"

long $((limit + 1)) '\n'
fails piped
says '256 MiB' '-:2'
long $((limit + 1)) ''
fails read_from in.txt
says '256 MiB' in.txt:2
