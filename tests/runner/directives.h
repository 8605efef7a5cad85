// The `#:` comments with which a program says how it is run and what it does.
#pragma once

#include "support/memory.h"

typedef struct {
  Strings arguments, stderr_texts, compile_errors;
  int exit_status;
  bool unordered;
} Directives;

Directives directives_parse(Text source);
