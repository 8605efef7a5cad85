// Source files and places in them.
#pragma once

#include "support/memory.h"

typedef struct Source {
  const char *path; // as the user wrote it
  Text text;        // without a BOM
  bool is_prelude;
  Vec(uint32_t) line_starts;
} Source;

// A range of bytes. A zeroed span is nowhere.
typedef struct {
  const Source *source;
  uint32_t start, end;
} Span;

// Skips a BOM and indexes the lines. `parse_source` reports text that is not UTF-8.
Source *source_new(const char *path, Text text);
// NULL if the file cannot be read or is past the size limit, with the reason in `problem`.
Source *source_read(const char *path, const char **problem);

// Both count from 1; columns count code points.
int span_line(Span span);
int span_column(Span span);
// A copy, so its `data` is also a C string.
Text span_text(Span span);
static inline Span span_join(Span first, Span last) { return (Span){first.source, first.start, last.end}; }
