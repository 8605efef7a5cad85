// Splits a pile into ranges of keys.
//
// With n splitters there are 2n + 1 buckets. Bucket 2i holds the keys just below splitter i, and the next
// those equal to it. So a key that is very common gets a bucket of its own, which needs no sorting.
#include "keyed/pages.h"
#include "keyed/pile.h"

#include <stdlib.h>

enum { MOST_SPLITTERS = 1023, LARGEST_SLICE = 64 << 20, BATCH = 8 };

typedef struct {
  BeamPile *pile;
  const BeamRecord **splitters;
  size_t count;
  size_t shared_words; // that every splitter starts with
  size_t padded_count; // a power of two above `count`
  uint64_t *words;     // each splitter's first word after those, padded with the greatest
  uint16_t *run_ends;  // the first splitter whose word is greater than this one's
  _Atomic size_t next_block;
} Split;

// The size of a slice that sorts in cache.
static size_t ideal_size(void) { return beam_limits.bundle_size + beam_limits.bundle_size / 2; }

size_t beam_largest_slice(void) {
  size_t share = BEAM_MIN(beam_limits.memory / 8 / (size_t)beam_limits.threads, LARGEST_SLICE);
  return BEAM_MIN(BEAM_MAX(share, ideal_size()), 256 * beam_limits.bundle_size);
}

static size_t common_words(const BeamRecord *a, const BeamRecord *b) {
  size_t depth = 0;
  while (8 * (depth + 1) < a->key_size && beam_key_word(a, depth) == beam_key_word(b, depth)) depth++;
  return depth;
}

static void choose_splitters(Split *split) {
  const BeamPile *pile = split->pile;
  const BeamRecord **samples = split->splitters = beam_calloc(pile->sample_count, sizeof(BeamRecord *));
  for (size_t i = 0; i < pile->sample_count; i++)
    samples[i] = i ? beam_record_after(samples[i - 1]) : (const BeamRecord *)pile->samples.data;
  BeamBuffer scratch = {0};
  beam_sort_records(samples, pile->sample_count, 0, &scratch);
  beam_buffer_free(&scratch);
  // Each block keeps every bucket's start.
  size_t affordable = BEAM_MAX(beam_limits.memory / 64 / pile->block_count, 15);
  size_t wanted =
      BEAM_MIN(BEAM_MIN(pile->size / BEAM_MIN(ideal_size(), beam_largest_slice() / 2), pile->sample_count),
               BEAM_MIN(affordable, MOST_SPLITTERS));
  for (size_t i = 0; i < wanted; i++) {
    const BeamRecord *sample = samples[(i + 1) * pile->sample_count / (wanted + 1)];
    if (split->count == 0 || !beam_same_key(samples[split->count - 1], sample))
      samples[split->count++] = sample;
  }
}

static void index_splitters(Split *split) {
  split->shared_words = common_words(split->splitters[0], split->splitters[split->count - 1]);
  for (split->padded_count = 2; split->padded_count <= split->count;) split->padded_count *= 2;
  split->words = beam_calloc(split->padded_count, sizeof(uint64_t));
  split->run_ends = beam_calloc(split->padded_count, sizeof(uint16_t));
  for (size_t i = split->padded_count; i-- > 0;) {
    split->words[i] = i < split->count ? beam_key_word(split->splitters[i], split->shared_words) : UINT64_MAX;
    split->run_ends[i] =
        (uint16_t)(i >= split->count                                                ? split->count
                   : i + 1 < split->count && split->words[i] == split->words[i + 1] ? split->run_ends[i + 1]
                                                                                    : i + 1);
  }
}

// The bucket of a key that shares its first `depth` words with the splitters from `low` up to `high`.
static size_t search(const Split *split, const BeamRecord *record, size_t low, size_t high, size_t depth) {
  while (low < high) {
    size_t middle = (low + high) / 2;
    int sign = beam_compare_keys(record, split->splitters[middle], depth);
    if (sign == 0) return 2 * middle + 1;
    low = sign > 0 ? middle + 1 : low;
    high = sign > 0 ? high : middle;
  }
  return 2 * low;
}

static bool has_shared_words(const Split *split, const BeamRecord *record) {
  for (size_t depth = 0; depth < split->shared_words; depth++)
    if (beam_key_word(record, depth) != beam_key_word(split->splitters[0], depth)) return false;
  return true;
}

