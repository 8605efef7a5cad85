// Descriptions of the program's types, and the work on values that follows a description.
#pragma once

#include "value/list.h"

typedef enum {
  BEAM_KIND_INT,
  BEAM_KIND_FLOAT,
  BEAM_KIND_BOOL,
  BEAM_KIND_STRING,
  BEAM_KIND_TIMESTAMP,
  BEAM_KIND_DURATION,
  BEAM_KIND_TUPLE,
  BEAM_KIND_RECORD,
  BEAM_KIND_LIST,
  BEAM_KIND_DICT,
  BEAM_KIND_OPTIONAL, // laid out as {item value; bool present;}
} BeamKind;

typedef struct {
  BeamString name;
  size_t offset;
  const BeamType *type; // NULL, in a description made for a message, if the field was dropped as unused
} BeamField;

struct BeamType {
  BeamKind kind;
  size_t size;
  bool is_flat; // holds no pointers
  bool is_open; // the last field is a BeamRest
  int field_count;
  const BeamField *fields;
  const BeamType *item; // of a dict: its pair
};

extern const BeamType beam_type_int, beam_type_float, beam_type_bool, beam_type_string, beam_type_timestamp,
    beam_type_duration;

BEAM_INLINE void *beam_field(const BeamType *type, const void *value, int index) {
  return (char *)value + type->fields[index].offset;
}

BEAM_INLINE void *beam_item(const BeamType *type, BeamList list, int64_t index) {
  return (char *)list.items + type->item->size * (size_t)index;
}

BEAM_INLINE bool beam_is_present(const BeamType *type, const void *optional) {
  return ((const bool *)optional)[type->item->size];
}

// The order of keys and sorts, as -1, 0 or 1: null is first, NaN is last and equals itself.
int beam_order(const BeamType *type, const void *a, const void *b);

// Sorts in place, by the first half of each `pair`.
void beam_sort_pairs(const BeamType *pair, BeamList pairs);

// What the comparison operators see: -1, 0, 1, or BEAM_UNORDERED where a NaN decides.
enum { BEAM_UNORDERED = 2 };
int beam_compare(const BeamType *type, const void *a, const void *b);

// Equal for values that `beam_order` finds equal.
uint64_t beam_hash_seeded(const BeamType *type, const void *value, uint64_t seed);
uint64_t beam_hash_bytes(const void *data, size_t size, uint64_t seed);
int64_t beam_hash(const BeamType *type, const void *value);

// Differs from run to run, so that no input can be made to collide in a table.
extern uint64_t beam_seed;

// Moves all that `value` points to into `arena`. The result is frozen: threads may share it.
void beam_own(BeamArena *arena, const BeamType *type, void *value);

// Starts to fetch the first bytes of what `value` points to. The pointers need not be valid.
void beam_prefetch_pointed(const BeamType *type, const void *value);

// Notes that `value` is about to get a second name, so that neither may change it in place.
void beam_share(const BeamType *type, const void *value);

// A value that must survive when the garbage around it is freed.
typedef struct {
  const BeamType *type;
  void *value;
} BeamRoot;

// The part of an arena above `mark`, which is compacted each time it has grown severalfold.
typedef struct {
  BeamMark mark;
  size_t base, limit;
} BeamHeap;

BeamHeap beam_heap_begin(const BeamArena *arena);
void beam_heap_compact(BeamArena *arena, BeamHeap *heap, const BeamRoot *roots, int root_count) BEAM_COLD;
// Sets the size at which the heap is next compacted.
void beam_heap_settle(const BeamArena *arena, BeamHeap *heap);

BEAM_INLINE bool beam_heap_is_due(const BeamArena *arena, const BeamHeap *heap) {
  return BEAM_UNLIKELY(arena->top.chunk != heap->mark.chunk && beam_arena_size(arena) > heap->limit);
}
