// The hash table of a combine.
#include "keyed/table.h"

#include "keyed/pages.h"
#include "keyed/pile.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
  FIRST_SLOT_BITS = 10,
  CACHED_SLOT_BITS = 14,
  HUGE_SLOT_BITS = 21,
  TAG_SHIFT = 48,
  DRAIN_BUFFER = 256 << 10
};

typedef struct {
  BeamTable table;
  BeamCombine *combine;
  size_t value_size;
  uint64_t *slots; // an entry's address, under the low bits of its hash
  int slot_bits;
  size_t entry_count;
  size_t finds;      // since the index last grew
  BeamBuffer blocks; // the full ones
  BeamBlock newest;
  size_t block_memory;
} Table;

// The tables that exist at one time share a third of the memory.
static _Atomic size_t table_count;

static BeamRecord *entry_in(uint64_t slot) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return (BeamRecord *)(uintptr_t)(slot & (((uint64_t)1 << TAG_SHIFT) - 1));
}

// A key of one word or two is hashed as its first and last, so that mixed lengths cost no branch.
__attribute__((flatten)) BEAM_INLINE uint64_t hash_key(const BeamRecord *record) {
  const char *key = beam_record_key(record);
  if (record->key_size > 16) return beam_hash_bytes(key, record->key_size, beam_seed);
  uint64_t ends[2] = {beam_load64(key), beam_load64(key + record->key_size - 8)};
  return XXH3_64bits_withSeed(ends, sizeof ends, beam_seed);
}

static size_t slot_memory(int bits) { return sizeof(uint64_t) << bits; }

static void clear_slots(Table *t, int bits) {
  beam_pages_free(t->slots, slot_memory(t->slot_bits));
  t->slot_bits = bits;
  t->slots = beam_pages_new(slot_memory(bits));
  if (slot_memory(bits) < BEAM_HUGE_PAGE) memset(t->slots, 0, slot_memory(bits));
}

static void finish_block(Table *t) {
  if (t->newest.data) beam_append_bytes(&t->blocks, &t->newest, sizeof t->newest);
  t->newest = (BeamBlock){0};
}

static size_t block_count(const Table *t) {
  return t->blocks.size / sizeof(BeamBlock) + (t->newest.data != NULL);
}

static const BeamBlock *block_at(const Table *t, size_t i) {
  return i < t->blocks.size / sizeof(BeamBlock) ? (const BeamBlock *)t->blocks.data + i : &t->newest;
}

static BeamRecord *add_entry(Table *t, const BeamRecord *key) {
  size_t size = key->size + t->value_size;
  if (BEAM_UNLIKELY(t->newest.capacity - t->newest.size < size + BEAM_SLACK)) {
    finish_block(t);
    t->newest.data = beam_pages_new(t->newest.capacity = beam_block_size(t->block_memory, size));
    t->block_memory += t->newest.capacity;
  }
  char *entry = t->newest.data + t->newest.size;
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a block with room has data
  for (size_t at = 0; at < key->size; at += 16) memcpy(entry + at, (const char *)key + at, 16);
  for (size_t at = key->size; at < size; at += 16) beam_store_bytes(entry + at, (BeamBytes){0});
  ((BeamRecord *)entry)->size = (uint32_t)size;
  t->newest.size += size;
  t->entry_count++;
  return (BeamRecord *)entry;
}

static void index_block(Table *t, const BeamBlock *block) {
  const BeamRecord *entries[BEAM_BATCH], *entry = (const BeamRecord *)block->data,
                                         *end = (const BeamRecord *)(block->data + block->size);
  uint64_t hashes[BEAM_BATCH], *slots = t->slots;
  size_t mask = ((size_t)1 << t->slot_bits) - 1;
  int shift = 64 - t->slot_bits;
  while (entry < end) {
    int count = 0;
    for (; count < BEAM_BATCH && entry < end; entry = beam_record_after(entry), count++)
      __builtin_prefetch(&slots[(hashes[count] = hash_key(entries[count] = entry)) >> shift], 1);
    for (int i = 0; i < count; i++) {
      size_t at = hashes[i] >> shift;
      while (slots[at]) at = (at + 1) & mask;
      slots[at] = hashes[i] << TAG_SHIFT | (uintptr_t)entries[i];
    }
  }
}

