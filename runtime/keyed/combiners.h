// The parts of the built-in combiners that are not sums.
#pragma once

#include "keyed/record.h"
#include "value/dict.h"
#include "value/sum.h"

// A total order, so that Min and Max do not depend on which thread saw what.
BEAM_INLINE bool beam_float_precedes(double a, double b) {
  return a < b || (!(a > b) && beam_float_rank(a) < beam_float_rank(b));
}

double beam_int_mean(BeamIntSum sum, int64_t count);

// A ranked entry is a tuple of a rank, a BeamPosition and a value; `type` describes a list of them.
// `direction` is 1 if the greatest rank is best, and -1 if the least is. A tie goes to the earlier position.

// Keeps the best `limit` entries as a heap with the worst on top, copying what it keeps into `arena`.
void beam_top_add(BeamArena *arena, const BeamType *type, BeamList *top, const void *entry, int64_t limit,
                  int direction);
// The values, best first.
BeamList beam_top_values(BeamContext *cx, const BeamType *type, BeamList top, int direction);

// Adds `key` to a dict that serves as a set, copying it into `arena` if it is new.
void beam_set_add(BeamArena *arena, const BeamType *type, BeamDict *set, const void *key);

// Reorders `values`, a list of floats that is not empty.
double beam_quantile(BeamList list, double q);
