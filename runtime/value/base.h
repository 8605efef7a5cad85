// What all of the runtime builds on: strings, allocation that cannot fail, and fatal errors.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __NO_INLINE__ // as beamcc asks for a huge program
#define BEAM_INLINE static inline __attribute__((unused))
#else
#define BEAM_INLINE static inline __attribute__((always_inline, unused))
#endif
#define BEAM_COLD __attribute__((cold, noinline))
#define BEAM_APART __attribute__((noinline))
#ifdef __clang__ // optimising the set-up of a thousand writers would take most of the time to compile
#define BEAM_RUNS_ONCE __attribute__((noinline, optnone))
#else
#define BEAM_RUNS_ONCE __attribute__((cold, optimize("O0")))
#endif
#define BEAM_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define BEAM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BEAM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define BEAM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BEAM_MAX(a, b) ((a) > (b) ? (a) : (b))

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "text is parsed a little-endian word at a time");

// This many bytes after the end of every string can be read, and after the end of every reservation in an
// arena or a buffer can be written. So short text is loaded and copied in whole words, with no tail loop.
enum { BEAM_SLACK = 32 };

// Valid UTF-8, not NUL-terminated, and followed by BEAM_SLACK readable bytes of any value.
typedef struct {
  const char *data;
  size_t size;
} BeamString;

#define BEAM_PADDING "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define BEAM_STRING_INIT(literal)                                                                            \
  { literal BEAM_PADDING, sizeof(literal) - 1 }
#define BEAM_STRING(literal) ((BeamString)BEAM_STRING_INIT(literal))

BEAM_INLINE BeamString beam_string_between(const char *start, const char *end) {
  return (BeamString){start, (size_t)(end - start)};
}

BEAM_INLINE uint64_t beam_load64(const void *from) {
  uint64_t word;
  memcpy(&word, from, sizeof word);
  return word;
}

BEAM_INLINE void beam_store64(void *to, uint64_t word) { memcpy(to, &word, sizeof word); }

// Copies `text` to `out`, which has slack, and returns the end.
BEAM_INLINE char *beam_put_string(char *out, BeamString text) {
  if (BEAM_LIKELY(text.size <= BEAM_SLACK))
    memmove(out, text.data, BEAM_SLACK);
  else
    memcpy(out, text.data, text.size);
  return out + text.size;
}

// All ones if `condition` holds. The compiler cannot see through it, so it stays arithmetic and never becomes
// a branch, which would be mispredicted when the condition depends on the data.
BEAM_INLINE uint64_t beam_mask_if(bool condition) {
  uint64_t mask = -(uint64_t)condition;
  __asm__("" : "+r"(mask));
  return mask;
}

BEAM_INLINE int64_t beam_choose(bool condition, int64_t then, int64_t otherwise) {
  return otherwise ^ ((then ^ otherwise) & (int64_t)beam_mask_if(condition));
}

// Prints "program: error: ..." and exits with status 1. For faults that no handler may catch.
_Noreturn void beam_die(const char *format, ...) BEAM_PRINTF(1, 2) BEAM_COLD;

// Exits with status 1, once `beam_before_death` has run if it is set.
_Noreturn void beam_exit_failed(void);
extern void (*_Atomic beam_before_death)(void);
// Takes standard error for good, for a last message, once `beam_before_message` has run if it is set.
void beam_begin_last_message(void);
extern void (*beam_before_message)(void);

// These end the program when memory runs out.
void *beam_malloc(size_t size) __attribute__((returns_nonnull));
void *beam_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *beam_realloc(void *data, size_t size) __attribute__((returns_nonnull));
char *beam_sprintf(const char *format, ...) BEAM_PRINTF(1, 2) __attribute__((returns_nonnull));
