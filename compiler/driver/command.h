// beamcc's command line.
#pragma once

#include "support/memory.h"

typedef struct {
  enum { ACTION_BUILD, ACTION_EMIT_C, ACTION_CHECK } action;
  const char *source;
  const char *output; // NULL for standard output
  Strings extras;     // C files, objects and libraries
} Command;

// Exits for --help, --version and usage errors.
Command parse_command(int argc, char **argv);