// Searches for several keys at once, with no branches, so that their loads overlap.
static void classify(const Split *split, const BeamRecord *const records[BATCH], uint16_t buckets[BATCH]) {
  uint64_t words[BATCH];
  size_t found[BATCH] = {0};
  bool is_usual[BATCH];
  for (int i = 0; i < BATCH; i++)
    words[i] = (is_usual[i] = has_shared_words(split, records[i]))
                   ? beam_key_word(records[i], split->shared_words)
                   : 0;
  for (size_t step = split->padded_count / 2; step; step /= 2)
    for (int i = 0; i < BATCH; i++)
      found[i] += step & beam_mask_if(split->words[found[i] + step - 1] < words[i]);
  for (int i = 0; i < BATCH; i++) {
    if (!is_usual[i])
      buckets[i] = (uint16_t)search(split, records[i], 0, split->count, 0);
    else if (split->words[found[i]] != words[i])
      buckets[i] = (uint16_t)(2 * found[i]);
    else
      buckets[i] =
          (uint16_t)search(split, records[i], found[i], split->run_ends[found[i]], split->shared_words + 1);
  }
}

static size_t bucket_count(const Split *split) { return 2 * split->count + 1; }

static uint32_t *rearrange(const Split *split, const char *from, size_t size, char *to, BeamBuffer *scratch) {
  uint16_t *buckets =
      (uint16_t *)beam_buffer_reserve(scratch, (size / sizeof(BeamRecord) + BATCH) * sizeof(uint16_t));
  uint32_t *starts = beam_calloc(bucket_count(split) + 2, sizeof(uint32_t)), *places = starts + 1;
  const BeamRecord *first = (const BeamRecord *)from, *end = (const BeamRecord *)(from + size);
  size_t count = 0;
  for (const BeamRecord *record = first, *batch[BATCH]; record < end;) {
    int taken = 0;
    for (; taken < BATCH && record < end; record = beam_record_after(record)) batch[taken++] = record;
    for (int i = taken; i < BATCH; i++) batch[i] = first;
    classify(split, batch, buckets + count);
    for (int i = 0; i < taken; i++) places[buckets[count++] + 1] += batch[i]->size;
  }
  for (size_t i = 1; i < bucket_count(split); i++) places[i] += places[i - 1];
  // Filling a bucket moves its place on to the next one's start, which is where `starts` wants it.
  for (const BeamRecord *record = first; record < end; record = beam_record_after(record)) {
    char *out = to + places[*buckets];
    size_t record_size = record->size;
    places[*buckets++] += (uint32_t)record_size;
    for (size_t at = 0; at + 16 < record_size; at += 16) memcpy(out + at, (const char *)record + at, 16);
    memcpy(out + record_size - 16, (const char *)record + record_size - 16, 16);
  }
  return starts;
}

static void rearrange_blocks(void *shared) {
  Split *split = shared;
  BeamBuffer loaded = {0}, scratch = {0};
  BeamBlock spare = {0};
  for (size_t i; (i = split->next_block++) < split->pile->block_count;) {
    BeamBlock *block = &split->pile->blocks[i];
    if (spare.capacity != block->capacity) {
      beam_pages_free(spare.data, spare.capacity);
      spare = (BeamBlock){.data = beam_pages_new(block->capacity), .capacity = block->capacity};
    }
    char *from = block->data;
    if (!from)
      beam_block_read(split->pile, block, 0, block->size, from = beam_buffer_reserve(&loaded, block->size));
    block->starts = rearrange(split, from, block->size, spare.data, &scratch);
    if (block->data) {
      block->data = spare.data;
      spare.data = from;
    } else {
      beam_block_write(split->pile, block->offset, spare.data, block->size);
    }
  }
  beam_pages_free(spare.data, spare.capacity);
  beam_buffer_free(&loaded);
  beam_buffer_free(&scratch);
}

static size_t part_start(const BeamSlice *slice, const BeamBlock *block) {
  return block->starts ? block->starts[slice->first_bucket] : 0;
}

static size_t part_size(const BeamSlice *slice, const BeamBlock *block) {
  return (block->starts ? block->starts[slice->end_bucket] : block->size) - part_start(slice, block);
}

