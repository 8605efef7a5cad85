// Output files. Nothing appears under a file's real name until the whole run has succeeded.
//
// The first few files are written as they go, to descriptors that have no name yet. Any more wait in one
// shared spool and are written at the end, so there can be any number of them under any `ulimit -n`.
#pragma once

#include "exec/worker.h"
#include "io/write.h"

typedef struct BeamOutput BeamOutput;

// Ends the run if the file cannot be written, or if another writer has it. `-` is standard output, which all
// share. Like appending, it is for one thread at a time.
BeamOutput *beam_output_open(const BeamStep *step, const char *path, BeamCompressor *compress);
bool beam_output_is_standard(const BeamOutput *output);
// Whether this run writes to `path`.
bool beam_output_exists(const char *path);

// Adds to the file. The worker's jobs do any writing, and `data`, which has slack, must outlast them.
void beam_output_append(BeamOutput *output, BeamWorker *worker, const char *data, size_t size);

// A stream appends to files. Returns true if this one has rows already, which must be under `header`.
bool beam_output_is_continued(BeamOutput *output, BeamWorker *worker, BeamString header);
// In a stream, writes all that has been appended to any file.
void beam_outputs_flush(BeamWorker *worker);

// Finishes every file and gives each its name.
void beam_outputs_publish(void);
