// Fatal errors and checked allocation.
#include "value/base.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_ADVISED = 4 << 20 };

void (*_Atomic beam_before_death)(void);

void (*beam_before_message)(void);

void beam_begin_last_message(void) {
  flockfile(stderr); // never unlocked, so that one thread's message is the only one
  if (beam_before_message) beam_before_message();
}

void beam_die(const char *format, ...) {
  beam_begin_last_message();
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: error: ", program_invocation_short_name);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  beam_exit_failed();
}

void beam_exit_failed(void) {
  void (*clean_up)(void) = beam_before_death;
  if (clean_up) clean_up();
  _exit(1);
}

static void *checked(void *data) {
  if (!data) beam_die("out of memory");
  return data;
}

// Huge pages fault in several times faster, and make look-ups in a large table cheaper. The advice covers
// whole pages, since realloc cannot move a mapping that is split.
static void *advised(void *data, size_t size) {
  if (size < SMALLEST_ADVISED) return data;
  size_t lead = (uintptr_t)data % (size_t)getpagesize();
  madvise((char *)data - lead, lead + malloc_usable_size(data), MADV_HUGEPAGE);
  return data;
}

void *beam_malloc(size_t size) { return advised(checked(malloc(size ? size : 1)), size); }
void *beam_calloc(size_t count, size_t size) {
  return advised(checked(calloc(count ? count : 1, size ? size : 1)), count * size);
}
void *beam_realloc(void *data, size_t size) { return advised(checked(realloc(data, size ? size : 1)), size); }

char *beam_sprintf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  return checked(size < 0 ? NULL : text);
}
