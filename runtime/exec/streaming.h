// `--streaming`: the same stages, run one element at a time and all at once.
//
// `beam_run_stage` only registers a stage, which runs when something needs its results. One lock covers
// all the work on elements, so there is no parallelism; a source that may block has a thread to wait in.
#pragma once

#include "exec/worker.h"

// A registered stage.
typedef struct BeamLive BeamLive;

void beam_streaming_begin(void);
void beam_live_add(const BeamStage *stage, BeamSource *source);
void beam_live_flush(BeamWorker *worker);

// For a source that pushes: runs the stage's loop once on `input`, whose elements have `pane`.
void beam_live_run(BeamLive *live, void *input, BeamPane pane);

// Whether nothing will ever feed the sink again.
bool beam_sink_has_ended(const BeamSink *sink);

// Called with the lock held when a stage has ended, and every few milliseconds if `is_periodic`.
void beam_set_pulse(void (*pulse)(void), bool is_periodic);

// Set by SIGINT and SIGTERM, which end the input.
extern _Atomic bool beam_is_interrupted;
