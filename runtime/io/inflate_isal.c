// Reads gzip with Intel's ISA-L, which is three times as fast as zlib. Debian has it only as a shared
// library, so it is loaded if it is there: a built program must still run with nothing but the C library.
#include "io/inflate.h"

#include <dlfcn.h>
#include <isa-l/igzip_lib.h>

static struct {
  __typeof__(isal_inflate_init) *init;
  __typeof__(isal_read_gzip_header) *read_header;
  __typeof__(isal_inflate) *inflate;
} isal;

typedef struct {
  BeamInflater inflater;
  struct inflate_state state;
  struct isal_gzip_header header;
  bool has_header;
} Isal;

static void load_library(void) {
  void *library = dlopen("libisal.so.2", RTLD_NOW);
  if (!library) return;
  isal.init = dlsym(library, "isal_inflate_init");
  isal.read_header = dlsym(library, "isal_read_gzip_header");
  isal.inflate = dlsym(library, "isal_inflate");
}

static void begin_member(Isal *gzip) {
  isal.init(&gzip->state);
  gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER; // the header is read apart, and the trailer is checked
  gzip->header = (struct isal_gzip_header){0};
  gzip->has_header = false;
}

static const char *step_isal(BeamInflater *inflater, char *out, size_t room, size_t *made) {
  Isal *gzip = (Isal *)inflater;
  BeamStream *stream = &inflater->stream;
  struct inflate_state *state = &gzip->state;
  state->next_in = (uint8_t *)stream->input.data + stream->used;
  state->avail_in = (uint32_t)(stream->input.size - stream->used);
  state->next_out = (uint8_t *)out;
  state->avail_out = (uint32_t)room;
  int status = gzip->has_header ? isal.inflate(state) : isal.read_header(state, &gzip->header);
  gzip->has_header |= status == ISAL_DECOMP_OK;
  stream->used = stream->input.size - state->avail_in;
  *made = room - state->avail_out;
  if (status < 0)
    return status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check"
           : gzip->has_header                ? "invalid compressed data"
                                             : "incorrect header check";
  inflater->is_between_members = state->block_state == ISAL_BLOCK_FINISH;
  if (inflater->is_between_members) begin_member(gzip);
  return NULL;
}

BeamStream *beam_stream_gunzip_isal(BeamStream *below) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_library);
  if (!isal.init || !isal.read_header || !isal.inflate) return NULL;
  Isal *gzip = beam_calloc(1, sizeof *gzip);
  gzip->inflater = (BeamInflater){.step = step_isal, .allows_padding = true};
  begin_member(gzip);
  return beam_inflater_init(&gzip->inflater, below, NULL);
}
