// What the decompressors share: each supplies one step, and `beam_inflater_init` makes a stream of it.
#pragma once

#include "io/stream.h"

typedef struct BeamInflater {
  BeamStream stream;
  // Takes what it can from the stream's input. Returns what is wrong with the data, or NULL.
  const char *(*step)(struct BeamInflater *, char *out, size_t room, size_t *made);
  bool is_between_members;
  bool allows_padding; // zeros between members, as gzip does
} BeamInflater;

BeamStream *beam_inflater_init(BeamInflater *inflater, BeamStream *below, void (*free)(BeamStream *));

// NULL if Intel's ISA-L is not installed.
BeamStream *beam_stream_gunzip_isal(BeamStream *below);
