// The compiler's arena, strings and vectors.
#include "support/memory.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_SIZE = 1 << 20 };

typedef struct Chunk {
  struct Chunk *previous;
  size_t used, capacity;
  alignas(max_align_t) char data[];
} Chunk;

static Chunk *newest;

void *allocate(size_t size) {
  size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
  if (!newest || newest->capacity - newest->used < size) {
    size_t capacity = size > CHUNK_SIZE ? size : CHUNK_SIZE;
    Chunk *chunk = calloc(1, sizeof(Chunk) + capacity);
    if (!chunk) {
      fputs("beamcc: error: out of memory\n", stderr);
      exit(1);
    }
    chunk->previous = newest;
    chunk->capacity = capacity;
    newest = chunk;
  }
  newest->used += size;
  return newest->data + newest->used - size;
}

void *duplicate(const void *data, size_t size) { return memcpy(allocate(size), data, size); }

void memory_release(void) {
  while (newest) {
    Chunk *previous = newest->previous;
    free(newest);
    newest = previous;
  }
}

char *format_list(const char *template, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, template, again) + 1;
  va_end(again);
  char *result = allocate(size);
  vsnprintf(result, size, template, arguments);
  return result;
}

char *format(const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  char *result = format_list(template, arguments);
  va_end(arguments);
  return result;
}

Text text_copy(const char *data, size_t size) {
  char *copy = allocate(size + 1);
  if (size) memcpy(copy, data, size);
  return (Text){copy, size};
}

void builder_add(Builder *builder, const char *data, size_t size) {
  if (builder->size + size >= builder->capacity) {
    builder->capacity = 2 * (builder->size + size) + 16;
    char *larger = allocate(builder->capacity);
    if (builder->size) memcpy(larger, builder->data, builder->size);
    builder->data = larger;
  }
  if (size) memcpy(builder->data + builder->size, data, size);
  builder->size += size;
  builder->data[builder->size] = '\0';
}

void builder_format(Builder *builder, const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  const char *text = format_list(template, arguments);
  va_end(arguments);
  builder_add(builder, text, strlen(text));
}

void *vec_grow(void *items, int count, int *capacity, size_t item_size) {
  if (count < *capacity) return items;
  *capacity = count ? 2 * count : 2;
  void *larger = allocate((size_t)*capacity * item_size);
  return count ? memcpy(larger, items, (size_t)count * item_size) : larger;
}

const char *strings_join(Strings strings, const char *separator) {
  Builder joined = {0};
  for (int i = 0; i < strings.count; i++)
    builder_format(&joined, "%s%s", i ? separator : "", strings.items[i]);
  return builder_string(&joined);
}
