// Shuffles that keep only their first `count` records.
#pragma once

#include "keyed/shuffle.h"

// In the order they came. It is then full, which may stop its source.
void beam_limit_init(BeamShuffle *shuffle, const BeamStep *step, int64_t count);
// By key, for a Sort that only a Limit reads. More records may follow those.
void beam_limited_sort_init(BeamShuffle *shuffle, const BeamStep *step, int64_t count);
