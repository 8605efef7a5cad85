// Runs other programs, always from an argument vector and never through a shell.
#pragma once

#include "support/memory.h"

typedef struct {
  Text input;            // its standard input, if `data` is set
  const char *name;      // for it to call itself, if not its path
  bool hides_errors;     // throws its standard error away
  bool prints_to_errors; // sends its standard output to standard error
} Streams;

// Returns the exit status, or -1 after reporting that it could not be started. `hint` says how to get it.
int run_process(Strings command, Streams streams, const char *hint);

// Appends words up to a NULL.
void add_words(Strings *command, const char *const *words);
// Prints "beamcc: error: WHAT NAME: reason", and returns false.
bool complain(const char *what, const char *name, int error);
