// Dicts.
#include "value/dict.h"

#include "value/print.h"
#include "value/text.h"

#include <xxhash.h>

// An index of fewer slots than this grows faster, since its room costs less than moving its slots.
enum { FIRST_SLOTS = 8, FEW_SLOTS = 1 << 14, MOST_CACHED_SLOTS = 1 << 16 };

typedef struct BeamDictSlot {
  _Alignas(8) uint32_t hash;
  uint32_t number; // the pair's position plus one, or 0 in an empty slot
} Slot;

static const BeamField name_fields[] = {{.type = &beam_type_string},
                                        {.offset = sizeof(BeamString), .type = &beam_type_int}};
static const BeamType name_pair = {.kind = BEAM_KIND_TUPLE,
                                   .size = sizeof(BeamString) + sizeof(int64_t),
                                   .field_count = 2,
                                   .fields = name_fields};
const BeamType beam_type_names = {.kind = BEAM_KIND_DICT, .size = sizeof(BeamDict), .item = &name_pair};

static const BeamType *key_type(const BeamType *type) { return type->item->fields[0].type; }

// Ints and strings, the usual keys, are dealt with in line.
BEAM_INLINE uint32_t hash_key(const BeamType *type, const void *key) {
  if (key_type(type)->kind == BEAM_KIND_INT)
    return (uint32_t)XXH3_64bits_withSeed(key, sizeof(int64_t), beam_seed);
  if (key_type(type)->kind != BEAM_KIND_STRING)
    return (uint32_t)beam_hash_seeded(key_type(type), key, beam_seed);
  const BeamString *text = key;
  if (text->size > 15) return (uint32_t)beam_hash_bytes(text->data, text->size, beam_seed);
  // Padded to one size, short strings hash with no branch on their own.
  BeamBytes padded = beam_load_bytes(text->data) & beam_first_bytes(text->size);
  padded |= ~beam_first_bytes(15) & (uint8_t)text->size;
  return (uint32_t)XXH3_64bits_withSeed(&padded, sizeof padded, beam_seed);
}

BEAM_INLINE bool same_key(const BeamType *type, const void *a, const void *b) {
  if (type->kind == BEAM_KIND_INT) return beam_load64(a) == beam_load64(b);
  if (type->kind == BEAM_KIND_STRING)
    return beam_string_equal(*(const BeamString *)a, *(const BeamString *)b);
  return beam_order(type, a, b) == 0;
}

// The slot that holds `key`, or else the empty one where it belongs.
BEAM_INLINE Slot *probe(const BeamType *type, BeamDict dict, const void *key, uint32_t hash) {
  for (size_t i = hash;; i++) {
    Slot *slot = &dict->slots[i & dict->slot_mask];
    if (!slot->number) return slot;
    if (slot->hash == hash && same_key(key_type(type), beam_item(type, dict->pairs, slot->number - 1), key))
      return slot;
  }
}

static void *value_in(const BeamType *type, BeamDict dict, const Slot *slot) {
  return slot->number ? beam_field(type->item, beam_item(type, dict->pairs, slot->number - 1), 1) : NULL;
}

static _Thread_local unsigned slow_finds __attribute__((tls_model("initial-exec")));

void *beam_dict_find(const BeamType *type, BeamDict dict, const void *key) {
  if (!dict) return NULL;
  slow_finds += dict->slot_mask >= MOST_CACHED_SLOTS;
  return value_in(type, dict, probe(type, dict, key, hash_key(type, key)));
}

bool beam_scouting_pays(void) {
  bool pays = slow_finds >= BEAM_SCOUTED / 4;
  slow_finds = 0;
  return pays;
}

uint32_t beam_dict_hash(const BeamType *type, const void *key) { return hash_key(type, key); }

