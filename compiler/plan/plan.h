// The plan: which steps run, in which stages, in what order. The code generator only prints it.
#pragma once

#include "ir/graph.h"

// A source, or the far side of a barrier, with everything element-wise that follows it.
typedef struct {
  Step *source;
  Steps steps;    // in program order, down to and including the writers and barriers that it feeds
  Steps finished; // the views and handlers that have had all their input once it has run
} Stage;

typedef struct {
  Program *program; // with dead steps removed and spools added
  Vec(Stage *) stages;
} Plan;

Plan *plan_program(Program *program);

// The parts of a value that are used. NULL is none. An optional's are those of its value.
typedef struct Demand {
  bool is_whole;
  struct Demand **parts; // one for each field, or one for a list's items; NULL if it has only to exist
} Demand;

Demand *demand_part(Demand *demand, int index);
// What is used of the values from one input of a STEP_GROUP.
Demand *demand_of_group_values(const Step *step, int side);
// How many of the first elements of a STEP_SORT are used, or NULL if all may be.
Expr *demand_of_sort(const Step *sort);
