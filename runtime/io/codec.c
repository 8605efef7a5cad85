// gzip and zstd, in both directions.
#include "io/stream.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum { GZIP_WINDOW = 15 + 16, GZIP_LEVEL = 4, ZSTD_LEVEL = 3, ZSTD_LARGEST_WINDOW = 31 };

// One call of a decompressor. It returns what is wrong with the data, or NULL.
typedef struct Inflater {
  BeamStream stream;
  const char *(*step)(struct Inflater *, char *out, size_t room, size_t *made);
  bool is_between_members;
  z_stream zlib;
  ZSTD_DStream *zstd;
} Inflater;

static ptrdiff_t read_inflated(BeamStream *stream, BeamContext *cx, char *out, size_t room) {
  Inflater *inflater = (Inflater *)stream;
  for (;;) {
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

static const char *step_gzip(Inflater *inflater, char *out, size_t room, size_t *made) {
  BeamStream *stream = &inflater->stream;
  if (inflater->is_between_members && stream->input.data[stream->used] == 0) { // padding, which gzip allows
    stream->used++;
    return NULL;
  }
  z_stream *z = &inflater->zlib;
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

static const char *step_zstd(Inflater *inflater, char *out, size_t room, size_t *made) {
  BeamStream *stream = &inflater->stream;
  ZSTD_inBuffer input = {stream->input.data, stream->input.size, stream->used};
  ZSTD_outBuffer output = {out, room, 0};
  size_t status = ZSTD_decompressStream(inflater->zstd, &output, &input);
  stream->used = input.pos;
  *made = output.pos;
  inflater->is_between_members = status == 0;
  return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void free_inflater(BeamStream *stream) {
  Inflater *inflater = (Inflater *)stream;
  if (inflater->zstd)
    ZSTD_freeDStream(inflater->zstd);
  else
    inflateEnd(&inflater->zlib);
}

static Inflater *new_inflater(BeamStream *below) {
  Inflater *inflater = beam_calloc(1, sizeof *inflater);
  inflater->stream =
      (BeamStream){.read = read_inflated, .free = free_inflater, .below = below, .path = below->path};
  beam_buffer_reserve(&inflater->stream.input, 1);
  return inflater;
}

BeamStream *beam_stream_gunzip(BeamStream *below) {
  Inflater *inflater = new_inflater(below);
  inflater->step = step_gzip;
  if (inflateInit2(&inflater->zlib, GZIP_WINDOW) != Z_OK) beam_die("out of memory");
  return &inflater->stream;
}

BeamStream *beam_stream_unzstd(BeamStream *below) {
  Inflater *inflater = new_inflater(below);
  inflater->step = step_zstd;
  if (!(inflater->zstd = ZSTD_createDStream())) beam_die("out of memory");
  ZSTD_DCtx_setParameter(inflater->zstd, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW);
  return &inflater->stream;
}

static void compress_gzip(BeamBuffer *out, const char *data, size_t size) {
  z_stream z = {.next_in = (const Bytef *)data, .avail_in = (uInt)size};
  if (deflateInit2(&z, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    beam_die("out of memory");
  z.avail_out = (uInt)deflateBound(&z, size);
  z.next_out = (Bytef *)beam_buffer_reserve(out, z.avail_out);
  if (deflate(&z, Z_FINISH) != Z_STREAM_END) beam_die("cannot compress: %s", z.msg ? z.msg : "zlib failed");
  out->size += z.total_out;
  deflateEnd(&z);
}

static void compress_zstd(BeamBuffer *out, const char *data, size_t size) {
  ZSTD_CCtx *context = ZSTD_createCCtx();
  if (!context) beam_die("out of memory");
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  size_t room = ZSTD_compressBound(size),
         made = ZSTD_compress2(context, beam_buffer_reserve(out, room), room, data, size);
  if (ZSTD_isError(made)) beam_die("cannot compress: %s", ZSTD_getErrorName(made));
  out->size += made;
  ZSTD_freeCCtx(context);
}

void beam_compress(BeamCodec codec, BeamBuffer *out, const char *data, size_t size) {
  (codec == BEAM_GZIP ? compress_gzip : compress_zstd)(out, data, size);
}
