# A file that is truncated while it is read is an error, whether it is read in pieces or as a stream.

cat >cut.c <<'C'
#include <stdint.h>
#include <unistd.h>

int64_t cut(const char *path) { return truncate(path, 100000); }
C
build p cut.c <<'BEAM'
extern fn cut(path: string) -> int
option encoding: string
ReadFromText("in.txt", encoding=encoding) | Filter(line => line != "1" or cut("in.txt") == 0) | WriteToText("out.txt")
BEAM
echo earlier >out.txt
for encoding in UTF-8 LATIN1; do
  seq 100000 >in.txt
  BEAM_BUNDLE_SIZE=4096 fails ./p --encoding $encoding --threads 1
  says 'cannot read in.txt: it shrank'
  holds out.txt 'earlier\n'
done
