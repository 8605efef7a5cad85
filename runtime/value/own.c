// Who owns a value's memory: deep copies, sharing and compaction.
#include "value/dict.h"

// A copy has no room to grow and is not exclusive, so an append and a change copy it twice more, with room to
// spare. That alone must not make a heap due.
enum { HEAP_GROWTH = 5 };
enum { SMALLEST_HEAP = 1 << 20, SMALLEST_REMEMBERED = 256, REMEMBERED_BITS = 6 };

// Large strings and lists that were copied lately. Without this, a list that holds one long string many times
// would come out as many long strings.
typedef struct {
  BeamArena *arena;
  uint64_t in_use; // a bit for each entry of `copies`
  struct Copy {
    const void *original;
    size_t size;
    void *copy;
  } copies[1 << REMEMBERED_BITS];
} Copier;

// Returns whether the bytes are newly copied.
static bool copy_bytes(Copier *copier, const void *original, size_t size, void **copy) {
  size_t slot = (uintptr_t)original * 0x9e3779b97f4a7c15 >> (64 - REMEMBERED_BITS);
  struct Copy *known = size >= SMALLEST_REMEMBERED ? &copier->copies[slot] : NULL;
  if (known && copier->in_use >> slot & 1 && known->original == original && known->size == size) {
    *copy = known->copy;
    return false;
  }
  *copy = (void *)beam_arena_string(copier->arena, original, size).data;
  if (known) *known = (struct Copy){original, size, *copy}, copier->in_use |= (uint64_t)1 << slot;
  return true;
}

static void own(Copier *copier, const BeamType *type, void *value);

static void own_items(Copier *copier, const BeamType *type, BeamList *list) {
  list->growth = NULL;
  if (!copy_bytes(copier, list->items, type->item->size * (size_t)list->count, &list->items) ||
      type->item->is_flat)
    return;
  for (int64_t i = 0; i < list->count; i++) own(copier, type->item, beam_item(type, *list, i));
}

static void own(Copier *copier, const BeamType *type, void *value) {
  if (type->is_flat) return;
  if (type->kind == BEAM_KIND_STRING) {
    BeamString *text = value;
    void *copy = NULL;
    copy_bytes(copier, text->data, text->size, &copy);
    text->data = copy;
  } else if (type->kind == BEAM_KIND_LIST) {
    own_items(copier, type, value);
  } else if (type->kind == BEAM_KIND_DICT) {
    BeamDict *dict = value;
    if (!*dict) return;
    beam_dict_pairs(type, *dict); // sorts it now, since threads must not
    *dict = beam_dict_clone(copier->arena, *dict);
    own_items(copier, type, &(*dict)->pairs);
  } else if (type->kind == BEAM_KIND_OPTIONAL) {
    if (beam_is_present(type, value)) own(copier, type->item, value);
  } else {
    for (int i = 0; i < type->field_count; i++) own(copier, type->fields[i].type, beam_field(type, value, i));
  }
}

void beam_own(BeamArena *arena, const BeamType *type, void *value) {
  Copier copier;
  copier.arena = arena;
  copier.in_use = 0;
  own(&copier, type, value);
}

void beam_prefetch_pointed(const BeamType *type, const void *value) {
  if (type->kind == BEAM_KIND_OPTIONAL) {
    beam_prefetch_pointed(type->item, value);
  } else if (type->field_count) {
    for (int i = 0; i < type->field_count; i++)
      if (!type->fields[i].type->is_flat)
        beam_prefetch_pointed(type->fields[i].type, beam_field(type, value, i));
  } else {
    const char *start = *(char *const *)value;
    __builtin_prefetch(start);
    if (start)
      __builtin_prefetch(start + (type->kind == BEAM_KIND_STRING ? ((const BeamString *)value)->size : 32));
  }
}

// The items of a list need no visit: whoever next changes one copies the list, and shares them then.
void beam_share(const BeamType *type, const void *value) {
  if (type->is_flat) return;
  if (type->kind == BEAM_KIND_LIST) {
    BeamGrowth *growth = ((const BeamList *)value)->growth;
    if (growth) growth->has_one_view = growth->is_exclusive = false;
  } else if (type->kind == BEAM_KIND_DICT) {
    BeamDict dict = *(const BeamDict *)value;
    if (dict) beam_share(&(BeamType){.kind = BEAM_KIND_LIST}, &dict->pairs);
  } else if (type->kind == BEAM_KIND_OPTIONAL) {
    if (beam_is_present(type, value)) beam_share(type->item, value);
  } else {
    for (int i = 0; i < type->field_count; i++) beam_share(type->fields[i].type, beam_field(type, value, i));
  }
}

BeamHeap beam_heap_begin(const BeamArena *arena) {
  size_t size = beam_arena_size(arena);
  return (BeamHeap){arena->top, size, size + SMALLEST_HEAP};
}

void beam_heap_settle(const BeamArena *arena, BeamHeap *heap) {
  heap->limit = heap->base + HEAP_GROWTH * (beam_arena_size(arena) - heap->base) + SMALLEST_HEAP;
}

// Takes the bytes that `value` points to from `budget`, and stops looking once that is spent.
static void weigh(const BeamType *type, const void *value, int64_t *budget) {
  if (type->is_flat) return;
  if (type->kind == BEAM_KIND_STRING) {
    *budget -= (int64_t)((const BeamString *)value)->size;
  } else if (type->kind == BEAM_KIND_DICT) {
    BeamDict dict = *(const BeamDict *)value;
    if (dict) weigh(&(BeamType){.kind = BEAM_KIND_LIST, .item = type->item}, &dict->pairs, budget);
  } else if (type->kind == BEAM_KIND_LIST) {
    BeamList list = *(const BeamList *)value;
    *budget -= list.count * (int64_t)type->item->size;
    for (int64_t i = 0; i < list.count && *budget >= 0; i++)
      weigh(type->item, beam_item(type, list, i), budget);
  } else if (type->kind == BEAM_KIND_OPTIONAL) {
    if (beam_is_present(type, value)) weigh(type->item, value, budget);
  } else {
    for (int i = 0; i < type->field_count; i++)
      weigh(type->fields[i].type, beam_field(type, value, i), budget);
  }
}

// An inner loop's roots may be far larger than all that it has made, and must not be copied at each run.
static bool is_worth_compacting(size_t size, const BeamHeap *heap, const BeamRoot *roots, int root_count) {
  if (size > HEAP_GROWTH * heap->base) return true;
  int64_t budget = (int64_t)(size - heap->base) / HEAP_GROWTH;
  for (int i = 0; i < root_count; i++) weigh(roots[i].type, roots[i].value, &budget);
  return budget >= 0;
}

static void move_roots(BeamArena *arena, BeamMark mark, const BeamRoot *roots, int root_count) {
  BeamArena aside = {0};
  for (int i = 0; i < root_count; i++) beam_own(&aside, roots[i].type, roots[i].value);
  beam_arena_release(arena, mark);
  for (int i = 0; i < root_count; i++) beam_own(arena, roots[i].type, roots[i].value);
  beam_arena_free(&aside);
}

void beam_heap_compact(BeamArena *arena, BeamHeap *heap, const BeamRoot *roots, int root_count) {
  if (is_worth_compacting(beam_arena_size(arena), heap, roots, root_count))
    move_roots(arena, heap->mark, roots, root_count);
  beam_heap_settle(arena, heap);
}
