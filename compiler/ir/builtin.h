// The built-in functions and arithmetic operators, as rows of a table.
#pragma once

#include "support/memory.h"

typedef enum {
  BUILTIN_PURE,     // `c` is the result
  BUILTIN_FAILS,    // `c` is false on failure, and otherwise stores the result through $R
  BUILTIN_MAYBE,    // `c` is false for null, and otherwise stores the result through $R
  BUILTIN_ITERATES, // `c` starts a loop over the result's items, so that no list need be built
} BuiltinShape;

// What must be known about the current element.
typedef enum { NEEDS_NOTHING, NEEDS_SOURCE, NEEDS_TIME, NEEDS_TIMER, NEEDS_COUNT } Need;

// What the second argument is, so that a constant one can be checked at compile time.
typedef enum {
  PATTERN_NONE,
  PATTERN_REGEX,
  PATTERN_TIME_READ,
  PATTERN_TIME_WRITE,
  PATTERN_SEPARATOR
} PatternKind;

typedef struct {
  const char *name;
  const char *signature; // a single capital letter stands for any type
  // In `c`, $0 is the first argument, $&0 its address, $T0 its type's description and $TR the result's.
  const char *c;
  const char *with_cursor; // replaces `c` in a loop that leaves $0 as it is; $C is the cursor's address
  BuiltinShape shape;
  const char *iterator, *next; // the C type and step function of BUILTIN_ITERATES
  PatternKind pattern;
  Need need;
  bool orders;     // compares values of type T with `<`
  bool has_effect; // may stand as a statement
} Builtin;

// Overloads are adjacent, and the first that fits is taken. Names that start with `$` are the compiler's own.
extern const Builtin builtins[];
extern const int builtin_count;

// The first row of that name, or NULL.
const Builtin *builtin_find(const char *name);
