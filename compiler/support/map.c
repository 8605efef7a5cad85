// Open addressing with linear probing.
#include "support/map.h"

#include "support/memory.h"

#include <xxhash.h>

typedef struct MapEntry {
  const char *key;
  const void *value;
} MapEntry;

static MapEntry *find(const Map *map, const char *key) {
  for (size_t i = XXH3_64bits(key, strlen(key));; i++) {
    MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->key || same(entry->key, key)) return entry;
  }
}

static void grow(Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 4;
  map->entries = allocate(map->capacity * sizeof(MapEntry));
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key) *find(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, const char *key) { return map->count ? (void *)find(map, key)->value : NULL; }

void map_put(Map *map, const char *key, const void *value) {
  if (2 * map->count >= map->capacity) grow(map);
  MapEntry *entry = find(map, key);
  map->count += !entry->key;
  *entry = (MapEntry){key, value};
}