BeamBuffer beam_slice_in_place(const BeamSlice *slice) {
  if (slice->end_block != slice->first_block + 1) return (BeamBuffer){0};
  const BeamBlock *block = &slice->pile->blocks[slice->first_block];
  return (BeamBuffer){block->data ? block->data + part_start(slice, block) : NULL, slice->size};
}

void beam_slice_read(const BeamSlice *slice, BeamBuffer *records) {
  if (slice->size == 0) return;
  char *out = beam_buffer_reserve(records, slice->size);
  records->size += slice->size;
  const BeamBlock *end = slice->pile->blocks + slice->end_block;
  for (const BeamBlock *block = slice->pile->blocks + slice->first_block; block < end;
       out += part_size(slice, block++)) {
    if (block + 1 < end && block[1].data)
      for (size_t at = 0, size = BEAM_MIN(part_size(slice, block + 1), 1024); at < size; at += 64)
        __builtin_prefetch(block[1].data + part_start(slice, block + 1) + at);
    beam_block_read(slice->pile, block, part_start(slice, block), part_size(slice, block), out);
  }
}

static void add_slice(BeamBuffer *slices, BeamSlice slice) {
  if (slice.size) beam_append_bytes(slices, &slice, sizeof slice);
}

// Records that are already in order can be cut between any two blocks.
void beam_slice_cut(const BeamSlice *whole, BeamBuffer *slices) {
  BeamSlice part = *whole;
  part.size = 0;
  for (part.end_block = part.first_block; part.end_block < whole->end_block;) {
    part.size += part_size(whole, &whole->pile->blocks[part.end_block++]);
    if (part.size < ideal_size() && part.end_block < whole->end_block) continue;
    add_slice(slices, part);
    part.first_block = part.end_block;
    part.size = 0;
  }
}

// A range that is still too large becomes a pile of its own.
static void split_again(const BeamSlice *whole, BeamBuffer *slices) {
  BeamPile *child = beam_pile_child(whole->pile, true);
  BeamBuffer records = {0};
  for (const BeamBlock *block = whole->pile->blocks; block < whole->pile->blocks + whole->end_block;
       block++) {
    size_t size = part_size(whole, block);
    if (size == 0) continue;
    beam_block_read(whole->pile, block, part_start(whole, block), size, beam_buffer_reserve(&records, size));
    beam_pile_write(child, records.data, size);
  }
  beam_buffer_free(&records);
  beam_pile_split(child, slices);
}

static void gather_buckets(BeamPile *pile, size_t count, BeamBuffer *slices) {
  size_t *sizes = beam_calloc(count, sizeof(size_t));
  for (const BeamBlock *block = pile->blocks; block < pile->blocks + pile->block_count; block++)
    for (size_t i = 0; i < count; i++) sizes[i] += block->starts[i + 1] - block->starts[i];
  for (size_t bucket = 0; bucket < count;) {
    BeamSlice slice = {pile, 0, pile->block_count, bucket, bucket + 1, sizes[bucket], false};
    while (slice.end_bucket < count && slice.size + sizes[slice.end_bucket] <= ideal_size())
      slice.size += sizes[slice.end_bucket++];
    slice.is_sorted = bucket % 2 && slice.end_bucket == bucket + 1;
    if (!slice.is_sorted && slice.size > beam_largest_slice())
      split_again(&slice, slices);
    else
      add_slice(slices, slice);
    bucket = slice.end_bucket;
  }
  free(sizes);
}

BeamSlice beam_whole_pile(BeamPile *pile) {
  bool has_no_keys =
      !pile->is_keyed || (pile->sample_count && beam_record_at(&pile->samples, 0)->key_size == 0);
  return (BeamSlice){
      .pile = pile, .end_block = pile->block_count, .size = pile->size, .is_sorted = has_no_keys};
}

void beam_pile_split(BeamPile *pile, BeamBuffer *slices) {
  BeamSlice whole = beam_whole_pile(pile);
  if (whole.is_sorted || pile->size <= ideal_size()) {
    beam_buffer_free(&pile->samples);
    add_slice(slices, whole);
  } else {
    Split split = {.pile = pile};
    choose_splitters(&split);
    index_splitters(&split);
    beam_parallel((int64_t)pile->block_count, rearrange_blocks, &split);
    free(split.splitters);
    free(split.words);
    free(split.run_ends);
    beam_buffer_free(&pile->samples);
    gather_buckets(pile, bucket_count(&split), slices);
  }
}
