// A binary heap.
#include "exec/queue.h"

void beam_queue_push(BeamQueue *queue, void *item) {
  if (queue->count == queue->capacity) {
    queue->capacity = 2 * queue->capacity + 16;
    queue->items = beam_realloc(queue->items, queue->capacity * sizeof(void *));
  }
  size_t at = queue->count++;
  for (; at > 0 && queue->precedes(item, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
    queue->items[at] = queue->items[(at - 1) / 2];
  queue->items[at] = item;
}

void *beam_queue_pop(BeamQueue *queue) {
  void **items = queue->items, *first = items[0], *last = items[--queue->count];
  size_t at = 0;
  for (size_t child = 1; child < queue->count; at = child, child = 2 * at + 1) {
    if (child + 1 < queue->count && queue->precedes(items[child + 1], items[child])) child++;
    if (!queue->precedes(items[child], last)) break;
    items[at] = items[child];
  }
  items[at] = last;
  return first;
}
