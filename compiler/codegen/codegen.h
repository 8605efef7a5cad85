// Plan to C.
#pragma once

#include "plan/plan.h"

typedef struct {
  Text text;
  int nesting;  // of its deepest block
  bool is_huge; // optimising it would take minutes
} Generated;

Generated generate_c(const Plan *plan);
