// Top, Min and Max by a rank, CountDistinct and Quantile.
#include "keyed/combiners.h"

#include "value/number.h"

#include <math.h>
#include <stdlib.h>

double beam_int_mean(BeamIntSum sum, int64_t count) {
  return sum == (int64_t)sum ? beam_ratio((int64_t)sum, count)
                             : (double)((long double)sum / (long double)count);
}

typedef struct {
  const BeamType *entry;
  int direction;
} Ranking;

// Negative if `a` is the better.
static int compare_entries(const void *a, const void *b, void *context) {
  const Ranking *ranking = context;
  const BeamType *type = ranking->entry;
  int sign = beam_order(type->fields[0].type, a, b);
  return sign ? -sign * ranking->direction
              : beam_order(type->fields[1].type, beam_field(type, a, 1), beam_field(type, b, 1));
}

static void grow_top(BeamArena *arena, BeamList *top, size_t size, int64_t limit) {
  if (!top->growth || top->growth->capacity == top->count) {
    int64_t capacity = BEAM_MIN(2 * top->count + 1, limit);
    BeamGrowth *growth = beam_arena_allocate(arena, sizeof *growth + size * (size_t)capacity);
    *growth = (BeamGrowth){.capacity = capacity};
    if (top->count) memcpy(growth + 1, top->items, size * (size_t)top->count);
    *top = (BeamList){growth + 1, top->count, growth};
  }
  top->count++;
}

void beam_top_add(BeamArena *arena, const BeamType *type, BeamList *top, const void *entry, int64_t limit,
                  int direction) {
  Ranking ranking = {type->item, direction};
  size_t size = type->item->size;
  int64_t at = 0;
  if (top->count < limit) {
    grow_top(arena, top, size, limit);
    for (at = top->count - 1;
         at > 0 && compare_entries(entry, beam_item(type, *top, (at - 1) / 2), &ranking) > 0;
         at = (at - 1) / 2)
      memcpy(beam_item(type, *top, at), beam_item(type, *top, (at - 1) / 2), size);
  } else if (limit == 0 || compare_entries(entry, top->items, &ranking) > 0) {
    return;
  } else {
    for (int64_t child = 1; child < top->count; at = child, child = 2 * at + 1) {
      child += child + 1 < top->count &&
               compare_entries(beam_item(type, *top, child + 1), beam_item(type, *top, child), &ranking) > 0;
      if (compare_entries(entry, beam_item(type, *top, child), &ranking) > 0) break;
      memcpy(beam_item(type, *top, at), beam_item(type, *top, child), size);
    }
  }
  beam_own(arena, type->item, memcpy(beam_item(type, *top, at), entry, size));
}

BeamList beam_top_values(BeamContext *cx, const BeamType *type, BeamList top, int direction) {
  if (top.count)
    qsort_r(top.items, (size_t)top.count, type->item->size, compare_entries,
            &(Ranking){type->item, direction});
  size_t size = type->item->fields[2].type->size;
  BeamList values = beam_list_new(cx, size, top.count);
  for (int64_t i = 0; i < top.count; i++)
    memcpy((char *)values.items + size * (size_t)i, beam_field(type->item, beam_item(type, top, i), 2), size);
  return values;
}

void beam_set_add(BeamArena *arena, const BeamType *type, BeamDict *set, const void *key) {
  if (beam_dict_find(type, *set, key)) return;
  BeamContext cx = {.arena = *arena};
  beam_dict_insert(&cx, type, set, key);
  beam_own(&cx.arena, type->item, beam_item(type, (*set)->pairs, (*set)->pairs.count - 1));
  (*set)->is_sorted = true; // nothing looks at its order, so copying it need not sort it
  *arena = cx.arena;
}

// Quickselect with seeded pivots and a three-way split, so that no input is slow.
static void select_nth(double *values, size_t count, size_t nth) {
  for (uint64_t random = beam_seed; count > 1;) {
    random = random * 6364136223846793005 + 1442695040888963407;
    int64_t pivot = beam_float_rank(values[(random >> 24) % count]);
    size_t ends[2] = {0, 0};
    for (int pass = 0; pass < 2 && nth >= ends[0]; pass++) {
      size_t end = ends[0];
      for (size_t i = end; i < count; i++) {
        double value = values[i];
        values[i] = values[end];
        values[end] = value;
        end += beam_float_rank(value) < pivot + pass;
      }
      ends[pass] = end;
    }
    if (nth < ends[0]) {
      count = ends[0];
    } else if (nth < ends[1]) {
      return;
    } else {
      values += ends[1];
      count -= ends[1];
      nth -= ends[1];
    }
  }
}

double beam_quantile(BeamList list, double q) {
  double *values = list.items, position = q * (double)(list.count - 1);
  size_t below = (size_t)position;
  select_nth(values, (size_t)list.count, below);
  double low = values[below], fraction = position - (double)below;
  if (fraction == 0) return low;
  double high = values[below + 1];
  for (size_t i = below + 2; i < (size_t)list.count; i++)
    if (beam_float_precedes(values[i], high)) high = values[i];
  if (low == high) return low;
  return isfinite(high - low) ? low + (high - low) * fraction : low * (1 - fraction) + high * fraction;
}
