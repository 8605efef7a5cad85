// A priority queue of pointers.
#pragma once

#include "value/base.h"

typedef struct {
  bool (*precedes)(const void *a, const void *b);
  void **items;
  size_t count, capacity;
} BeamQueue;

void beam_queue_push(BeamQueue *queue, void *item);
void *beam_queue_pop(BeamQueue *queue);
// NULL if the queue is empty.
static inline void *beam_queue_first(const BeamQueue *queue) { return queue->count ? queue->items[0] : NULL; }
