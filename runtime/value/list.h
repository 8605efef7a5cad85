// Lists. A list is a view of items that never change under it, so values share them freely.
//
// Appending writes in place when nothing has yet been put after the list's end, which no other view can
// see. Replacing an item copies the list first, unless one `var` is known to hold the only view. Such a list
// also shrinks in place, so that it can be a stack or a queue.
#pragma once

#include "value/context.h"

typedef struct BeamType BeamType;

typedef struct {
  int64_t used, capacity;
  bool has_one_view;
  bool is_exclusive; // besides that, any of its items that have other names are marked as shared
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

// A copy of the items with room for `extra` more. They follow the result.
BeamGrowth *beam_list_regrow(BeamContext *cx, BeamList list, size_t item_size, int64_t extra)
    __attribute__((returns_nonnull));

// Lengthens the list by `extra` items and returns the first, for the caller to fill in.
BEAM_INLINE void *beam_list_extend(BeamContext *cx, BeamList *list, size_t item_size, int64_t extra) {
  BeamGrowth *growth = list->growth;
  if (!growth || growth->used != list->count || growth->capacity - list->count < extra) {
    growth = beam_list_regrow(cx, *list, item_size, extra);
    *list = (BeamList){growth + 1, list->count, growth};
  }
  growth->used = list->count += extra;
  return (char *)list->items + item_size * (size_t)(list->count - extra);
}

// `BEAM_PUSH(cx, xs, int64_t) = 5;`. The value must not allocate.
#define BEAM_PUSH(cx, list, Item) (*(Item *)beam_list_extend(cx, &(list), sizeof(Item), 1))

// The item at `index`, which counts from the end if it is negative, or NULL.
BEAM_INLINE void *beam_list_find(BeamList list, size_t item_size, int64_t index) {
  uint64_t position = (uint64_t)(index < 0 ? index + list.count : index);
  return BEAM_LIKELY(position < (uint64_t)list.count) ? (char *)list.items + item_size * position : NULL;
}

BEAM_INLINE bool beam_list_missing(BeamContext *cx, BeamList list, int64_t index) {
  return beam_fail(cx, "index %lld is out of range for a list of length %lld", (long long)index,
                   (long long)list.count);
}

// In the functions below, `type` describes the first list unless it is named otherwise.

void beam_list_unshare(BeamContext *cx, const BeamType *type, BeamList *list);

// Makes it safe to replace the list's items.
BEAM_INLINE void beam_list_make_exclusive(BeamContext *cx, const BeamType *type, BeamList *list) {
  if (!list->growth || !list->growth->is_exclusive) beam_list_unshare(cx, type, list);
}

// Extends `a` as a push would, so the result is exclusive if `a` was.
BeamList beam_list_concat(BeamContext *cx, const BeamType *type, BeamList a, BeamList b);
BeamList beam_list_slice(const BeamType *type, BeamList list, int64_t start, int64_t end);
// A slice that takes the list's place, so that it can keep its room to grow.
BeamList beam_list_shrink(const BeamType *type, BeamList list, int64_t start, int64_t end);
BeamList beam_list_reversed(BeamContext *cx, const BeamType *type, BeamList list);
bool beam_list_contains(const BeamType *type, BeamList list, const void *item);
bool beam_list_any(BeamList list);
bool beam_list_all(BeamList list);
bool beam_list_min(BeamContext *cx, const BeamType *type, BeamList list, void *result);
bool beam_list_max(BeamContext *cx, const BeamType *type, BeamList list, void *result);
BeamList beam_list_enumerate(BeamContext *cx, const BeamType *result_type, BeamList list);
BeamList beam_list_zip(BeamContext *cx, const BeamType *result_type, BeamList a, BeamList b);
// A stable sort of `list` by the matching items of `keys`.
BeamList beam_list_sorted(BeamContext *cx, const BeamType *type, BeamList list, const BeamType *keys_type,
                          BeamList keys, bool reverse);
