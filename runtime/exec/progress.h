// A progress bar on standard error, for a run on a terminal that has lasted a second.
#pragma once

#include "exec/worker.h"

void beam_progress_init(void);
// For when standard output is the same terminal, where the bar would be mixed into the results.
void beam_progress_disable(void);

void beam_progress_begin(void);
// Called for one committed bundle at a time. It draws a few times a second.
void beam_progress_update(const BeamSource *source, int64_t bundles_done);
// Wipes the bar.
void beam_progress_end(void);
