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
  bool spills_early; // to leave room for the view that is to be made from it
  BeamMonitor lock;
  BeamBlock *blocks;
  size_t block_count, size;
  struct BeamPile *root; // whose file it uses, and which frees it: itself, unless it is a child
  int fd;
  int64_t disk_size;
  BeamBuffer samples; // records with no values
  size_t sample_count, sample_stride, unsampled;
  BeamBuffer arenas;     // that its records point into
  struct BeamPile *next; // the root's children
} BeamPile;

// What all piles hold in memory.
size_t beam_piles_memory(void);

BeamPile *beam_pile_new(const BeamStep *step, bool is_keyed);
// For records taken from `parent`. Only one pile of a family may grow at a time.
BeamPile *beam_pile_child(BeamPile *parent, bool is_keyed);
void beam_pile_free(BeamPile *pile);

// Takes the next place for whole records, and leaves the copying to the worker's jobs.
void beam_pile_append(BeamPile *pile, BeamWorker *worker, const char *records, size_t size);
// The same, copying them at once.
void beam_pile_write(BeamPile *pile, const char *records, size_t size);
// Takes over a block from `beam_pages_new`, for records whose order does not matter.
void beam_pile_adopt(BeamPile *pile, char *records, size_t size, size_t capacity);

// Takes over an arena that records will point into, and empties it. False if there is no memory for that.
bool beam_pile_keep(BeamPile *pile, BeamArena *arena);

// Copies part of a block, wherever it is.
void beam_block_read(const BeamPile *pile, const BeamBlock *block, size_t start, size_t size, char *out);
void beam_block_write(const BeamPile *pile, int64_t offset, const char *data, size_t size);

// What one bundle reads: some buckets of some blocks.
typedef struct {
  BeamPile *pile;
  size_t first_block, end_block, first_bucket, end_bucket, size;
  bool is_sorted; // since it has one key, or none
} BeamSlice;

BeamSlice beam_whole_pile(BeamPile *pile);
// Appends the pile's slices to `slices` in key order. No key is in two of them, so one that is sorted may be
// of any size.
void beam_pile_split(BeamPile *pile, BeamBuffer *slices);
// The size of the largest slice that every thread may hold at once.
size_t beam_largest_slice(void);
// Appends slices of about a bundle's size that make up a sorted one.
void beam_slice_cut(const BeamSlice *whole, BeamBuffer *slices);
// The slice's records where they lie, if that is in one piece of memory. Otherwise its `data` is NULL.
BeamBuffer beam_slice_in_place(const BeamSlice *slice);
// Appends the slice's records.
void beam_slice_read(const BeamSlice *slice, BeamBuffer *records);

// A stable sort by key from word `depth` on, which may be the word just after the key. `scratch` is reused
// from call to call.
void beam_sort_records(const BeamRecord **records, size_t count, size_t depth, BeamBuffer *scratch);

// Word `depth` of a key, as a number that sorts as its bytes do.
static inline uint64_t beam_key_word(const BeamRecord *record, size_t depth) {
  return __builtin_bswap64(beam_load64(beam_record_key(record) + 8 * depth));
}

// For keys that share their first `depth` words.
static inline int beam_compare_keys(const BeamRecord *a, const BeamRecord *b, size_t depth) {
  for (; 8 * depth < a->key_size; depth++)
    if (beam_key_word(a, depth) != beam_key_word(b, depth))
      return beam_key_word(a, depth) < beam_key_word(b, depth) ? -1 : 1;
  return 0;
}
