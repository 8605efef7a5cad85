// The arena's chunks, and strings that grow in place.
#include "value/arena.h"

#include <stdlib.h>

enum {
  FIRST_CHUNK = 16 << 10,
  USUAL_CHUNK = 1 << 20,
  HUGE_CHUNK = 16 << 20,
  SHORTEST_GROWING = 256,
  RECENT_TAILS = 8
};

typedef struct BeamChunk {
  struct BeamChunk *previous;
  size_t capacity, total; // `total` adds the chunks before
  char data[];
} BeamChunk;

// The unused end of a string's allocation. Appending there changes no string that exists.
typedef struct {
  char *next;
  size_t room;
} Room;

typedef struct BeamTail {
  struct BeamTail *previous;
  Room *room;
} BeamTail;

void *beam_arena_grow(BeamArena *arena, size_t size) {
  size_t total = arena->top.chunk ? arena->top.chunk->total : 0;
  BeamChunk *chunk = arena->spare;
  if (chunk && chunk->capacity > size) {
    arena->spare = NULL;
  } else {
    size_t capacity =
        BEAM_MAX(size + FIRST_CHUNK, total < HUGE_CHUNK / 4 ? BEAM_MIN(total, USUAL_CHUNK) : HUGE_CHUNK);
    chunk = beam_malloc(sizeof(BeamChunk) + capacity + BEAM_SLACK);
    chunk->capacity = capacity;
  }
  chunk->previous = arena->top.chunk;
  chunk->total = total + chunk->capacity;
  arena->top = (BeamMark){chunk->data + size, chunk->capacity - size, chunk, arena->top.tails};
  return chunk->data;
}

void beam_arena_drop_chunks(BeamArena *arena, const BeamChunk *keep) {
  while (arena->top.chunk != keep) {
    free(arena->spare);
    arena->spare = arena->top.chunk;
    arena->top.chunk = arena->spare->previous;
  }
}

void beam_arena_free(BeamArena *arena) {
  beam_arena_drop_chunks(arena, NULL);
  free(arena->spare);
  *arena = (BeamArena){0};
}

size_t beam_arena_size(const BeamArena *arena) {
  return arena->top.chunk ? arena->top.chunk->total - arena->top.room : 0;
}

BeamString beam_arena_string(BeamArena *arena, const char *data, size_t size) {
  char *copy = beam_arena_allocate(arena, size);
  if (size) memcpy(copy, data, size);
  return (BeamString){copy, size};
}

static void push_tail(BeamArena *arena, Room *room) {
  BeamTail *tail = beam_arena_allocate(arena, sizeof(BeamTail));
  *tail = (BeamTail){arena->top.tails, room};
  arena->top.tails = tail;
}

// The search takes no longer than the copy that it would save.
static Room *room_after(BeamArena *arena, BeamString text, size_t needed) {
  const BeamTail *tail = arena->top.tails;
  for (size_t i = 0; tail && i < text.size / sizeof *tail; i++, tail = tail->previous) {
    if (tail->room->next != text.data + text.size || tail->room->room < needed) continue;
    if (i >= RECENT_TAILS) push_tail(arena, tail->room);
    return tail->room;
  }
  return NULL;
}

BeamString beam_arena_concat(BeamArena *arena, BeamString a, BeamString b) {
  size_t size = a.size + b.size;
  if (a.size < SHORTEST_GROWING) {
    char *data = beam_arena_allocate(arena, size);
    beam_put_string(beam_put_string(data, a), b);
    return (BeamString){data, size};
  }
  Room *room = room_after(arena, a, b.size);
  if (!room) {
    room = beam_arena_allocate(arena, sizeof(Room) + 2 * size);
    char *data = memcpy(room + 1, a.data, a.size);
    *room = (Room){data + a.size, 2 * size - a.size};
    push_tail(arena, room);
  }
  memcpy(room->next, b.data, b.size);
  room->next += b.size;
  room->room -= b.size;
  return (BeamString){room->next - size, size};
}
