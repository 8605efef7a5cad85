// Reading a file or a pipe, and transcoding it.
#include "io/stream.h"

#include "exec/streaming.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20, STOP_CHECK_MILLISECONDS = 50 };

bool beam_stream_is_ready(BeamFileStream *file, int milliseconds) {
  if (beam_is_interrupted && !file->is_interrupted) {
    file->is_interrupted = true;
    if (file->size < 0) ioctl(file->fd, FIONREAD, &file->last_bytes);
  }
  if (file->is_interrupted) return file->last_bytes > 0;
  return file->size >= 0 || poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, milliseconds) > 0;
}

void beam_read_failed(BeamContext *cx, const char *path) {
  beam_set_cause(cx, "cannot read %s: %s", path,
                 errno == ENODATA ? "it shrank while it was being read" : strerror(errno));
}

// The sizes are compared, and not the bytes read, since files under /sys hold less than they claim.
static bool has_shrunk(const BeamFileStream *file) {
  struct stat status;
  return file->size > 0 && fstat(file->fd, &status) == 0 && status.st_size < file->size;
}

static ptrdiff_t read_file(BeamStream *stream, BeamContext *cx, char *out, size_t room) {
  BeamFileStream *file = (BeamFileStream *)stream;
  while (!*file->is_stopped) {
    bool is_ready = beam_stream_is_ready(file, STOP_CHECK_MILLISECONDS);
    if (!is_ready && file->is_interrupted) return -1;
    if (!is_ready) continue;
    ssize_t count = read(file->fd, out, room);
    if (count > 0) *file->bytes_read += count;
    if (count > 0 && file->is_interrupted) file->last_bytes -= (int)count;
    if (count > 0 || (count == 0 && !has_shrunk(file))) return count;
    if (count == 0) errno = ENODATA;
    if (errno == EINTR || errno == EAGAIN) continue;
    beam_read_failed(cx, stream->path);
    return -1;
  }
  return 0;
}

static void close_file(BeamStream *stream) {
  if (((BeamFileStream *)stream)->fd != STDIN_FILENO) close(((BeamFileStream *)stream)->fd);
}

BeamFileStream *beam_stream_open(BeamContext *cx, const char *path, const _Atomic bool *is_stopped) {
  int fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  if (fd < 0 || fstat(fd, &status) != 0) {
    beam_read_failed(cx, path);
    return NULL;
  }
  if (S_ISFIFO(status.st_mode) && !beam_is_streaming)
    fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE); // a backlog is latency
  BeamFileStream *file = beam_malloc(sizeof *file);
  *file = (BeamFileStream){{.read = read_file, .free = close_file, .path = path},
                           fd,
                           S_ISREG(status.st_mode) ? status.st_size : -1,
                           is_stopped};
  return file;
}

void beam_stream_close(BeamStream *stream) {
  while (stream) {
    BeamStream *below = stream->below;
    if (stream->free) stream->free(stream);
    beam_buffer_free(&stream->input);
    free(stream);
    stream = below;
  }
}

bool beam_stream_refill(BeamStream *stream, BeamContext *cx) {
  BeamBuffer *input = &stream->input;
  if (stream->used) memmove(input->data, input->data + stream->used, input->size -= stream->used);
  stream->used = 0;
  size_t room = BEAM_MAX(beam_limits.bundle_size / 2, 16);
  ptrdiff_t count = stream->below->read(stream->below, cx, beam_buffer_reserve(input, room), room);
  if (count < 0) return false;
  input->size += (size_t)count;
  stream->is_drained = count == 0;
  return true;
}

typedef struct {
  BeamStream stream;
  iconv_t converter;
  size_t unit; // the bytes to skip after an invalid sequence
} Decoder;

static ptrdiff_t read_decoded(BeamStream *stream, BeamContext *cx, char *out, size_t room) {
  const Decoder *decoder = (const Decoder *)stream;
  for (char *at = out;;) {
    size_t left = stream->input.size - stream->used;
    char *in = left ? stream->input.data + stream->used : NULL; // NULL would reset the converter's state
    bool is_stuck = left && iconv(decoder->converter, &in, &left, &at, &room) == (size_t)-1;
    stream->used = stream->input.size - left;
    if (at == out && stream->is_drained && !left) iconv(decoder->converter, NULL, NULL, &at, &room);
    if (at > out || (stream->is_drained && !left)) return at - out;
    if (is_stuck && (errno == EILSEQ || stream->is_drained)) {
      stream->used += BEAM_MIN(decoder->unit, left);
      *out = (char)0xff;
      return 1;
    }
    if (!beam_stream_refill(stream, cx)) return -1;
  }
}

static void free_decoder(BeamStream *stream) { iconv_close(((Decoder *)stream)->converter); }

BeamStream *beam_stream_decode(BeamStream *below, const char *encoding) {
  Decoder *decoder = beam_malloc(sizeof *decoder);
  size_t unit = strcasestr(encoding, "UTF") ? strstr(encoding, "32") ? 4 : strstr(encoding, "16") ? 2 : 1 : 1;
  *decoder = (Decoder){{.read = read_decoded, .free = free_decoder, .below = below, .path = below->path},
                       iconv_open("UTF-8", encoding),
                       unit};
  if ((intptr_t)decoder->converter == -1)
    beam_die("cannot read %s as %s: %s", below->path, encoding, strerror(errno));
  return &decoder->stream;
}