static void each_accumulator(Table *t, void (*visit)(Table *, BeamRecord *, void *), void *argument) {
  for (size_t i = 0; i < block_count(t); i++) {
    const BeamBlock *block = block_at(t, i);
    for (size_t at = 0; at < block->size; at += ((BeamRecord *)(block->data + at))->size)
      visit(t, (BeamRecord *)(block->data + at), argument);
  }
}

static void drain_entry(Table *t, BeamRecord *entry, void *buffer) {
  BeamBuffer *out = buffer;
  beam_put_accumulator(out, t->combine->accumulator, entry);
  if (out->size < DRAIN_BUFFER &&
      beam_record_after(entry) != (const BeamRecord *)(t->newest.data + t->newest.size))
    return;
  beam_pile_write(t->combine->shuffle.pile, out->data, out->size);
  out->size = 0;
}

static bool holds(const BeamType *type, BeamKind kind) {
  for (int i = 0; i < type->field_count; i++)
    if (holds(type->fields[i].type, kind)) return true;
  return type->kind == kind || (type->item && holds(type->item, kind));
}

// Lists and dicts merge in place, which must not happen in the slack of another thread's string.
static bool can_be_shared(const BeamType *pointers) {
  return !pointers || !holds(pointers, BEAM_KIND_STRING) ||
         !(holds(pointers, BEAM_KIND_LIST) || holds(pointers, BEAM_KIND_DICT));
}

// Entries go as they are if they point to nothing, or if the pile can keep what they point to.
static void drain(Table *t, bool is_last) {
  BeamBuffer records = {0};
  BeamTable *table = &t->table;
  bool is_adopted = !t->combine->accumulator->pointers && !table->home.top.chunk;
  if (!is_adopted && is_last && !beam_cluster && can_be_shared(t->combine->accumulator->pointers))
    is_adopted = beam_pile_keep(t->combine->shuffle.pile, &table->home) &&
                 beam_pile_keep(t->combine->shuffle.pile, &table->heap);
  if (!is_adopted) each_accumulator(t, drain_entry, &records);
  for (size_t i = 0; i < block_count(t); i++) {
    const BeamBlock *block = block_at(t, i);
    if (is_adopted)
      beam_pile_adopt(t->combine->shuffle.pile, block->data, block->size, block->capacity);
    else
      beam_pages_free(block->data, block->capacity);
  }
  t->newest = (BeamBlock){0};
  t->blocks.size = t->block_memory = t->entry_count = 0;
  beam_arena_free(&t->table.home);
  beam_arena_free(&t->table.heap);
  t->table.live = beam_heap_begin(&t->table.heap);
  beam_buffer_free(&records);
}

// Makes room for a batch of new keys, by growing the index or else by emptying the table.
static void make_room(Table *t) {
  // A small index is kept sparse, since a collision costs a mispredicted branch.
  bool is_crowded =
      (t->entry_count + BEAM_BATCH) << (t->slot_bits < CACHED_SLOT_BITS ? 3 : 1) > (size_t)1 << t->slot_bits;
  // While nearly every key is new, many more are to come, so it skips a size unless it is huge.
  bool skips = t->finds < t->entry_count && t->slot_bits < HUGE_SLOT_BITS;
  int bits = t->slot_bits + (is_crowded ? 1 + skips : 0);
  size_t used = t->block_memory + slot_memory(bits);
  if (t->table.home.top.chunk || t->table.heap.top.chunk)
    used += beam_arena_size(&t->table.home) + 2 * beam_arena_size(&t->table.heap);
  if (BEAM_UNLIKELY(used * table_count > beam_limits.memory / 3) && t->entry_count > 1) {
    drain(t, false);
    memset(t->slots, 0, slot_memory(t->slot_bits));
  } else if (BEAM_UNLIKELY(is_crowded)) {
    clear_slots(t, bits);
    t->finds = 0;
    for (size_t i = 0; i < block_count(t); i++) index_block(t, block_at(t, i));
  }
}

// The first slot from `at` that is empty or has the tag of `hash`. One branch decides, so it is seldom wrong.
static inline size_t next_candidate(const uint64_t *slots, size_t mask, size_t at, uint64_t hash) {
  while (((slots[at] >> TAG_SHIFT) ^ (uint16_t)hash) & beam_mask_if(slots[at])) at = (at + 1) & mask;
  return at;
}

static inline BeamRecord *probe(Table *t, uint64_t *slots, size_t mask, size_t at, uint64_t hash,
                                const BeamRecord *key) {
  for (;; at = (at + 1) & mask) {
    uint64_t slot = slots[at];
    if (!slot) return entry_in(slots[at] = hash << TAG_SHIFT | (uintptr_t)add_entry(t, key));
    if ((uint16_t)(slot >> TAG_SHIFT) == (uint16_t)hash && beam_same_key(key, entry_in(slot)))
      return entry_in(slot);
  }
}

