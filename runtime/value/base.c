// Fatal errors and checked allocation.
#include "value/base.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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

void *beam_malloc(size_t size) { return checked(malloc(size ? size : 1)); }
void *beam_calloc(size_t count, size_t size) { return checked(calloc(count ? count : 1, size ? size : 1)); }
void *beam_realloc(void *data, size_t size) { return checked(realloc(data, size ? size : 1)); }

char *beam_sprintf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  return checked(size < 0 ? NULL : text);
}
