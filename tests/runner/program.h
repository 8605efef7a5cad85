// Builds a .beam program and checks its runs. Cases, samples and the manual's examples all come here.
#pragma once

#include "support/memory.h"

typedef struct {
  const char *path; // `-` is standard input or output
  Text contents;
} File;

typedef Vec(File) Files;

typedef struct {
  Text source;
  const char *home; // its `data` and `lib` folders are copied beside the program
  Files inputs, outputs;
  Text diagnostics; // all that beamcc must print, if there is any data
  bool may_only_build;
} Program;

// A Case's check, whose subject is a Program.
void program_check(const void *subject);
