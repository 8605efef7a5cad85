// Splitting and comparing text.
#pragma once

#include "support/memory.h"

typedef Vec(Text) Lines;

// Each line keeps its line end, so that a missing last one is a difference.
Lines lines_of(Text text);
const char *without_line_end(Text line);

// What follows `prefix`, or NULL if `text` does not start with it.
const char *after_prefix(const char *text, const char *prefix);

// Gives up at the first line that differs. `what` names `got` in the message.
void expect_text(const char *what, Text got, Text expected);
Text sorted_lines(Text text);

static inline Text built_text(const Builder *builder) {
  return (Text){builder_string(builder), builder->size};
}
