// Errors and warnings about the user's program. They are gathered, and printed at the end.
#pragma once

#include "support/map.h"
#include "support/source.h"

#include <stdio.h>

typedef struct {
  Span span;
  const char *message;
} Note;

typedef struct {
  bool is_warning;
  Span span;
  const char *message;
  const char *help; // the likely fix, or NULL
  Vec(Note) notes;  // related places, such as the chain of uses of a composite
} Diagnostic;

typedef struct {
  Vec(Diagnostic *) all;
  Map seen;
  int error_count; // includes repeats, so a change in it shows that something failed
} Diagnostics;

// A repeat of an earlier message at the same place is not printed again. The result is never NULL.
Diagnostic *diagnostic_error(Diagnostics *diagnostics, Span span, const char *template, ...)
    PRINTF_LIKE(3, 4);
Diagnostic *diagnostic_warning(Diagnostics *diagnostics, Span span, const char *template, ...)
    PRINTF_LIKE(3, 4);
void diagnostic_help(Diagnostic *diagnostic, const char *template, ...) PRINTF_LIKE(2, 3);
void diagnostic_note(Diagnostic *diagnostic, Span span, const char *template, ...) PRINTF_LIKE(3, 4);

// Prints each with its source line and a caret, in colour on a terminal unless NO_COLOR is set.
// Warnings are left out when there are errors, and errors after the first 20 are only counted.
void diagnostics_print(const Diagnostics *diagnostics, FILE *stream);

// The candidate that `word` is most likely a misspelling of, or NULL if none is close.
const char *closest_word(const char *word, Strings candidates);
