// `--stats`: how many elements each step took and gave, and the program's own counters.
#pragma once

#include "value/context.h"

// The lists hold numbers of collections, and end with -1.
typedef struct {
  const char *name;
  const int *inputs, *outputs;
} BeamStatsRow;

// `rows` ends with a zeroed one.
void beam_stats_init(const BeamStatsRow *rows, int collection_count);

BEAM_INLINE void beam_count(int64_t *counts, int64_t collection) {
  if (BEAM_UNLIKELY(counts)) counts[collection]++;
}

void beam_add_to_counter(BeamContext *cx, BeamString name, int64_t amount) BEAM_COLD;

BEAM_INLINE void beam_counter(BeamContext *cx, BeamString name, int64_t amount) {
  if (BEAM_UNLIKELY(cx->counts)) beam_add_to_counter(cx, name, amount);
}

// For the scheduler. These do nothing unless `beam_stats_enable` has been called.
void beam_stats_enable(void);
void beam_stats_enter(BeamContext *cx);
void beam_stats_leave(BeamContext *cx);
void beam_stats_print(void);

// The totals so far as bytes, which another process can add to its own.
void beam_stats_export(BeamBuffer *out);
void beam_stats_import(BeamString bytes);
