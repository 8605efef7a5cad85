// Starting a built program: its options, and the values that it computes once.
#pragma once

#include "exec/stage.h"

typedef struct {
  const char *name;
  const BeamType *type;
  void *value;
  const char *help;         // may be NULL
  const char *default_text; // NULL if the option is required
  bool is_given;
} BeamOption;

// Reads the command line, exiting for --help and for usage errors. `options` ends with a zeroed one.
// Then calls `compute`, which may be NULL, for the global values.
void beam_start(int argc, char **argv, BeamOption *options, bool (*compute)(BeamContext *));

// Prints any statistics, and returns the exit status.
int beam_end(void);

// `with_resource_hints`: ends the run if this process may use less than `size`.
void beam_require_memory(const char *site, BeamString size);

// Makes a value last for the whole run, and safe for threads to share.
void beam_keep(const BeamType *type, void *value);

// Ends the run if a step's argument, computed at start-up, is out of its range.
void beam_check_range(const BeamStep *step, const char *what, double value, double least, double greatest);

// For `extern fn`. Both fail on text that the other side cannot hold.
bool beam_to_c_string(BeamContext *cx, BeamString text, const char **result);
bool beam_from_c_string(BeamContext *cx, const char *text, BeamString *result);
