// A progress bar on standard error, for a run on a terminal that has lasted a second.
#pragma once

#include "exec/worker.h"

void beam_progress_init(void);
// Before a write. If what goes to `fd` may reach the terminal, this hides the bar for a second.
void beam_progress_make_way(int fd);

void beam_progress_begin(void);
// Called for one committed bundle at a time. It draws a few times a second.
void beam_progress_update(const BeamSource *source, int64_t bundles_done);
// Wipes the bar.
void beam_progress_end(void);
