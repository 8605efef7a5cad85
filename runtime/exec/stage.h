// A stage: a source of bundles, one generated loop, and the sinks that the loop feeds.
//
// Threads take bundles in turn and run the loop, which fills one buffer for each sink. The buffers are then
// committed in the order of the input, so results do not depend on the threads.
#pragma once

#include "value/type.h"

typedef struct BeamWorker BeamWorker;
typedef struct BeamSource BeamSource;
typedef struct BeamSink BeamSink;

typedef struct {
  const char *name;
  const char *site;
} BeamStep;

// What a sink does, in this order. Any may be NULL.
typedef struct {
  enum { BEAM_SINK_OTHER, BEAM_SINK_WRITER, BEAM_SINK_HANDLER, BEAM_SINK_SHUFFLE } role;
  // Before each stage that feeds it.
  void (*begin)(BeamSink *);
  // In parallel, before a thread takes its first bundle.
  void (*enter)(BeamSink *, BeamWorker *);
  // In parallel, once a thread has finished with a buffer.
  void (*seal)(BeamSink *, BeamWorker *, BeamBuffer *);
  // For one buffer at a time, in input order. Slow work belongs in a job.
  void (*commit)(BeamSink *, BeamWorker *, BeamBuffer *);
  // In parallel, when a thread has no more bundles.
  void (*leave)(BeamSink *, BeamWorker *);
  // In a stream: after each round of commits, and at the very end.
  void (*pause)(BeamSink *, BeamWorker *);
  void (*conclude)(BeamSink *);
} BeamSinkOps;

struct BeamSink {
  const BeamSinkOps *ops;
  const BeamStep *step;
  int slot;
  _Atomic bool is_full; // it needs no more elements
  bool is_listed;       // in a stream,
  int feeders;          // with this many stages still to feed it
};

// Every sink is set up before the first stage runs.
void beam_sink_init(BeamSink *sink, const BeamSinkOps *ops, const BeamStep *step);

typedef struct {
  bool (*loop)(BeamContext *);
  bool (*set_up)(BeamContext *), (*tear_down)(BeamContext *); // on each thread; may be NULL
  size_t state_size;
  bool has_checks;        // it must see every element even when its sinks are full
  BeamSink *const *sinks; // ends with NULL
  BeamSink *const *views; // those that it uses, likewise; may be NULL
} BeamStage;

// Consumes `source`. A failure ends the program.
void beam_run_stage(const BeamStage *stage, BeamSource *source);

extern bool beam_is_streaming;

// In a stream, stages run only on demand. This runs those that feed `goal`, or all if it is NULL.
void beam_await(const BeamSink *goal);

// What the generated code uses inside a loop.

BEAM_INLINE BeamBuffer *beam_output(BeamContext *cx, const BeamSink *sink) {
  return &cx->outputs[sink->slot];
}

// Commits what the bundle has given so far, so that memory stays flat however much one element emits.
void beam_flush(BeamContext *cx) BEAM_COLD;

enum { BEAM_FLUSH_SIZE = 1 << 20 };

// Follows each whole row or record put in an output.
BEAM_INLINE void beam_wrote(BeamContext *cx, const BeamBuffer *output) {
  if (BEAM_UNLIKELY(output->size >= BEAM_FLUSH_SIZE)) beam_flush(cx);
}

// Notes where a failure happened, and returns false. `site` is NULL if a function has noted it already,
// `step` is NULL inside a function, and `type` is NULL if there is no element to show.
bool beam_failed(BeamContext *cx, const char *site, const BeamStep *step, const BeamType *type,
                 const void *element) BEAM_COLD;
// The same for a reader, whose element is a record's raw text.
bool beam_record_failed(BeamContext *cx, const BeamStep *step, BeamString text) BEAM_COLD;
bool beam_bad_partition(BeamContext *cx, int64_t index, int count) BEAM_COLD;

// Where the current element came from. The path's `data` is NULL if that is not a file.
BeamString beam_source_file(BeamContext *cx);
int64_t beam_source_line(BeamContext *cx);

// An element's place in the order of its collection, for breaking ties.
typedef struct {
  int64_t lane, bundle, element;
} BeamPosition;

// Each call gives a later one.
BeamPosition beam_position(BeamContext *cx);

// The ints from `start` up to `end`, which also serve as positions in Create's list.
typedef struct {
  int64_t start, end;
} BeamRange;

BeamSource *beam_range_source(int64_t start, int64_t end);
BeamRange beam_range_of(const BeamSource *source);
// The part in this thread's bundle.
BeamRange beam_range(BeamContext *cx);
