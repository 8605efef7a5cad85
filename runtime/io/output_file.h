// What writing a file and publishing it share.
#pragma once

#include "io/output.h"

// Some bytes in the spool: part of a file, or else an earlier list of that file's extents.
typedef struct {
  int64_t offset;
  uint32_t size;
  bool is_list;
} BeamExtent;

enum { BEAM_EXTENTS = 8 };

struct BeamOutput {
  const BeamStep *step;
  char *path;
  char *target;     // where it will be put, with links followed; NULL if it is written in place
  char *temp_path;  // its name between being finished and being published
  bool replaces;    // a file that is there already, whose permissions it takes
  bool is_swapped;  // so that `temp_path` now names the old file
  bool is_appended; // to the file itself, by a stream
  unsigned mode;
  BeamCompressor *compress;
  int fd; // -1 while it waits in the spool
  BeamBuffer pending;
  BeamExtent extents[BEAM_EXTENTS];
  int extent_count;
  int64_t size, allocated;
  // Writes whose offset is not known in advance take turns.
  BeamMonitor monitor;
  int64_t turns_given, turns_done;
};

typedef struct {
  BeamOutput **items;
  size_t count;
} BeamOutputs;

BeamOutputs beam_outputs(void);
// Ends the run with the cause in `errno`.
_Noreturn void beam_output_failed(const BeamOutput *output);
// Ends the run because nothing reads standard output any more.
_Noreturn void beam_output_closed(void);
// Opens a file that a stream appends to.
void beam_output_reopen(BeamOutput *output);
// The folder of a path, which the caller frees.
char *beam_folder_of(const char *path);
// Writes all that is left, once a spooled file has been given a descriptor.
void beam_output_drain(BeamOutput *output, BeamWorker *worker);
