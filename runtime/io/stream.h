// An input file as a run of UTF-8, through whatever decompression and transcoding it needs.
#pragma once

#include "exec/worker.h"
#include "io/settings.h"

typedef struct BeamStream BeamStream;

// Each layer reads from the one below it. The bottom one reads the file.
struct BeamStream {
  // At least one byte, or 0 at the end, or -1 with the cause in the context. `room` is at least 16.
  ptrdiff_t (*read)(BeamStream *, BeamContext *, char *out, size_t room);
  void (*free)(BeamStream *); // may be NULL
  BeamStream *below;
  const char *path;
  BeamBuffer input; // read from below and not yet used from `used` on
  size_t used;
  bool is_drained; // there is no more below
};

typedef struct {
  BeamStream stream;
  int fd;
  int64_t size; // of a regular file, and otherwise -1
  const _Atomic bool *is_stopped;
  _Atomic int64_t *bytes_read;
  bool is_interrupted; // by a signal, in a stream, which leaves
  int last_bytes;      // this many that had already arrived to be read
} BeamFileStream;

// NULL on failure. `-` is standard input. A wait for a pipe ends when `is_stopped` is set.
BeamFileStream *beam_stream_open(BeamContext *cx, const char *path, const _Atomic bool *is_stopped);
// Whether a read would return at once, waiting up to `milliseconds` for that.
bool beam_stream_is_ready(BeamFileStream *file, int milliseconds);
// Sets the cause from `errno`, in which ENODATA means that the file ended early.
void beam_read_failed(BeamContext *cx, const char *path);
// Closes every layer.
void beam_stream_close(BeamStream *stream);

// Text that is invalid in `encoding` comes out as invalid UTF-8, so that just its record fails.
BeamStream *beam_stream_decode(BeamStream *below, const char *encoding);

// For a layer: reads more from below, keeping what is unused. False on failure.
bool beam_stream_refill(BeamStream *stream, BeamContext *cx);
