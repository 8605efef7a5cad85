// Plan to C.
#pragma once

#include "plan/plan.h"

typedef struct {
  Text text;
  int nesting;  // of its deepest block
  bool is_huge; // optimising it would take minutes
  bool has_externs;
} Generated;

// With `maps_lines`, the C carries the .beam line of each of its own.
Generated generate_c(const Plan *plan, bool maps_lines);
