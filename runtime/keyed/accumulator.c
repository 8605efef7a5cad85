// Moves accumulators: to other arenas, into records, and back.
#include "keyed/table.h"

static BeamSum *sum_in(const BeamAccumulator *accumulator, const void *value, int index) {
  return (BeamSum *)((char *)value + accumulator->sums[index]);
}

void beam_move_accumulator(const BeamAccumulator *accumulator, void *value, BeamArena *heap,
                           BeamArena *home) {
  if (accumulator->pointers) beam_own(heap, accumulator->pointers, value);
  for (int i = 0; i < accumulator->sum_count; i++) {
    BeamSum *sum = sum_in(accumulator, value, i);
    if (sum->wide)
      sum->wide = memcpy(beam_arena_allocate(home, sizeof *sum->wide), sum->wide, sizeof *sum->wide);
  }
}

void beam_table_adopt(BeamTable *table, BeamArena heap, BeamArena home, size_t cost) {
  beam_arena_free(&table->heap);
  beam_arena_free(&table->home);
  table->heap = heap;
  table->home = home;
  beam_heap_settle(&table->heap, &table->live);
  table->live.limit += cost + 2 * beam_arena_size(&home);
}

// What an accumulator points to follows it in the record.
void beam_put_accumulator(BeamBuffer *out, const BeamAccumulator *accumulator, const BeamRecord *entry) {
  const char *value = beam_record_value(entry);
  size_t room = entry->size + sizeof(BeamWideSum) * (size_t)accumulator->sum_count;
  if (accumulator->pointers) room += beam_encoded_room(accumulator->pointers, value);
  char *at = mempcpy(beam_record_begin(out, room) - sizeof *entry, entry, entry->size);
  for (int i = 0; i < accumulator->sum_count; i++) {
    const BeamWideSum *wide = sum_in(accumulator, value, i)->wide;
    if (wide) at = mempcpy(at, wide, sizeof *wide);
  }
  beam_record_end(out,
                  accumulator->pointers ? beam_encode(at, BEAM_AS_VALUE, accumulator->pointers, value) : at);
}

void beam_accumulator_fix(BeamContext *cx, const BeamAccumulator *accumulator, const BeamRecord *record,
                          void *value) {
  const char *at = beam_record_value(record) + ((accumulator->size + 7) & ~(size_t)7);
  for (int i = 0; i < accumulator->sum_count; i++) {
    BeamSum *sum = sum_in(accumulator, value, i);
    if (sum->wide) sum->wide = (BeamWideSum *)at, at += sizeof(BeamWideSum);
  }
  if (accumulator->pointers) beam_decode(cx, at, BEAM_AS_VALUE, accumulator->pointers, value);
}
