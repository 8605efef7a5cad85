// The passes that make a plan, in the order they run.
#pragma once

#include "plan/plan.h"

void remove_dead_steps(Program *program);
void split_distinct_counts(Program *program);
void schedule_stages(Plan *plan);
void place_steps(Program *program);
void find_demands(Program *program);
void mark_sharing(Program *program);
void foresee_lookups(const Stage *stage);

void renumber_steps(Program *program);
