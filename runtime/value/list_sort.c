// Sorts a list: a stable merge sort that looks at the keys themselves only where their first words tie.
#include "value/number.h"
#include "value/type.h"

#include <math.h>

typedef struct {
  uint64_t word;
  int64_t position;
} Entry;

typedef struct {
  const BeamType *type;
  BeamList keys;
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

BEAM_INLINE bool precedes(const Keys *by, const Entry *a, const Entry *b) {
  if (BEAM_LIKELY(a->word != b->word)) return a->word < b->word;
  const void *key = beam_item(by->type, by->keys, a->position);
  return beam_order(by->type->item, key, beam_item(by->type, by->keys, b->position)) == -by->direction;
}

// Merges the runs on either side of `middle`. Which one is next is unpredictable, so it is not a branch.
BEAM_INLINE void merge(const Keys *by, const Entry *left, const Entry *middle, const Entry *end, Entry *out) {
  const Entry *right = middle;
  while (left < middle && right < end) {
    bool takes_right = precedes(by, right, left);
    *out++ = left[(right - left) & -(ptrdiff_t)takes_right];
    right += takes_right;
    left += !takes_right;
  }
  while (left < middle) *out++ = *left++;
  while (right < end) *out++ = *right++;
}

// Returns whichever of the two arrays holds the result.
static const Entry *sort(const Keys *by, Entry *entries, Entry *spare, size_t count) {
  for (size_t run = 1; run < count; run *= 2) {
    for (size_t at = 0; at < count; at += 2 * run)
      merge(by, entries + at, entries + BEAM_MIN(at + run, count), entries + BEAM_MIN(at + 2 * run, count),
            spare + at);
    Entry *merged = spare;
    spare = entries;
    entries = merged;
  }
  return entries;
}

BeamList beam_list_sorted(BeamContext *cx, const BeamType *type, BeamList list, const BeamType *keys_type,
                          BeamList keys, bool reverse) {
  size_t count = (size_t)list.count;
  BeamList result = beam_list_new(cx, type->item->size, list.count);
  BeamMark mark = cx->arena.top;
  Entry *entries = beam_allocate(cx, 2 * count * sizeof(Entry));
  for (int64_t i = 0; i < list.count; i++)
    entries[i] = (Entry){first_word(keys_type->item, beam_item(keys_type, keys, i)) ^ -(uint64_t)reverse, i};
  const Entry *sorted = sort(&(Keys){keys_type, keys, reverse ? -1 : 1}, entries, entries + count, count);
  for (int64_t i = 0; i < list.count; i++)
    memcpy(beam_item(type, result, i), beam_item(type, list, sorted[i].position), type->item->size);
  beam_arena_release(&cx->arena, mark);
  return result;
}
