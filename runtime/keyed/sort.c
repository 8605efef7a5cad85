// Sorts records in cache: a stable radix sort from the most significant end, a word of the key at a time.
#include "keyed/pile.h"

enum { MOST_BITS = 12, MOST_INSERTED = 12, FEWEST_PACKED = 256 };

typedef struct {
  uint64_t word;
  const BeamRecord *record;
} Entry;

static void insertion_sort(Entry *entries, size_t count, size_t depth) {
  for (size_t i = 1; i < count; i++) {
    Entry entry = entries[i];
    size_t at = i;
    for (; at > 0 && entries[at - 1].word >= entry.word; at--) {
      if (entries[at - 1].word == entry.word &&
          beam_compare_keys(entries[at - 1].record, entry.record, depth + 1) <= 0)
        break;
      entries[at] = entries[at - 1];
    }
    entries[at] = entry;
  }
}

// Words of digits, as in ids and dates, use few of their bits and would leave most buckets empty. If only the
// low half of each byte varies, this packs those halves together, which keeps the order.
static void pack_digits(Entry *entries, size_t count) {
  for (size_t i = 0; i < count; i++)
    if ((entries[i].word ^ entries->word) & BEAM_EACH_BYTE(0xf0)) return;
  for (size_t i = 0; i < count; i++) {
    uint64_t word = entries[i].word & BEAM_EACH_BYTE(0x0f);
    word = (word | word >> 4) & 0x00ff00ff00ff00ff;
    word = (word | word >> 8) & 0x0000ffff0000ffff;
    entries[i].word = (uint32_t)(word | word >> 16);
  }
}

// Spreads the entries over buckets by where their words lie between `least` and `greatest`. Leaves each
// bucket's end in `ends` and returns how many there are.
static size_t distribute(Entry *entries, Entry *spare, size_t count, uint64_t least, uint64_t greatest,
                         uint32_t *ends) {
  int bits = BEAM_MIN(65 - __builtin_clzll(count), MOST_BITS),
      shift = BEAM_MAX(64 - __builtin_clzll(greatest - least) - bits, 0);
  size_t bucket_count = ((greatest - least) >> shift) + 1;
  memset(ends, 0, (bucket_count + 1) * sizeof *ends);
  for (size_t i = 0; i < count; i++) ends[(((spare[i] = entries[i]).word - least) >> shift) + 1]++;
  for (size_t i = 1; i < bucket_count; i++) ends[i] += ends[i - 1];
  for (size_t i = 0; i < count; i++) entries[ends[(spare[i].word - least) >> shift]++] = spare[i];
  return bucket_count;
}

// The first word from `depth` on in which the keys differ, or their size. Addresses and paths share many.
static size_t first_difference(const Entry *entries, size_t count, size_t depth) {
  const BeamRecord *first = entries->record;
  size_t limit = first->key_size / 8;
  for (size_t i = 1; i < count && limit > depth; i++) {
    size_t same = depth;
    while (same < limit && beam_key_word(entries[i].record, same) == beam_key_word(first, same)) same++;
    limit = same;
  }
  return limit;
}

// Recursion is for all but the largest bucket, so it is never deeper than the logarithm of the count.
static void sort(Entry *entries, Entry *spare, size_t count, size_t depth) {
  while (count > MOST_INSERTED) {
    if (count >= FEWEST_PACKED) pack_digits(entries, count);
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
      least = BEAM_MIN(least, entries[i].word);
      greatest = BEAM_MAX(greatest, entries[i].word);
    }
    if (least == greatest) {
      depth = first_difference(entries, count, depth + 1);
      if (8 * depth >= entries->record->key_size) return;
      for (size_t i = 0; i < count; i++) entries[i].word = beam_key_word(entries[i].record, depth);
      continue;
    }
    uint32_t ends[(1 << MOST_BITS) + 1];
    size_t bucket_count = distribute(entries, spare, count, least, greatest, ends), large_start = 0,
           large_count = 0, small_start = 0;
    for (size_t bucket = 0, start = 0; bucket < bucket_count; start = ends[bucket++]) {
      size_t size = ends[bucket] - start;
      if (size <= MOST_INSERTED) continue;
      // All the small buckets since the last large one.
      insertion_sort(entries + small_start, start - small_start, depth);
      small_start = ends[bucket];
      if (size > count / 2) {
        large_start = start;
        large_count = size;
      } else {
        sort(entries + start, spare, size, depth);
      }
    }
    insertion_sort(entries + small_start, count - small_start, depth);
    entries += large_start;
    count = large_count;
  }
  insertion_sort(entries, count, depth);
}

void beam_sort_records(const BeamRecord **records, size_t count, size_t depth, BeamBuffer *scratch) {
  if (count < 2) return;
  Entry *entries = (Entry *)beam_buffer_reserve(scratch, 2 * count * sizeof(Entry));
  for (size_t i = 0; i < count; i++) entries[i] = (Entry){beam_key_word(records[i], depth), records[i]};
  sort(entries, entries + count, count, depth);
  for (size_t i = 0; i < count; i++) records[i] = entries[i].record;
}
