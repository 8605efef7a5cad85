// Cheaper ways to get the results of some steps.
#pragma once

#include "ir/graph.h"

// A combine that only counts distinct values becomes two, which run in parallel and can spill.
void split_distinct_counts(Program *program);

// How many of a STEP_SORT's first elements are used, or NULL if all may be.
Expr *sort_limit(const Step *sort);