// The slots lead to the pairs, and those to their strings and lists.
void beam_dict_fetch(const BeamType *type, BeamDict dict, const uint32_t *hashes, int count) {
  if (!dict) return;
  const char *pairs[BEAM_SCOUTED];
  int found = 0;
  for (int i = 0; i < count; i++) __builtin_prefetch(&dict->slots[hashes[i] & dict->slot_mask]);
  for (int i = 0; i < count; i++) {
    size_t at = hashes[i] & dict->slot_mask;
    while ((dict->slots[at].hash ^ hashes[i]) & beam_mask_if(dict->slots[at].number))
      at = (at + 1) & dict->slot_mask;
    if (!dict->slots[at].number) continue;
    const char *pair = pairs[found++] = beam_item(type, dict->pairs, dict->slots[at].number - 1);
    __builtin_prefetch(pair);
    __builtin_prefetch(pair + type->item->size - 1);
  }
  for (int i = 0; i < found && !type->item->is_flat; i++) beam_prefetch_pointed(type->item, pairs[i]);
}

void beam_dict_set_cause(BeamContext *cx, const BeamType *type, const void *key) {
  beam_set_cause(cx, "the dict has no key %s", beam_describe(cx, key_type(type), key));
}

static void place(BeamDict dict, Slot slot) {
  size_t i = slot.hash;
  while (dict->slots[i & dict->slot_mask].number) i++;
  dict->slots[i & dict->slot_mask] = slot;
}

static size_t checked_count(size_t slot_count) {
  if (slot_count > UINT32_MAX) beam_die("a dict has more than 2,147,483,647 keys");
  return slot_count;
}

static void resize_index(BeamContext *cx, BeamDict dict, size_t count) {
  const Slot *old = dict->slots;
  size_t old_count = old ? dict->slot_mask + 1 : 0;
  dict->slots = memset(beam_allocate(cx, checked_count(count) * sizeof(Slot)), 0, count * sizeof(Slot));
  dict->slot_mask = count - 1;
  for (size_t i = 0; i < old_count; i++)
    if (old[i].number) place(dict, old[i]);
}

BeamDict beam_dict_clone(BeamArena *arena, BeamDict dict) {
  BeamDict clone = beam_arena_allocate(arena, sizeof *clone);
  *clone = *dict;
  size_t size = (dict->slot_mask + 1) * sizeof(Slot);
  clone->slots = memcpy(beam_arena_allocate(arena, size), dict->slots, size);
  return clone;
}

void beam_dict_make_exclusive(BeamContext *cx, const BeamType *type, BeamDict *dict) {
  if (!*dict) {
    *dict = beam_allocate(cx, sizeof **dict);
    **dict = (struct BeamDictData){.is_sorted = true};
    resize_index(cx, *dict, FIRST_SLOTS);
  } else if ((*dict)->pairs.growth && (*dict)->pairs.growth->is_exclusive) {
    return;
  } else {
    *dict = beam_dict_clone(&cx->arena, *dict);
  }
  beam_list_unshare(cx, type, &(*dict)->pairs);
}

void *beam_dict_insert(BeamContext *cx, const BeamType *type, BeamDict *dict, const void *key) {
  if (!*dict || !(*dict)->pairs.growth || !(*dict)->pairs.growth->is_exclusive)
    beam_dict_make_exclusive(cx, type, dict);
  BeamList *pairs = &(*dict)->pairs;
  size_t slot_count = (*dict)->slot_mask + 1;
  if (2 * (size_t)pairs->count >= slot_count)
    resize_index(cx, *dict, slot_count * (slot_count < FEW_SLOTS ? 4 : 2));
  uint32_t hash = hash_key(type, key);
  Slot *slot = probe(type, *dict, key, hash);
  if (!slot->number) {
    if ((*dict)->is_sorted && pairs->count)
      (*dict)->is_sorted = beam_order(key_type(type), beam_item(type, *pairs, pairs->count - 1), key) < 0;
    void *pair = memset(beam_list_extend(cx, pairs, type->item->size, 1), 0, type->item->size);
    memcpy(pair, key, key_type(type)->size);
    *slot = (Slot){hash, (uint32_t)pairs->count};
  }
  return value_in(type, *dict, slot);
}

