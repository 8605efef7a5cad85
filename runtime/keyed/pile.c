// Stores a pile's blocks, and samples its keys as they arrive.
#include "keyed/pile.h"

#include "keyed/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  FIRST_STRIDE = 8 << 10,
  MOST_SAMPLES = 16384,
  FEW_SAMPLES = 64,
  FEWEST_SAMPLES = 7,
  SAMPLE_MEMORY = 1 << 20
};

// All piles together may keep half of the memory; tables and the bundles in flight share the rest.
static _Atomic size_t memory_held;

size_t beam_piles_memory(void) { return memory_held; }

static bool claim_memory(size_t size) {
  if (atomic_fetch_add(&memory_held, size) + size <= beam_limits.memory / 2) return true;
  memory_held -= size;
  return false;
}

BeamPile *beam_pile_new(const BeamStep *step, bool is_keyed) {
  BeamPile *pile = beam_malloc(sizeof *pile);
  *pile = (BeamPile){.step = step,
                     .is_keyed = is_keyed,
                     .root = pile,
                     .fd = -1,
                     .sample_stride = BEAM_MIN(FIRST_STRIDE, beam_limits.bundle_size)};
  return pile;
}

BeamPile *beam_pile_child(BeamPile *parent, bool is_keyed) {
  BeamPile *child = beam_pile_new(parent->step, is_keyed);
  child->root = parent->root;
  child->next = parent->next;
  return parent->next = child;
}

void beam_pile_free(BeamPile *pile) {
  for (BeamPile *next; pile; pile = next) {
    for (size_t i = 0; i < pile->block_count; i++) {
      BeamBlock *block = &pile->blocks[i];
      if (block->data) memory_held -= block->capacity;
      beam_pages_free(block->data, block->capacity);
      free(block->starts);
    }
    for (size_t at = 0; at < pile->arenas.size; at += sizeof(BeamArena)) {
      memory_held -= beam_arena_size((BeamArena *)(pile->arenas.data + at));
      beam_arena_free((BeamArena *)(pile->arenas.data + at));
    }
    beam_buffer_free(&pile->arenas);
    if (pile->fd >= 0) close(pile->fd);
    beam_buffer_free(&pile->samples);
    free(pile->blocks);
    next = pile->next;
    free(pile);
  }
}

static _Noreturn void disk_failed(const BeamPile *pile) {
  beam_step_die(pile->step, "cannot spill to %s: %s; choose another --temp-dir, or raise --memory",
                beam_limits.temp_dir, strerror(errno));
}

void beam_block_write(const BeamPile *pile, int64_t offset, const char *data, size_t size) {
  if (!beam_write_fully(pile->root->fd, data, size, offset)) disk_failed(pile);
}

void beam_block_read(const BeamPile *pile, const BeamBlock *block, size_t start, size_t size, char *out) {
  if (block->data)
    memcpy(out, block->data + start, size);
  else if (!beam_read_fully(pile->root->fd, out, size, block->offset + (int64_t)start))
    disk_failed(pile);
}

static BeamBlock *add_block(BeamPile *pile, BeamBlock block) {
  if (!pile->blocks || (pile->block_count & (pile->block_count - 1)) == 0)
    pile->blocks = beam_realloc(pile->blocks, sizeof block * BEAM_MAX(2 * pile->block_count, 1));
  pile->blocks[pile->block_count] = block;
  return &pile->blocks[pile->block_count++];
}

static BeamBlock *add_empty_block(BeamPile *pile, size_t needed) {
  size_t capacity = beam_block_size(pile->size, needed);
  if (!(pile->spills_early && pile->size > beam_limits.memory / 16) && claim_memory(capacity))
    return add_block(pile, (BeamBlock){.data = beam_pages_new(capacity), .capacity = capacity});
  BeamPile *root = pile->root;
  if (root->fd < 0 && (root->fd = beam_temp_file(beam_limits.temp_dir)) < 0) disk_failed(pile);
  int64_t offset = root->disk_size;
  root->disk_size += (int64_t)capacity;
  fallocate(root->fd, 0, offset, (int64_t)capacity); // only for speed: a write reports any lack of space
  return add_block(pile, (BeamBlock){.offset = offset, .capacity = capacity});
}

static void add_sample(BeamBuffer *samples, const BeamRecord *record) {
  beam_append_bytes(samples, &(BeamRecord){record->key_size, record->key_size + (uint32_t)sizeof *record},
                    sizeof *record);
  beam_append_bytes(samples, beam_record_key(record), record->key_size);
}

