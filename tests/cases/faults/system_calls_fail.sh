# A write, close, link or rename that fails leaves every earlier file as it was, and nothing else behind.

# These replace the C library's when linked in, which works under a sanitizer too, as LD_PRELOAD does not.
cat >faults.c <<'C'
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// FAULT names a call, which fails on its turn number TURN, or else gets SIGNAL then.
static int is_failing(const char *call) {
  static _Atomic int turn;
  if (strcmp(call, getenv("FAULT")) != 0 || ++turn != atoi(getenv("TURN"))) return 0;
  if (getenv("SIGNAL")) return kill(getpid(), atoi(getenv("SIGNAL")));
  errno = ENOSPC;
  return 1;
}

ssize_t pwrite(int fd, const void *data, size_t size, off_t offset) {
  return is_failing("write") ? -1 : syscall(SYS_pwrite64, fd, data, size, offset);
}

int close(int fd) { return is_failing("close") ? -1 : (int)syscall(SYS_close, fd); }

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
  return is_failing("link") ? -1 : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to) {
  return is_failing("rename") ? -1 : (int)syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}
C
build p faults.c <<'BEAM'
let numbers = GenerateSequence(0, 3)
numbers | WriteToText("out/old.txt")
numbers | WriteToText("out/first.txt")
numbers | WriteToText("out/second.txt")
BEAM
mkdir out
echo earlier >out/old.txt
for FAULT in write close link rename; do
  for TURN in 1 2; do
    FAULT=$FAULT TURN=$TURN fails ./p
    says 'cannot write out/' 'No space left on device'
    equal "$(ls -A out)" old.txt
    holds out/old.txt 'earlier\n'
  done
done

# Once files have temporary names, a signal waits until they have their real ones.
for signal in INT TERM; do
  FAULT=link TURN=2 SIGNAL=$(kill -l $signal) ./p
  equal "$(ls -A out | xargs)" 'first.txt old.txt second.txt'
  holds out/old.txt '0\n1\n2\n'
done
