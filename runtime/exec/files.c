// Whole reads and writes, and temporary files.
#include "exec/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

int beam_temp_file(const char *folder) {
  int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (fd >= 0) return fd;
  char *path = beam_sprintf("%s/.beam-XXXXXX", folder);
  fd = mkostemp(path, O_CLOEXEC);
  if (fd >= 0) unlink(path);
  free(path);
  return fd;
}

bool beam_write_fully(int fd, const void *data, size_t size, int64_t offset) {
  for (size_t done = 0; done < size;) {
    const char *rest = (const char *)data + done;
    ssize_t count =
        offset < 0 ? write(fd, rest, size - done) : pwrite(fd, rest, size - done, offset + (int64_t)done);
    if (count >= 0)
      done += (size_t)count;
    else if (errno == EAGAIN)
      poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
    else if (errno != EINTR)
      return false;
  }
  return true;
}

bool beam_read_fully(int fd, void *data, size_t size, int64_t offset) {
  for (size_t done = 0; done < size;) {
    ssize_t count = pread(fd, (char *)data + done, size - done, offset + (int64_t)done);
    if (count == 0) errno = ENODATA;
    if (count > 0)
      done += (size_t)count;
    else if (errno != EINTR)
      return false;
  }
  return true;
}
