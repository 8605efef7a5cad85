// Splitting and comparing text, for the test runner.
#include "text.h"

#include "system.h"

#include <stdlib.h>

Lines lines_of(Text text) {
  Lines lines = {0};
  for (const char *at = text.data, *end = at + text.size; at < end;) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    const char *next = newline ? newline + 1 : end;
    vec_push(&lines, text_copy(at, (size_t)(next - at)));
    at = next;
  }
  return lines;
}

const char *without_line_end(Text line) { return text_copy(line.data, strcspn(line.data, "\r\n")).data; }

const char *after_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static int compare_lines(const void *left, const void *right) {
  const Text *a = left, *b = right;
  int order = memcmp(a->data, b->data, a->size < b->size ? a->size : b->size);
  return order ? order : (a->size > b->size) - (a->size < b->size);
}

static const char *describe_line(Lines lines, int index) {
  if (index >= lines.count) return "(the end)\n";
  Text line = lines.items[index];
  return line.data[line.size - 1] == '\n' ? line.data : format("%s (no line end)\n", line.data);
}

void expect_text(const char *what, Text got, Text expected) {
  if (compare_lines(&got, &expected) == 0) return;
  Lines a = lines_of(got), b = lines_of(expected);
  int i = 0;
  while (i < a.count && i < b.count && compare_lines(&a.items[i], &b.items[i]) == 0) i++;
  give_up("%s differs at line %d\n       got: %s  expected: %s", what, i + 1, describe_line(a, i),
          describe_line(b, i));
}

Text sorted_lines(Text text) {
  Lines lines = lines_of(text);
  if (lines.count > 1) qsort(lines.items, (size_t)lines.count, sizeof(Text), compare_lines);
  Builder sorted = {0};
  vec_each (line, lines) builder_add(&sorted, line.data, line.size);
  return built_text(&sorted);
}
