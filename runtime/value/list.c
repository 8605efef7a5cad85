// Growing lists, and the built-in functions on them.
#include "value/list.h"

#include "value/type.h"

enum { SMALLEST_ROOM = 8 };

BeamGrowth *beam_list_regrow(BeamContext *cx, BeamList list, size_t item_size, int64_t extra) {
  int64_t capacity = list.count + list.count / 2 + extra + SMALLEST_ROOM;
  BeamGrowth *growth = beam_allocate(cx, sizeof(BeamGrowth) + item_size * (size_t)capacity);
  *growth = (BeamGrowth){list.count, capacity, true, list.growth && list.growth->is_exclusive};
  if (list.count && item_size) memcpy(growth + 1, list.items, item_size * (size_t)list.count);
  return growth;
}

static void share_items(const BeamType *type, BeamList list) {
  if (type->item->is_flat) return;
  for (int64_t i = 0; i < list.count; i++) beam_share(type->item, beam_item(type, list, i));
}

void beam_list_unshare(BeamContext *cx, const BeamType *type, BeamList *list) {
  BeamGrowth *growth = beam_list_regrow(cx, *list, type->item->size, 0);
  growth->is_exclusive = true;
  *list = (BeamList){growth + 1, list->count, growth};
  share_items(type, *list);
}

BeamList beam_list_concat(BeamContext *cx, const BeamType *type, BeamList a, BeamList b) {
  size_t size = type->item->size;
  if (b.count == 0) return a;
  share_items(type, b);
  memcpy(beam_list_extend(cx, &a, size, b.count), b.items, size * (size_t)b.count);
  return a;
}

static int64_t clamp_bound(int64_t bound, int64_t count) {
  return bound < 0 ? BEAM_MAX(bound + count, 0) : BEAM_MIN(bound, count);
}

BeamList beam_list_slice(const BeamType *type, BeamList list, int64_t start, int64_t end) {
  start = clamp_bound(start, list.count);
  end = clamp_bound(end, list.count);
  if (start >= end) return (BeamList){0};
  beam_share(type, &list);
  return (BeamList){beam_item(type, list, start), end - start, NULL};
}

BeamList beam_list_shrink(const BeamType *type, BeamList list, int64_t start, int64_t end) {
  if (!list.growth || !list.growth->has_one_view) return beam_list_slice(type, list, start, end);
  start = clamp_bound(start, list.count);
  list.growth->capacity -= start;
  list.growth->used = BEAM_MAX(clamp_bound(end, list.count) - start, 0);
  return (BeamList){beam_item(type, list, start), list.growth->used, list.growth};
}

BeamList beam_list_reversed(BeamContext *cx, const BeamType *type, BeamList list) {
  BeamList result = beam_list_new(cx, type->item->size, list.count);
  for (int64_t i = 0; i < list.count; i++)
    memcpy(beam_item(type, result, i), beam_item(type, list, list.count - 1 - i), type->item->size);
  return result;
}

bool beam_list_contains(const BeamType *type, BeamList list, const void *item) {
  for (int64_t i = 0; i < list.count; i++)
    if (beam_compare(type->item, beam_item(type, list, i), item) == 0) return true;
  return false;
}

bool beam_list_any(BeamList list) { return list.count && memchr(list.items, true, (size_t)list.count); }
bool beam_list_all(BeamList list) { return !list.count || !memchr(list.items, false, (size_t)list.count); }

static bool find_extreme(BeamContext *cx, const BeamType *type, BeamList list, int sign, void *result) {
  if (list.count == 0) return beam_fail(cx, "%s of an empty list", sign < 0 ? "min" : "max");
  const void *best = list.items;
  for (int64_t i = 1; i < list.count; i++)
    if (beam_compare(type->item, beam_item(type, list, i), best) == sign) best = beam_item(type, list, i);
  memcpy(result, best, type->item->size);
  return true;
}

bool beam_list_min(BeamContext *cx, const BeamType *type, BeamList list, void *result) {
  return find_extreme(cx, type, list, -1, result);
}

bool beam_list_max(BeamContext *cx, const BeamType *type, BeamList list, void *result) {
  return find_extreme(cx, type, list, 1, result);
}

static void fill_half(const BeamType *type, BeamList pairs, int half, BeamList from) {
  size_t size = type->item->fields[half].type->size;
  for (int64_t i = 0; i < pairs.count; i++)
    memcpy(beam_field(type->item, beam_item(type, pairs, i), half), (char *)from.items + size * (size_t)i,
           size);
}

BeamList beam_list_enumerate(BeamContext *cx, const BeamType *result_type, BeamList list) {
  BeamList pairs = beam_list_new(cx, result_type->item->size, list.count);
  for (int64_t i = 0; i < pairs.count; i++) *(int64_t *)beam_item(result_type, pairs, i) = i;
  fill_half(result_type, pairs, 1, list);
  return pairs;
}

BeamList beam_list_zip(BeamContext *cx, const BeamType *result_type, BeamList a, BeamList b) {
  BeamList pairs = beam_list_new(cx, result_type->item->size, BEAM_MIN(a.count, b.count));
  fill_half(result_type, pairs, 0, a);
  fill_half(result_type, pairs, 1, b);
  return pairs;
}
