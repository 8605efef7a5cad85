// What a writer's two halves share: write.c has its files, and write_segments.c sorts rows among them.
#pragma once

#include "io/output.h"

// One file of a writer.
typedef struct BeamTarget {
  BeamString key;
  BeamOutput *output; // with `by=`, opened when its first row is committed
  const BeamRowHeader *header;
  bool is_started;
} BeamTarget;

// Opens the file if need be, and writes what it starts with.
void beam_target_start(BeamWriter *writer, BeamWorker *worker, BeamTarget *target, BeamString header);
// The `pause` of every writer.
void beam_writer_pause(BeamSink *sink, BeamWorker *worker);

extern const BeamSinkOps beam_segmented_ops;
