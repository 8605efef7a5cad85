// A pile holds records in the order they came, in blocks: in memory while the budget lasts, then on disk.
//
// To read it in key order, a sample of its keys splits it into ranges, and each block is rearranged by range.
// A range, gathered from every block, is then small enough to sort in cache. So nothing is ever merged, equal
// keys keep their order, and spilling changes only where the blocks are.
#pragma once

#include "exec/worker.h"
#include "keyed/record.h"

typedef struct {
  char *data;     // NULL if it is on disk
  int64_t offset; // there
  size_t size, capacity;
  uint32_t *starts; // of each bucket, once it has been rearranged
} BeamBlock;

typedef struct BeamPile {
  const BeamStep *step;
  bool is_keyed;
  BeamMonitor lock;
  BeamBlock *blocks;
  size_t block_count, size;
  int fd;
  int64_t disk_size;
  BeamBuffer samples; // records with no values
  size_t sample_count, sample_stride, unsampled;
  struct BeamPile *next; // the piles made from its largest ranges
} BeamPile;

BeamPile *beam_pile_new(const BeamStep *step, bool is_keyed);
void beam_pile_free(BeamPile *pile);

// Takes the next place for whole records, and leaves the copying to the worker's jobs.
void beam_pile_append(BeamPile *pile, BeamWorker *worker, const char *records, size_t size);
// Takes over a block from `beam_pages_new`, for records whose order does not matter.
void beam_pile_adopt(BeamPile *pile, BeamWorker *worker, char *records, size_t size, size_t capacity);

// Copies part of a block, wherever it is.
void beam_block_read(const BeamPile *pile, const BeamBlock *block, size_t start, size_t size, char *out);
void beam_block_write(const BeamPile *pile, int64_t offset, const char *data, size_t size);

// What one bundle reads: some buckets of some blocks.
typedef struct {
  const BeamPile *pile;
  size_t first_block, end_block, first_bucket, end_bucket, size;
  bool is_sorted;
} BeamSlice;

// Appends the pile's slices to `slices` in key order. With `keeps_groups`, no key is in two of them.
void beam_pile_split(BeamPile *pile, bool keeps_groups, BeamBuffer *slices);
void beam_slice_read(const BeamSlice *slice, char *out);

// A stable sort by key from word `depth` on, which may be the word just after the key. `scratch` is reused
// from call to call.
void beam_sort_records(const BeamRecord **records, size_t count, size_t depth, BeamBuffer *scratch);

// Word `depth` of a key, as a number that sorts as its bytes do.
static inline uint64_t beam_key_word(const BeamRecord *record, size_t depth) {
  return __builtin_bswap64(beam_load64(beam_record_key(record) + 8 * depth));
}
