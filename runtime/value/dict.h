// Dicts: a list of pairs with a hash index. The pairs are put in key order when that order is first needed.
// In these functions `type` describes the dict.
#pragma once

#include "value/type.h"

typedef struct BeamDictData {
  BeamList pairs;
  struct BeamDictSlot *slots;
  size_t slot_mask;
  bool is_sorted;
} * BeamDict; // NULL is the empty dict

// `dict[string, int]`, for the runtime's own use.
extern const BeamType beam_type_names;

BEAM_INLINE int64_t beam_dict_length(BeamDict dict) { return dict ? dict->pairs.count : 0; }

// The value at `key`, or NULL.
void *beam_dict_find(const BeamType *type, BeamDict dict, const void *key);
void beam_dict_set_cause(BeamContext *cx, const BeamType *type, const void *key) BEAM_COLD;

BEAM_INLINE bool beam_dict_missing(BeamContext *cx, const BeamType *type, const void *key) {
  beam_dict_set_cause(cx, type, key);
  return false;
}

// For scouts, which fetch the memory that up to BEAM_SCOUTED look-ups will need, so that the misses overlap.
enum { BEAM_SCOUTED = 32 };
uint32_t beam_dict_hash(const BeamType *type, const void *key);
void beam_dict_fetch(const BeamType *type, BeamDict dict, const uint32_t *hashes, int count);
// Whether this thread has looked in dicts too large for the cache often enough, since it last asked.
bool beam_scouting_pays(void);

BEAM_INLINE bool beam_scout_is_due(unsigned *turn) {
  return ++*turn % BEAM_SCOUTED == 0 && beam_scouting_pays();
}

// Makes it safe to add keys and replace values.
void beam_dict_make_exclusive(BeamContext *cx, const BeamType *type, BeamDict *dict);
// The place for the value at `key`, which is zeroed if the key is new.
void *beam_dict_insert(BeamContext *cx, const BeamType *type, BeamDict *dict, const void *key);
// The last of a repeated key wins.
BeamDict beam_dict_from_pairs(BeamContext *cx, const BeamType *type, BeamList pairs);
// Its values are zeroed.
BeamDict beam_dict_from_keys(BeamContext *cx, const BeamType *type, BeamList keys);
// For a view: a dict that lasts, and uses `pairs` where they are. Unless it is only for look-ups, their keys
// must be distinct and in order. Every pair must then be indexed, which threads can share.
BeamDict beam_dict_unindexed(BeamList pairs);
size_t beam_dict_index_size(int64_t pair_count);
void beam_dict_index(const BeamType *type, BeamDict dict, int64_t first, int64_t end);
// A copy of the index, still pointing to the same pairs.
BeamDict beam_dict_clone(BeamArena *arena, BeamDict dict);

// All in key order.
BeamList beam_dict_pairs(const BeamType *type, BeamDict dict);
BeamList beam_dict_keys(BeamContext *cx, const BeamType *type, BeamDict dict);
BeamList beam_dict_values(BeamContext *cx, const BeamType *type, BeamDict dict);

// The items of a list, or the pairs of a dict.
BEAM_INLINE BeamList beam_items(const BeamType *type, const void *value) {
  return type->kind == BEAM_KIND_DICT ? beam_dict_pairs(type, *(const BeamDict *)value)
                                      : *(const BeamList *)value;
}
