// Sorts a list: a stable merge sort that looks at the keys themselves only where their first words tie.
#include "value/number.h"
#include "value/type.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
  uint64_t word;
  size_t position;
} Entry;

typedef struct {
  const BeamType *type;
  const char *first;
  size_t stride;
  int direction;
} Keys;

#define TOP_BIT (UINT64_C(1) << 63)

static uint64_t float_word(double x) {
  uint64_t bits = beam_float_bits(x + 0.0); // -0.0 becomes 0.0
  return isnan(x) ? UINT64_MAX : bits & TOP_BIT ? ~bits : bits | TOP_BIT;
}

static uint64_t string_word(BeamString text) {
  uint64_t word = __builtin_bswap64(beam_load64(text.data));
  return text.size < sizeof word ? word & ~(UINT64_MAX >> 8 * text.size) : word;
}

// Of two values whose words differ, the one with the lesser word comes first.
static uint64_t first_word(const BeamType *type, const void *value) {
  switch (type->kind) {
  case BEAM_KIND_INT:
  case BEAM_KIND_TIMESTAMP:
  case BEAM_KIND_DURATION: return beam_load64(value) ^ TOP_BIT;
  case BEAM_KIND_FLOAT: return float_word(*(const double *)value);
  case BEAM_KIND_BOOL: return *(const bool *)value;
  case BEAM_KIND_STRING: return string_word(*(const BeamString *)value);
  case BEAM_KIND_TUPLE:
  case BEAM_KIND_RECORD:
    return type->field_count ? first_word(type->fields[0].type, beam_field(type, value, 0)) : 0;
  case BEAM_KIND_LIST:
  case BEAM_KIND_DICT: return 0;
  case BEAM_KIND_OPTIONAL: return beam_is_present(type, value) ? first_word(type->item, value) : 0;
  }
  __builtin_unreachable();
}

BEAM_INLINE const void *key_at(const Keys *by, size_t position) { return by->first + by->stride * position; }

BEAM_INLINE bool precedes(const Keys *by, const Entry *a, const Entry *b) {
  if (BEAM_LIKELY(a->word != b->word)) return a->word < b->word;
  return beam_order(by->type, key_at(by, a->position), key_at(by, b->position)) == -by->direction;
}

// Merges two sorted halves. Which entry comes next is unpredictable, so it is not a branch, and working from
// both ends at once lets two such choices overlap.
BEAM_INLINE void merge(const Keys *by, const Entry *from, Entry *to, size_t count) {
  size_t half = count / 2, left = 0, right = half, left_end = half, right_end = count;
  for (size_t i = 0; i < half; i++) {
    bool right_is_first = precedes(by, &from[right], &from[left]);
    to[i] = from[(size_t[]){left, right}[right_is_first]];
    right += right_is_first;
    left += !right_is_first;
    bool left_is_last = precedes(by, &from[right_end - 1], &from[left_end - 1]);
    to[count - 1 - i] = from[(size_t[]){right_end, left_end}[left_is_last] - 1];
    left_end -= left_is_last;
    right_end -= !left_is_last;
  }
  if (count % 2) to[half] = from[left < left_end ? left : right];
}

// `spare` starts as a copy of `entries`, and the two change places at each level.
static void sort(const Keys *by, Entry *entries, Entry *spare, size_t count) {
  size_t half = count / 2;
  if (half > 1) sort(by, spare, entries, half);
  if (count - half > 1) sort(by, spare + half, entries + half, count - half);
  merge(by, spare, entries, count);
}

// Copies the items to `out` in order. `entries` has room for two for each item.
static void sort_into(char *out, BeamList list, size_t item_size, const Keys *by, Entry *entries) {
  size_t count = (size_t)list.count;
  for (size_t i = 0; i < count; i++)
    entries[i] = entries[count + i] =
        (Entry){first_word(by->type, key_at(by, i)) ^ -(uint64_t)(by->direction < 0), i};
  sort(by, entries, entries + count, count);
  for (size_t i = 0; i < count; i++)
    memcpy(out + item_size * i, (char *)list.items + item_size * entries[i].position, item_size);
}

BeamList beam_list_sorted(BeamContext *cx, const BeamType *type, BeamList list, const BeamType *keys_type,
                          BeamList keys, bool reverse) {
  BeamList result = beam_list_new(cx, type->item->size, list.count);
  BeamMark mark = cx->arena.top;
  Keys by = {keys_type->item, keys.items, keys_type->item->size, reverse ? -1 : 1};
  sort_into(result.items, list, type->item->size, &by,
            beam_allocate(cx, 2 * (size_t)list.count * sizeof(Entry)));
  beam_arena_release(&cx->arena, mark);
  return result;
}

void beam_sort_pairs(const BeamType *pair, BeamList pairs) {
  size_t count = (size_t)pairs.count;
  Entry *entries = beam_malloc(count * (2 * sizeof(Entry) + pair->size));
  char *sorted = (char *)(entries + 2 * count);
  sort_into(sorted, pairs, pair->size, &(Keys){pair->fields[0].type, pairs.items, pair->size, 1}, entries);
  memcpy(pairs.items, sorted, count * pair->size);
  free(entries);
}
