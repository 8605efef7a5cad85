// Sessions in a batch.
#pragma once

#include "time/keyed.h"

void beam_sessions_init(BeamShuffle *shuffle, bool is_per_key);
// Gives every record its merged window, after the last stage that feeds the shuffle.
void beam_sessions_merge(BeamShuffle *shuffle);
