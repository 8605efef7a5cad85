// Who owns a value's memory: deep copies, sharing and compaction.
#include "value/dict.h"

enum { SMALLEST_HEAP = 1 << 20 };

static void own_items(BeamArena *arena, const BeamType *type, BeamList *list) {
  size_t size = type->item->size * (size_t)list->count;
  *list = (BeamList){size ? memcpy(beam_arena_allocate(arena, size), list->items, size) : NULL, list->count,
                     NULL};
  if (!size || type->item->is_flat) return;
  for (int64_t i = 0; i < list->count; i++) beam_own(arena, type->item, beam_item(type, *list, i));
}

void beam_own(BeamArena *arena, const BeamType *type, void *value) {
  if (type->is_flat) return;
  if (type->kind == BEAM_KIND_STRING) {
    BeamString *text = value;
    *text = beam_arena_string(arena, text->data, text->size);
  } else if (type->kind == BEAM_KIND_LIST) {
    own_items(arena, type, value);
  } else if (type->kind == BEAM_KIND_DICT) {
    BeamDict *dict = value;
    if (!*dict) return;
    beam_dict_pairs(type, *dict); // sorts it now, since threads must not
    *dict = beam_dict_clone(arena, *dict);
    own_items(arena, type, &(*dict)->pairs);
  } else if (type->kind == BEAM_KIND_OPTIONAL) {
    if (beam_is_present(type, value)) beam_own(arena, type->item, value);
  } else {
    for (int i = 0; i < type->field_count; i++)
      beam_own(arena, type->fields[i].type, beam_field(type, value, i));
  }
}

// The items of a list need no visit: whoever next changes one copies the list, and shares them then.
void beam_share(const BeamType *type, const void *value) {
  if (type->is_flat) return;
  if (type->kind == BEAM_KIND_LIST) {
    BeamGrowth *growth = ((const BeamList *)value)->growth;
    if (growth) growth->is_exclusive = false;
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
  // Copies have no room to grow, so the first append triples them: that alone must not make a heap due.
  heap->limit = heap->base + 4 * (beam_arena_size(arena) - heap->base) + SMALLEST_HEAP;
}

void beam_heap_compact(BeamArena *arena, BeamHeap *heap, const BeamRoot *roots, int root_count) {
  BeamArena aside = {0};
  for (int i = 0; i < root_count; i++) beam_own(&aside, roots[i].type, roots[i].value);
  beam_arena_release(arena, heap->mark);
  for (int i = 0; i < root_count; i++) beam_own(arena, roots[i].type, roots[i].value);
  beam_arena_free(&aside);
  beam_heap_settle(arena, heap);
}