BeamDict beam_dict_from_pairs(BeamContext *cx, const BeamType *type, BeamList pairs) {
  BeamDict dict = NULL;
  for (int64_t i = 0; i < pairs.count; i++) {
    const void *pair = beam_item(type, pairs, i);
    memcpy(beam_dict_insert(cx, type, &dict, pair), beam_field(type->item, pair, 1),
           type->item->fields[1].type->size);
  }
  beam_share(type, &dict); // the values may have other names
  return dict;
}

BeamDict beam_dict_from_keys(BeamContext *cx, const BeamType *type, BeamList keys) {
  BeamDict dict = NULL;
  for (int64_t i = 0; i < keys.count; i++)
    beam_dict_insert(cx, type, &dict, (char *)keys.items + key_type(type)->size * (size_t)i);
  return dict;
}

// A repeated key keeps whichever pair came first. Other threads may be doing the same.
static void claim_slot(const BeamType *type, BeamDict dict, Slot slot) {
  const void *key = beam_item(type, dict->pairs, slot.number - 1);
  for (size_t i = slot.hash;; i++) {
    Slot *place = &dict->slots[i & dict->slot_mask], found;
    __atomic_load(place, &found, __ATOMIC_ACQUIRE);
    if (!found.number &&
        __atomic_compare_exchange(place, &found, &slot, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return;
    if (found.hash == slot.hash &&
        same_key(key_type(type), beam_item(type, dict->pairs, found.number - 1), key))
      return;
  }
}

// A batch of slots is fetched at once, so that their cache misses overlap.
void beam_dict_index(const BeamType *type, BeamDict dict, int64_t first, int64_t end) {
  for (; first < end; first += BEAM_SCOUTED) {
    int64_t count = BEAM_MIN(end - first, BEAM_SCOUTED);
    uint32_t hashes[BEAM_SCOUTED];
    for (int64_t i = 0; i < count; i++) {
      hashes[i] = hash_key(type, beam_item(type, dict->pairs, first + i));
      __builtin_prefetch(&dict->slots[hashes[i] & dict->slot_mask]);
    }
    for (int64_t i = 0; i < count; i++) claim_slot(type, dict, (Slot){hashes[i], (uint32_t)(first + i) + 1});
  }
}

size_t beam_dict_index_size(int64_t pair_count) {
  size_t slot_count = FIRST_SLOTS;
  while (slot_count < 2 * (size_t)pair_count) slot_count *= 2;
  return slot_count * sizeof(Slot);
}

BeamDict beam_dict_unindexed(BeamList pairs) {
  if (pairs.count == 0) return NULL;
  size_t slot_count = checked_count(beam_dict_index_size(pairs.count) / sizeof(Slot));
  BeamDict dict = beam_malloc(sizeof *dict);
  *dict =
      (struct BeamDictData){pairs, beam_calloc(slot_count, sizeof(Slot)), slot_count - 1, .is_sorted = true};
  return dict;
}

BeamList beam_dict_pairs(const BeamType *type, BeamDict dict) {
  if (!dict) return (BeamList){0};
  if (!dict->is_sorted) {
    beam_sort_pairs(type->item, dict->pairs);
    memset(dict->slots, 0, (dict->slot_mask + 1) * sizeof(Slot));
    beam_dict_index(type, dict, 0, dict->pairs.count);
    dict->is_sorted = true;
  }
  return (BeamList){dict->pairs.items, dict->pairs.count, NULL};
}

static BeamList halves(BeamContext *cx, const BeamType *type, BeamDict dict, int half) {
  BeamList pairs = beam_dict_pairs(type, dict);
  size_t size = type->item->fields[half].type->size;
  BeamList result = beam_list_new(cx, size, pairs.count);
  for (int64_t i = 0; i < pairs.count; i++)
    memcpy((char *)result.items + size * (size_t)i, beam_field(type->item, beam_item(type, pairs, i), half),
           size);
  return result;
}

BeamList beam_dict_keys(BeamContext *cx, const BeamType *type, BeamDict dict) {
  return halves(cx, type, dict, 0);
}
BeamList beam_dict_values(BeamContext *cx, const BeamType *type, BeamDict dict) {
  return halves(cx, type, dict, 1);
}
