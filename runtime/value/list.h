// Lists. A list is a view of items that never change under it, so values share them freely.
//
// Appending writes in place when nothing has yet been put after the list's end, which no other view can
// see. Replacing an item copies the list first, unless one `var` is known to hold the only view.
#pragma once

#include "value/context.h"

typedef struct BeamType BeamType;

typedef struct {
  int64_t used, capacity;
  bool is_exclusive;
} BeamGrowth;

// Empty when zeroed.
typedef struct {
  void *items;
  int64_t count;
  BeamGrowth *growth; // NULL if the items can neither grow nor change in place
} BeamList;

#define BEAM_ITEMS(Item, list) ((Item *)(list).items)

// A list whose items the caller fills in.
BEAM_INLINE BeamList beam_list_new(BeamContext *cx, size_t item_size, int64_t count) {
  return (BeamList){beam_allocate(cx, item_size * (size_t)count), count, NULL};
}

BeamList beam_list_regrow(BeamContext *cx, BeamList list, size_t item_size, int64_t extra);

// Lengthens the list by `extra` items and returns the first, for the caller to fill in.
BEAM_INLINE void *beam_list_extend(BeamContext *cx, BeamList *list, size_t item_size, int64_t extra) {
  if (!list->growth || list->growth->used != list->count || list->growth->capacity - list->count < extra)
    *list = beam_list_regrow(cx, *list, item_size, extra);
  list->growth->used = list->count += extra;
  return (char *)list->items + item_size * (size_t)(list->count - extra);
}

// `BEAM_PUSH(cx, xs, int64_t) = 5;`. The value must not allocate.
#define BEAM_PUSH(cx, list, Item) (*(Item *)beam_list_extend(cx, &(list), sizeof(Item), 1))
