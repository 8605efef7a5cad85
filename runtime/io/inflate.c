// Reads gzip and zstd, every member.
#include "io/inflate.h"

#include "io/read.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { GZIP_WINDOW = 15 + 16, ZSTD_LARGEST_WINDOW = 31 };

static ptrdiff_t read_inflated(BeamStream *stream, BeamContext *cx, char *out, size_t room) {
  BeamInflater *inflater = (BeamInflater *)stream;
  for (;;) {
    while (inflater->is_between_members && inflater->allows_padding && stream->used < stream->input.size &&
           !stream->input.data[stream->used])
      stream->used++;
    bool is_empty = stream->used == stream->input.size;
    size_t made = 0;
    const char *problem =
        is_empty && inflater->is_between_members ? NULL : inflater->step(inflater, out, room, &made);
    if (!problem && made) return (ptrdiff_t)made;
    if (!problem && is_empty && stream->is_drained) {
      if (inflater->is_between_members) return 0;
      problem = "it is cut off";
    }
    if (problem) beam_set_cause(cx, "cannot decompress %s: %s", stream->path, problem);
    if (problem || (is_empty && !beam_stream_refill(stream, cx))) return -1;
  }
}

BeamStream *beam_inflater_init(BeamInflater *inflater, BeamStream *below, void (*free)(BeamStream *)) {
  inflater->stream = (BeamStream){.read = read_inflated, .free = free, .below = below, .path = below->path};
  beam_buffer_reserve(&inflater->stream.input, 1);
  return &inflater->stream;
}

typedef struct {
  BeamInflater inflater;
  z_stream z;
} Zlib;

static const char *step_zlib(BeamInflater *inflater, char *out, size_t room, size_t *made) {
  BeamStream *stream = &inflater->stream;
  z_stream *z = &((Zlib *)inflater)->z;
  z->next_in = (const Bytef *)stream->input.data + stream->used;
  z->avail_in = (uInt)(stream->input.size - stream->used);
  z->next_out = (Bytef *)out;
  z->avail_out = (uInt)room;
  int status = inflate(z, Z_NO_FLUSH);
  stream->used = stream->input.size - z->avail_in;
  *made = room - z->avail_out;
  inflater->is_between_members = status == Z_STREAM_END;
  if (status == Z_STREAM_END) status = inflateReset(z);
  return status == Z_OK || status == Z_BUF_ERROR ? NULL : z->msg ? z->msg : zError(status);
}

static void free_zlib(BeamStream *stream) { inflateEnd(&((Zlib *)stream)->z); }

static BeamStream *gunzip(BeamStream *below) {
  BeamStream *fast = beam_kernel() == &beam_kernel_baseline ? NULL : beam_stream_gunzip_isal(below);
  if (fast) return fast;
  Zlib *zlib = beam_malloc(sizeof *zlib);
  *zlib = (Zlib){.inflater = {.step = step_zlib, .allows_padding = true}};
  if (inflateInit2(&zlib->z, GZIP_WINDOW) != Z_OK) beam_die("out of memory");
  return beam_inflater_init(&zlib->inflater, below, free_zlib);
}

typedef struct {
  BeamInflater inflater;
  ZSTD_DStream *state;
} Zstd;

static const char *step_zstd(BeamInflater *inflater, char *out, size_t room, size_t *made) {
  BeamStream *stream = &inflater->stream;
  ZSTD_inBuffer input = {stream->input.data, stream->input.size, stream->used};
  ZSTD_outBuffer output = {out, room, 0};
  size_t status = ZSTD_decompressStream(((Zstd *)inflater)->state, &output, &input);
  stream->used = input.pos;
  *made = output.pos;
  inflater->is_between_members = status == 0;
  return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void free_zstd(BeamStream *stream) { ZSTD_freeDStream(((Zstd *)stream)->state); }

static BeamStream *unzstd(BeamStream *below) {
  Zstd *zstd = beam_malloc(sizeof *zstd);
  *zstd = (Zstd){{.step = step_zstd}, ZSTD_createDStream()};
  if (!zstd->state) beam_die("out of memory");
  ZSTD_DCtx_setParameter(zstd->state, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW);
  return beam_inflater_init(&zstd->inflater, below, free_zstd);
}

BeamStream *beam_decompressed(BeamStream *file) {
  BeamCodec codec = beam_codec_of(file->path);
  return codec == BEAM_GZIP ? gunzip(file) : codec == BEAM_ZSTD ? unzstd(file) : file;
}