// An entry often straddles two cache lines.
static inline void prefetch_entry(uint64_t slot, size_t size) {
  __builtin_prefetch(entry_in(slot));
  __builtin_prefetch(entry_in(slot + size - 1));
}

static int find_accumulators(BeamTable *table) {
  Table *t = (Table *)table;
  make_room(t);
  const BeamRecord *keys[BEAM_BATCH], *key = (const BeamRecord *)table->keys.data;
  uint64_t hashes[BEAM_BATCH], *slots = t->slots;
  size_t places[BEAM_BATCH];
  int count = table->count, shift = 64 - t->slot_bits;
  size_t mask = ((size_t)1 << t->slot_bits) - 1;
  for (int i = 0; i < count; i++, key = beam_record_after(key))
    __builtin_prefetch(&slots[(hashes[i] = hash_key(keys[i] = key)) >> shift]);
  bool is_cached = t->slot_bits <= CACHED_SLOT_BITS;
  for (int i = 0; i < count && !is_cached; i++) {
    places[i] = next_candidate(slots, mask, hashes[i] >> shift, hashes[i]);
    prefetch_entry(slots[places[i]], keys[i]->size + t->value_size);
  }
  for (int i = 0; i < count; i++)
    table->accumulators[i] =
        (char *)probe(t, slots, mask, is_cached ? hashes[i] >> shift : places[i], hashes[i], keys[i]) +
        keys[i]->size;
  t->finds += (size_t)count;
  table->count = 0;
  table->keys.size = 0;
  return count;
}

static void move_accumulator(Table *t, BeamRecord *entry, void *arenas) {
  beam_move_accumulator(t->combine->accumulator, (void *)beam_record_value(entry), arenas,
                        (BeamArena *)arenas + 1);
}

static void compact(BeamTable *table) {
  Table *t = (Table *)table;
  BeamArena fresh[2] = {0};
  each_accumulator(t, move_accumulator, fresh);
  beam_table_adopt(table, fresh[0], fresh[1], t->block_memory);
  if (t->entry_count == 1 && beam_arena_size(&table->heap) > beam_limits.memory)
    beam_step_die(t->combine->shuffle.sink.step,
                  "one key's accumulator does not fit in memory: raise --memory");
}

static void new_table(BeamSink *sink, BeamWorker *worker) {
  Table *t = worker->cx.locals[sink->slot] = beam_calloc(1, sizeof(Table));
  t->combine = (BeamCombine *)sink;
  t->value_size = (t->combine->accumulator->size + 7) & ~(size_t)7;
  t->table = (BeamTable){.batch_size = BEAM_BATCH,
                         .inputs = beam_calloc(BEAM_BATCH, t->combine->accumulator->input_size),
                         .live = beam_heap_begin(&t->table.heap),
                         .find = find_accumulators,
                         .compact = compact};
  table_count++;
  if (t->combine->shuffle.arrangement != BEAM_GLOBAL)
    clear_slots(t, FIRST_SLOT_BITS);
  else
    t->table.only = add_entry(t, &(BeamRecord[2]){{0, sizeof(BeamRecord)}}[0]) + 1;
}

static void free_table(BeamSink *sink, BeamWorker *worker) {
  Table *t = worker->cx.locals[sink->slot];
  if (t->table.count) t->combine->accumulator->fold(&worker->cx, &t->table);
  beam_pages_free(t->slots, slot_memory(t->slot_bits));
  drain(t, true);
  table_count--;
  beam_buffer_free(&t->blocks);
  beam_buffer_free(&t->table.keys);
  beam_arena_free(&t->table.copies);
  free(t->table.inputs);
  free(t);
}

void beam_combine_init(BeamCombine *combine, const BeamStep *step, BeamArrangement arrangement,
                       const BeamAccumulator *accumulator) {
  static const BeamSinkOps ops = {BEAM_SINK_SHUFFLE, .enter = new_table, .commit = beam_shuffle_commit,
                                  .leave = free_table};
  beam_shuffle_init(&combine->shuffle, step, arrangement);
  combine->shuffle.sink.ops = &ops;
  combine->shuffle.pointers = accumulator->pointers;
  combine->accumulator = accumulator;
}
