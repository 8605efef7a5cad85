// Chained hashing.
#include "time/entries.h"

#include "value/text.h"

#include <stdlib.h>

static uint64_t hash_of(BeamString key) { return beam_hash_bytes(key.data, key.size, beam_seed); }

BeamEntry *beam_entry_new(size_t entry_size, BeamString key, size_t value_size) {
  size_t record_size = sizeof(BeamRecord) + key.size + ((value_size + 7) & ~(size_t)7);
  BeamEntry *entry = beam_calloc(1, entry_size + record_size + BEAM_SLACK);
  entry->record = (BeamRecord *)((char *)entry + entry_size);
  *entry->record = (BeamRecord){(uint32_t)key.size, (uint32_t)record_size};
  memcpy(entry->record + 1, key.data, key.size);
  return entry;
}

void beam_entry_discard(BeamEntry *entry) {
  entry->is_discarded = true;
  if (entry->references == 0) free(entry);
}

bool beam_entry_release(BeamEntry *entry) {
  bool is_in_use = !entry->is_discarded;
  if (--entry->references == 0 && !is_in_use) free(entry);
  return is_in_use;
}

BeamEntry *beam_entries_find(const BeamEntries *entries, BeamString key) {
  if (!entries->buckets) return NULL;
  uint64_t hash = hash_of(key);
  BeamEntry *entry = entries->buckets[hash & entries->mask];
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
    for (BeamEntry *entry = old.buckets[i], *next; entry; entry = next) {
      next = entry->next;
      link_entry(entries, entry);
    }
  free(old.buckets);
}

BeamEntry *beam_entries_add(BeamEntries *entries, BeamString key, size_t value_size) {
  if (2 * entries->count++ >= entries->mask) grow(entries);
  BeamEntry *entry = beam_entry_new(entries->entry_size, key, value_size);
  entry->hash = hash_of(key);
  link_entry(entries, entry);
  return entry;
}

void beam_entries_remove(BeamEntries *entries, BeamEntry *entry) {
  BeamEntry **link = &entries->buckets[entry->hash & entries->mask];
  while (*link != entry) link = &(*link)->next;
  *link = entry->next;
  entries->count--;
  beam_entry_discard(entry);
}

BeamEntry *beam_entries_next(const BeamEntries *entries, const BeamEntry *previous) {
  BeamEntry *entry = previous ? previous->next : NULL;
  for (size_t i = previous ? (previous->hash & entries->mask) + 1 : 0;
       !entry && entries->buckets && i <= entries->mask; i++)
    entry = entries->buckets[i];
  return entry;
}
