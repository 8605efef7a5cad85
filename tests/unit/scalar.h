// What the tests of numbers, time, text, formats and regexes share.
#pragma once

#include "value/context.h"

#include <setjmp.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define EACH(item, ...)                                                                                      \
  for (const char *const *next = (const char *const[]){__VA_ARGS__, NULL}, *item; (item = *next); next++)

static BeamContext context;
static BeamContext *const cx = &context;

// The slack is filled with what could be mistaken for more of the text.
static inline BeamString text(const char *bytes) {
  size_t size = strlen(bytes);
  char *data = beam_allocate(cx, size + BEAM_SLACK);
  for (size_t i = 0; i < size + BEAM_SLACK; i++) data[i] = size ? bytes[i % size] : '-';
  return (BeamString){data, size};
}

static inline BeamString repeated(const char *unit, size_t count, const char *tail) {
  BeamBuffer *buffer = beam_text_begin(cx);
  while (count--) beam_append_cstring(buffer, unit);
  beam_append_cstring(buffer, tail);
  return beam_text_end(cx);
}

static inline const char *cstring(BeamString string) {
  char *copy = beam_allocate(cx, string.size + 1);
  *beam_put_string(copy, string) = '\0';
  return copy;
}

// The same on every run.
static inline uint64_t random_bits(void) {
  static uint64_t seed = 1;
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return seed ^ seed >> 32;
}

// What a `beam_put_` function writes.
#define PUT(put, value)                                                                                      \
  ({                                                                                                         \
    char *out_ = beam_allocate(cx, 64);                                                                      \
    *put(out_, value) = '\0';                                                                                \
    out_;                                                                                                    \
  })

// What a function that may fail gives, when it must not.
#define RESULT(Type, function, ...)                                                                          \
  ({                                                                                                         \
    Type result_ = {0};                                                                                      \
    assert_true(function(__VA_ARGS__, &result_));                                                            \
    result_;                                                                                                 \
  })
#define INT(...) RESULT(int64_t, __VA_ARGS__)
#define FLOAT(...) RESULT(double, __VA_ARGS__)

#define assert_text(string, expected) assert_string_equal(cstring(string), expected)
#define assert_same_float(a, b) assert_memory_equal(&(double){a}, &(double){b}, sizeof(double))
#define assert_fails(call, expected)                                                                         \
  do {                                                                                                       \
    assert_false(call);                                                                                      \
    assert_string_equal(beam_buffer_cstring(&cx->cause), expected);                                          \
  } while (0)
