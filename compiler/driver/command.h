// beamcc's command line.
#pragma once

#include "driver/build.h"

typedef enum { ACTION_BUILD, ACTION_EMIT_C, ACTION_CHECK, ACTION_RUN, ACTION_GRAPH, ACTION_SPARK } Action;

typedef struct {
  Action action;
  const char *source;
  const char *output; // NULL for standard output
  BuildOptions build;
  Strings arguments; // for the program
  Strings spark_options;
} Command;

// Exits for --help, --version and usage errors.
Command parse_command(int argc, char **argv);
