// A stack-like allocator for the values that an element's code makes. Empty when zeroed.
#pragma once

#include "value/base.h"

typedef struct {
  char *next;
  size_t room;
  struct BeamChunk *chunk;
  struct BeamTail *tails; // the strings here that have room to grow, newest first
} BeamMark;

typedef struct {
  BeamMark top;
  struct BeamChunk *spare; // kept so that a loop across a chunk's end does not call malloc each time
} BeamArena;

void *beam_arena_grow(BeamArena *arena, size_t size) BEAM_COLD __attribute__((returns_nonnull));
void beam_arena_drop_chunks(BeamArena *arena, const struct BeamChunk *keep) BEAM_COLD;
void beam_arena_free(BeamArena *arena);
// The bytes handed out, counting the unused ends of full chunks.
size_t beam_arena_size(const BeamArena *arena);

// Aligned to 8 bytes. The slack after it may be written until the next allocation.
BEAM_INLINE void *beam_arena_allocate(BeamArena *arena, size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (BEAM_UNLIKELY(arena->top.room <= size)) return beam_arena_grow(arena, size);
  char *data = arena->top.next;
  arena->top.next += size;
  arena->top.room -= size;
  return data;
}

// Frees all that was allocated since `mark` was copied from `arena->top`.
BEAM_INLINE void beam_arena_release(BeamArena *arena, BeamMark mark) {
  if (BEAM_UNLIKELY(arena->top.chunk != mark.chunk)) beam_arena_drop_chunks(arena, mark.chunk);
  arena->top = mark;
}

BEAM_INLINE BeamString beam_arena_copy(BeamArena *arena, BeamString text) {
  char *copy = beam_arena_allocate(arena, text.size);
  if (text.size) beam_put_string(copy, text); // a field that was dropped as unused has no data
  return (BeamString){copy, text.size};
}

// A copy of bytes that need have no slack after them.
BeamString beam_arena_string(BeamArena *arena, const char *data, size_t size);

// `a + b`. A long result gets room to grow in place, so that building a string in a loop is linear.
BeamString beam_arena_concat(BeamArena *arena, BeamString a, BeamString b);
