// The compiler's memory: one zeroing arena, and the strings and vectors that live in it.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// Zeroed memory that lasts until `memory_release`.
void *allocate(size_t size) __attribute__((returns_nonnull));
void *duplicate(const void *data, size_t size) __attribute__((returns_nonnull));
void memory_release(void);

// `NEW(Step, .kind = STEP_LOG)` allocates and initialises a struct.
#define NEW(Type, ...) ((Type *)duplicate(&(Type){__VA_ARGS__}, sizeof(Type)))

char *format(const char *template, ...) PRINTF_LIKE(1, 2);
char *format_list(const char *template, va_list arguments) PRINTF_LIKE(1, 0);
static inline bool same(const char *a, const char *b) { return strcmp(a, b) == 0; }

// A user's string, which may hold NUL bytes. One more NUL follows its end.
typedef struct {
  const char *data;
  size_t size;
} Text;

Text text_copy(const char *data, size_t size);
static inline Text text_of(const char *string) { return (Text){string, strlen(string)}; }

// A growing string. `data` is NUL-terminated once anything has been added.
typedef struct {
  char *data;
  size_t size, capacity;
} Builder;

void builder_add(Builder *builder, const char *data, size_t size);
void builder_format(Builder *builder, const char *template, ...) PRINTF_LIKE(2, 3);
static inline const char *builder_string(const Builder *builder) {
  return builder->data ? builder->data : "";
}

// A growing array, empty when zeroed.
#define Vec(Item)                                                                                            \
  struct {                                                                                                   \
    Item *items;                                                                                             \
    int count, capacity;                                                                                     \
  }
#define vec_push(vec, item)                                                                                  \
  ((vec)->items = vec_grow((vec)->items, (vec)->count, &(vec)->capacity, sizeof(__typeof__(*(vec)->items))), \
   (vec)->items[(vec)->count] = (item), (void)(vec)->count++)
// Declares `item` as a copy of each entry in turn.
#define vec_each(item, vec)                                                                                  \
  for (__typeof__(*(vec).items) item, *item##_at = (vec).items;                                              \
       item##_at && item##_at < (vec).items + (vec).count && (item = *item##_at, true); item##_at++)

void *vec_grow(void *items, int count, int *capacity, size_t item_size) __attribute__((returns_nonnull));

typedef Vec(const char *) Strings;

const char *strings_join(Strings strings, const char *separator);
