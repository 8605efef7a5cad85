# C functions of each type, from a source file, an object file and a library. A string result is copied, so the
# second call of reverse must not change the first result.

cat >text.c <<'C'
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
const char *reverse(const char *s) {
  static _Thread_local char buffer[64];
  size_t n = strlen(s);
  for (size_t i = 0; i < n && i < 63; i++) buffer[i] = s[n - 1 - i];
  buffer[n < 63 ? n : 63] = 0;
  return buffer;
}
int64_t shifted(int64_t n, bool far) { return n << (far ? 40 : 1); }
C
cat >shape.c <<'C'
#include <math.h>
#include <stdbool.h>
double diagonal(double a, double b) { return hypot(a, b); }
bool is_whole(double x) { return x == floor(x); }
C
cc -fPIC -c shape.c
build p text.c shape.o -lm <<'BEAM'
extern fn reverse(s: string) -> string
extern fn shifted(n: int, far: bool) -> int
extern fn diagonal(a: float, b: float) -> float
extern fn is_whole(x: float) -> bool

Create(("stressed", 3), ("drawer", 4))
  | Map((word, n) => (reverse(word), reverse(word[:3]), shifted(n, n == 3), diagonal(n * 3, n * 4), is_whole(n / 2)))
  | Log()
BEAM
./p --threads 1 >got
holds got '("desserts", "rts", 3298534883328, 15.0, false)\n("reward", "ard", 8, 20.0, true)\n'
