// A test case, and the kinds of file that hold them. tests/runner/README.md gives each format.
#pragma once

#include "support/memory.h"

// `check` runs in a process and an empty folder of its own, and passes by returning.
typedef struct {
  const char *name;
  void (*check)(const void *subject);
  const void *subject;
} Case;

typedef Vec(Case) Cases;

void load_program(Cases *cases, const char *path);
void load_script(Cases *cases, const char *path);
void load_errors(Cases *cases, const char *path);
void load_examples(Cases *cases, const char *path);
