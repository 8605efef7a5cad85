// Combining before the shuffle, as generated code uses it.
//
// Each thread has a hash table from key to accumulator. Its entries are records already, so that when it is
// full, or the stage ends, its blocks go to the shuffle as they are. Look-ups are made a batch at a time,
// which lets their cache misses overlap.
#pragma once

#include "keyed/shuffle.h"
#include "value/sum.h"

enum { BEAM_BATCH = 128, BEAM_BATCH_BYTES = 64 << 10 };

typedef struct BeamTable BeamTable;

// An accumulator, which is empty when zeroed.
typedef struct {
  size_t size;
  const BeamType *pointers; // a tuple of its members that are not flat, or NULL
  const size_t *sums;       // the offsets of its BeamSums
  int sum_count;
  size_t input_size;                        // of what a batch holds for each element
  void (*fold)(BeamContext *, BeamTable *); // adds a batch to its accumulators; NULL if nothing is batched
} BeamAccumulator;

typedef struct {
  BeamShuffle shuffle;
  const BeamAccumulator *accumulator;
} BeamCombine;

struct BeamTable {
  BeamBuffer keys; // of the batch, as records
  int count, batch_size;
  void *inputs;
  BeamArena copies; // of what they point to
  void *accumulators[BEAM_BATCH];
  void *only;     // the accumulator of a global combine
  BeamArena home; // for wide sums
  BeamArena heap; // for what the accumulators point to
  BeamHeap live;
  // Finds or makes the accumulator of each key in the batch, empties the batch, and returns its size.
  int (*find)(BeamTable *);
  void (*compact)(BeamTable *);
};

void beam_combine_init(BeamCombine *combine, const BeamStep *step, BeamArrangement arrangement,
                       const BeamAccumulator *accumulator);

BEAM_INLINE BeamTable *beam_table(BeamContext *cx, const BeamCombine *combine) {
  return cx->locals[combine->shuffle.sink.slot];
}

// Adds to the batch the key that was begun in `keys` and ends at `at`. Returns its place in the batch.
BEAM_INLINE int beam_table_stage(BeamTable *table, char *at) {
  BeamRecord *record = (BeamRecord *)(table->keys.data + table->keys.size);
  size_t size = (size_t)(beam_pad(at) - (char *)record);
  *record = (BeamRecord){(uint32_t)(size - sizeof *record), (uint32_t)size};
  table->keys.size += size;
  return table->count++;
}

BEAM_INLINE bool beam_batch_is_full(const BeamTable *table) {
  return table->count == table->batch_size || BEAM_UNLIKELY(table->keys.size > BEAM_BATCH_BYTES);
}

BEAM_INLINE bool beam_batch_is_heavy(const BeamTable *table) {
  return beam_arena_size(&table->copies) > BEAM_BATCH_BYTES;
}

BEAM_INLINE void beam_batch_forget(BeamTable *table) { beam_arena_release(&table->copies, (BeamMark){0}); }

// Follows each change to an accumulator that points to something.
BEAM_INLINE void beam_table_tidy(BeamTable *table) {
  if (beam_heap_is_due(&table->heap, &table->live)) table->compact(table);
}

// For compacting: copies what an accumulator points to, and then makes the copies' arenas the table's own.
// Compacting takes `cost` more bytes of work than there are in the arenas.
void beam_move_accumulator(const BeamAccumulator *accumulator, void *value, BeamArena *heap, BeamArena *home);
void beam_table_adopt(BeamTable *table, BeamArena heap, BeamArena home, size_t cost);

// Appends an entry of a table as a record that points to nothing outside itself.
void beam_put_accumulator(BeamBuffer *out, const BeamAccumulator *accumulator, const BeamRecord *entry);
void beam_accumulator_fix(BeamContext *cx, const BeamAccumulator *accumulator, const BeamRecord *record,
                          void *value);

// Reads the accumulator in a record.
BEAM_INLINE void beam_take_accumulator(BeamContext *cx, const BeamAccumulator *accumulator,
                                       const BeamRecord *record, void *value) {
  memcpy(value, beam_record_value(record), accumulator->size);
  if (record->size - record->key_size - sizeof *record > ((accumulator->size + 7) & ~(size_t)7))
    beam_accumulator_fix(cx, accumulator, record, value);
}
