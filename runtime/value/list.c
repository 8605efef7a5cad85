// Lists.
#include "value/list.h"

BeamList beam_list_regrow(BeamContext *cx, BeamList list, size_t item_size, int64_t extra) {
  int64_t capacity = BEAM_MAX(2 * list.count + extra, 8);
  BeamGrowth *growth = beam_allocate(cx, sizeof(BeamGrowth) + item_size * (size_t)capacity);
  *growth = (BeamGrowth){list.count, capacity, list.growth && list.growth->is_exclusive};
  if (list.count) memcpy(growth + 1, list.items, item_size * (size_t)list.count);
  return (BeamList){growth + 1, list.count, growth};
}
