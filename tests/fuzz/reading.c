// Runs a real reader over a file in memory.
#include "fuzz.h"

#include "io/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool describe_file(FuzzReader reader, BeamString path, size_t bundle_size, BeamBuffer *out) {
  beam_limits.bundle_size = bundle_size;
  BeamSource *source = reader.open((BeamReadSettings){.paths = {&path, 1, NULL}});
  BeamWorker worker = {0};
  BeamNext next;
  while ((next = source->next(source, &worker)) == BEAM_BUNDLE) reader.describe(&worker.cx, out);
  source->leave(source, &worker);
  source->close(source);
  beam_context_free(&worker.cx);
  free(((BeamReader *)source)->lanes);
  free(source);
  return next == BEAM_NO_BUNDLE;
}

void fuzz_reader(FuzzReader reader, const uint8_t *data, size_t size) {
  int fd = memfd_create("input", 0);
  if (!beam_write_fully(fd, data, size, 0)) abort();
  char name[2 * BEAM_SLACK];
  BeamString path = {name, (size_t)snprintf(name, sizeof name, "/dev/fd/%d", fd)};
  BeamBuffer whole = {0}, cut = {0};
  bool is_whole_sound = describe_file(reader, path, size + 1, &whole),
       is_cut_sound = describe_file(reader, path, 1 + size / 8, &cut);
  assert(is_whole_sound == is_cut_sound);
  assert(!is_whole_sound ||
         (whole.size == cut.size && (!cut.size || !memcmp(whole.data, cut.data, cut.size))));
  beam_buffer_free(&whole);
  beam_buffer_free(&cut);
  close(fd);
}
