// A hash map from strings to pointers, empty when zeroed.
#pragma once

#include <stddef.h>

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

// NULL if the key is absent.
void *map_get(const Map *map, const char *key);
// The map keeps `key` itself, not a copy.
void map_put(Map *map, const char *key, const void *value);
