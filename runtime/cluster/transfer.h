// What crosses from one task to another, as frames.
#pragma once

#include "cluster/frame.h"
#include "exec/worker.h"

SinkKind beam_sink_kind(const BeamSink *sink);

// Sends what a stage has put in a shuffle or a handler.
void beam_send_sink(BeamSink *sink);
// Gives a sink the next run of frames.
void beam_receive_sink(BeamSink *sink);

// The headers of open records, which a later task needs in order to write them.
void beam_send_columns(void);
void beam_receive_columns(BeamString payload);
