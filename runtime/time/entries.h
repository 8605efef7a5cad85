// In a stream, a hash table of what is kept for each key and window. Entries come and go, unlike a combine's.
#pragma once

#include "keyed/record.h"

// The start of an entry. Its key follows the rest of it, as a record with room for a value.
typedef struct BeamEntry {
  struct BeamEntry *next;
  uint64_t hash;
  BeamRecord *record;
  int references; // from queues, which may outlast its place in the table
  bool is_discarded;
} BeamEntry;

typedef struct {
  size_t entry_size;
  BeamEntry **buckets;
  size_t mask, count;
} BeamEntries;

// A zeroed entry that is in no table, whose record has `value_size` bytes after its key.
BeamEntry *beam_entry_new(size_t entry_size, BeamString key, size_t value_size);
// Frees it, now or when nothing refers to it any more.
void beam_entry_discard(BeamEntry *entry);
// Drops a reference. False if the entry has been discarded, and so must not be used.
bool beam_entry_release(BeamEntry *entry);

// NULL if there is none.
BeamEntry *beam_entries_find(const BeamEntries *entries, BeamString key);
BeamEntry *beam_entries_add(BeamEntries *entries, BeamString key, size_t value_size);
// Discards it too.
void beam_entries_remove(BeamEntries *entries, BeamEntry *entry);
// The entry after `previous`, which is NULL for the first, in no particular order.
BeamEntry *beam_entries_next(const BeamEntries *entries, const BeamEntry *previous);
