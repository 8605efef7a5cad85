// Chained hashing.
#include "time/entries.h"

#include "value/text.h"

#include <stdlib.h>

static uint64_t hash_of(BeamString key) { return beam_hash_bytes(key.data, key.size, beam_seed); }

BeamEntry *beam_entries_find(const BeamEntries *entries, BeamString key, const BeamEntry *previous) {
  if (!entries->buckets) return NULL;
  uint64_t hash = previous ? previous->hash : hash_of(key);
  BeamEntry *entry = previous ? previous->next : entries->buckets[hash & entries->mask];
  while (entry && (entry->hash != hash || !beam_string_equal(beam_key_of(entry->record), key)))
    entry = entry->next;
  return entry;
}

static void link_entry(BeamEntries *entries, BeamEntry *entry) {
  entry->next = entries->buckets[entry->hash & entries->mask];
  entries->buckets[entry->hash & entries->mask] = entry;
}

static void grow(BeamEntries *entries) {
  BeamEntries old = *entries;
  entries->mask = old.buckets ? 2 * old.mask + 1 : 255;
  entries->buckets = beam_calloc(entries->mask + 1, sizeof(BeamEntry *));
  for (size_t i = 0; old.buckets && i <= old.mask; i++)
    for (BeamEntry *entry = old.buckets[i], *next; entry; entry = next)
      next = entry->next, link_entry(entries, entry);
  free(old.buckets);
}

BeamEntry *beam_entries_add(BeamEntries *entries, BeamString key, size_t value_size) {
  if (2 * entries->count++ >= entries->mask) grow(entries);
  size_t record_size = sizeof(BeamRecord) + key.size + ((value_size + 7) & ~(size_t)7);
  BeamEntry *entry = beam_calloc(1, entries->entry_size + record_size + BEAM_SLACK);
  entry->hash = hash_of(key);
  entry->record = (BeamRecord *)((char *)entry + entries->entry_size);
  *entry->record = (BeamRecord){(uint32_t)key.size, (uint32_t)record_size};
  memcpy(entry->record + 1, key.data, key.size);
  link_entry(entries, entry);
  return entry;
}

void beam_entries_remove(BeamEntries *entries, BeamEntry *entry) {
  BeamEntry **link = &entries->buckets[entry->hash & entries->mask];
  while (*link != entry) link = &(*link)->next;
  *link = entry->next;
  entries->count--;
  entry->is_removed = true;
  if (entry->references == 0) free(entry);
}

bool beam_entry_release(BeamEntry *entry) {
  bool is_in_table = !entry->is_removed;
  if (--entry->references == 0 && !is_in_table) free(entry);
  return is_in_table;
}

BeamEntry *beam_entries_next(const BeamEntries *entries, const BeamEntry *previous) {
  BeamEntry *entry = previous ? previous->next : NULL;
  for (size_t i = previous ? (previous->hash & entries->mask) + 1 : 0;
       !entry && entries->buckets && i <= entries->mask; i++)
    entry = entries->buckets[i];
  return entry;
}
