// What a thread needs in order to evaluate expressions.
//
// A built-in has one of these shapes, which its row in the compiler's table names:
//   R    f(args)                 pure
//   R    f(cx, args)             allocates its result in `cx->arena`
//   bool f(cx, args, R *result)  may fail: returns false with the reason in `cx->cause`
//   bool f([cx,] args, R *result)  gives `R?`: returns false for null
#pragma once

#include "value/arena.h"
#include "value/buffer.h"

typedef enum { BEAM_ON_TIME, BEAM_EARLY, BEAM_LATE } BeamPane;

// An element's event time, its window, and the firing that it came from.
typedef struct {
  int64_t time, start, end, pane;
} BeamStamp;

typedef struct BeamContext {
  BeamArena arena;
  BeamBuffer scratch; // for building one string; no function keeps text here across a call to another
  BeamBuffer cause;   // why the last failure happened
  const char *site;   // and where, as "p.beam:12"
  struct BeamRegexCache *regexes;

  // What the generated code keeps here while it runs a stage.
  const char *record;  // where the current element starts in its file's text
  BeamStamp stamp;     // set only downstream of WithTimestamps
  int64_t timer;       // of the current key of a stateful dofn
  int64_t *counts;     // of each collection; NULL without --stats
  BeamBuffer *outputs; // by a sink's slot
  void **locals;       // likewise: what this thread keeps for each sink
  void *state;         // the program's own, for this thread
} BeamContext;

void beam_context_free(BeamContext *cx);

void beam_set_cause(BeamContext *cx, const char *format, ...) BEAM_PRINTF(2, 3) BEAM_COLD;
// `return beam_fail(cx, ...)`. A macro, so that the optimiser sees the `false`.
#define beam_fail(cx, ...) (beam_set_cause(cx, __VA_ARGS__), false)

// `text` in JSON quotes for a message, cut short if it is long. It lives in the arena.
const char *beam_quoted(BeamContext *cx, BeamString text) BEAM_COLD;

BEAM_INLINE void *beam_allocate(BeamContext *cx, size_t size) {
  return beam_arena_allocate(&cx->arena, size);
}

// Exchanges the context's arena with another, so that a user's function allocates where its result must live.
BEAM_INLINE void beam_swap_arena(BeamContext *cx, BeamArena *other) {
  BeamArena arena = cx->arena;
  cx->arena = *other;
  *other = arena;
}

// To build a string: append to the buffer that `beam_text_begin` gives, then call `beam_text_end`.
BEAM_INLINE BeamBuffer *beam_text_begin(BeamContext *cx) {
  cx->scratch.size = 0;
  return &cx->scratch;
}

BEAM_INLINE BeamString beam_text_end(BeamContext *cx) {
  return beam_arena_copy(&cx->arena, beam_buffer_string(&cx->scratch));
}

BEAM_INLINE BeamString beam_pane_name(const BeamContext *cx) {
  return cx->stamp.pane == BEAM_ON_TIME ? BEAM_STRING("on_time")
         : cx->stamp.pane == BEAM_EARLY ? BEAM_STRING("early")
                                        : BEAM_STRING("late");
}
