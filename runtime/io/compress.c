// Compresses one block of an output file.
#include "io/settings.h"
#include "io/write.h"

#include <libdeflate.h>
#include <zstd.h>

enum { GZIP_LEVEL = 2, ZSTD_LEVEL = 3 };

static void compress_gzip(BeamBuffer *out, const char *data, size_t size) {
  struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(GZIP_LEVEL);
  if (!compressor) beam_die("out of memory");
  size_t room = libdeflate_gzip_compress_bound(compressor, size);
  out->size +=
      libdeflate_gzip_compress(compressor, size ? data : "", size, beam_buffer_reserve(out, room), room);
  libdeflate_free_compressor(compressor);
}

static void compress_zstd(BeamBuffer *out, const char *data, size_t size) {
  ZSTD_CCtx *context = ZSTD_createCCtx();
  if (!context) beam_die("out of memory");
  ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
  ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
  size_t room = ZSTD_compressBound(size);
  size_t made = ZSTD_compress2(context, beam_buffer_reserve(out, room), room, data, size);
  if (ZSTD_isError(made)) beam_die("cannot compress: %s", ZSTD_getErrorName(made));
  out->size += made;
  ZSTD_freeCCtx(context);
}

BeamCompressor *beam_compressor_for(const char *path) {
  BeamCodec codec = beam_codec_of(path);
  return codec == BEAM_GZIP ? compress_gzip : codec == BEAM_ZSTD ? compress_zstd : NULL;
}