static void halve_samples(BeamPile *pile) {
  BeamBuffer kept = {0};
  const BeamRecord *sample = (const BeamRecord *)pile->samples.data;
  for (size_t i = 0; i < pile->sample_count; i++, sample = beam_record_after(sample))
    if (i % 2) add_sample(&kept, sample);
  beam_buffer_free(&pile->samples);
  pile->samples = kept;
  pile->sample_count /= 2;
  pile->sample_stride *= 2;
}

// Long keys get fewer samples, at the cost of splitting their ranges again.
static bool has_too_many_samples(const BeamPile *pile) {
  size_t size = pile->samples.size;
  return pile->sample_count > (size > beam_limits.memory / 8 ? FEWEST_SAMPLES
                               : size > SAMPLE_MEMORY        ? FEW_SAMPLES
                                                             : MOST_SAMPLES);
}

// Takes a key at every stride's worth of bytes, so that ranges come out even in size.
static void sample_keys(BeamPile *pile, const char *records, size_t size) {
  if (!pile->is_keyed) return;
  beam_lock(&pile->lock);
  size_t stride = pile->sample_stride, next = BEAM_MIN(pile->unsampled, stride), count = 0;
  pile->unsampled = next >= size ? next - size : (stride - (size - next) % stride) % stride;
  beam_unlock(&pile->lock);
  BeamBuffer taken = {0};
  for (size_t at = 0; next < size; count++) {
    while (at + ((const BeamRecord *)(records + at))->size <= next)
      at += ((const BeamRecord *)(records + at))->size;
    add_sample(&taken, (const BeamRecord *)(records + at));
    while (next < at + ((const BeamRecord *)(records + at))->size) next += stride;
  }
  beam_lock(&pile->lock);
  beam_append_bytes(&pile->samples, taken.data, taken.size);
  pile->sample_count += count;
  while (has_too_many_samples(pile)) halve_samples(pile);
  beam_unlock(&pile->lock);
  beam_buffer_free(&taken);
}

// The job's position is the block's number and the place in it.
static void copy_in(const BeamJob *job, BeamWorker *worker) {
  (void)worker;
  BeamPile *pile = job->target;
  beam_lock(&pile->lock);
  BeamBlock block = pile->blocks[job->position >> 32];
  beam_unlock(&pile->lock);
  if (block.data)
    memcpy(block.data + (uint32_t)job->position, job->data, job->size);
  else
    beam_block_write(pile, block.offset + (uint32_t)job->position, job->data, job->size);
  sample_keys(pile, job->data, job->size);
}

void beam_pile_append(BeamPile *pile, BeamWorker *worker, const char *records, size_t size) {
  if (size == 0) return;
  beam_lock(&pile->lock);
  BeamBlock *block = pile->block_count ? &pile->blocks[pile->block_count - 1] : NULL;
  if (!block || block->capacity - block->size < size + BEAM_SLACK) block = add_empty_block(pile, size);
  beam_add_job(worker, (BeamJob){copy_in, pile, (char *)records, size,
                                 (int64_t)(pile->block_count - 1) << 32 | (int64_t)block->size, false});
  block->size += size;
  pile->size += size;
  beam_unlock(&pile->lock);
}

void beam_pile_write(BeamPile *pile, const char *records, size_t size) {
  BeamWorker worker = {0};
  beam_pile_append(pile, &worker, records, size);
  beam_run_jobs(&worker);
  beam_worker_free(&worker);
}

void beam_pile_adopt(BeamPile *pile, char *records, size_t size, size_t capacity) {
  if (size < capacity / 2 || !claim_memory(capacity)) {
    beam_pile_write(pile, records, size);
    beam_pages_free(records, capacity);
    return;
  }
  sample_keys(pile, records, size);
  beam_lock(&pile->lock);
  add_block(pile, (BeamBlock){.data = records, .size = size, .capacity = capacity});
  pile->size += size;
  beam_unlock(&pile->lock);
}

bool beam_pile_keep(BeamPile *pile, BeamArena *arena) {
  if (!claim_memory(beam_arena_size(arena))) return false;
  beam_lock(&pile->lock);
  beam_append_bytes(&pile->arenas, arena, sizeof *arena);
  beam_unlock(&pile->lock);
  *arena = (BeamArena){0};
  return true;
}
