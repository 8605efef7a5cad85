// Plan to picture.
#pragma once

#include "plan/plan.h"

// The steps, their types and the fused stages, in Graphviz's DOT.
Text draw_plan(const Plan *plan);
