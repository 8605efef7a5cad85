// Reads source files, and turns byte offsets into lines and columns.
#include "support/source.h"

#include "support/limits.h"

#include <errno.h>
#include <stdio.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Source *source_new(const char *path, Text text) {
  size_t mark_size = strlen(BYTE_ORDER_MARK);
  if (text.size >= mark_size && memcmp(text.data, BYTE_ORDER_MARK, mark_size) == 0)
    text = (Text){text.data + mark_size, text.size - mark_size};
  Source *source = NEW(Source, .path = path, .text = text_copy(text.data, text.size));
  vec_push(&source->line_starts, 0);
  for (uint32_t i = 0; i < text.size; i++)
    if (text.data[i] == '\n') vec_push(&source->line_starts, i + 1);
  return source;
}

// Stops just past the limit, since a pipe has no size to ask for and may never end.
static const char *read_all(FILE *file, Builder *content) {
  char chunk[BUFSIZ];
  for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));) {
    if (content->size + size > MAX_SOURCE_BYTES) return "it is past the limit of 16 MiB for a source file";
    builder_add(content, chunk, size);
  }
  return ferror(file) ? strerror(errno) : NULL;
}

Source *source_read(const char *path, const char **problem) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    *problem = strerror(errno);
    return NULL;
  }
  Builder content = {0};
  *problem = read_all(file, &content);
  fclose(file);
  return *problem ? NULL : source_new(path, (Text){builder_string(&content), content.size});
}

int span_line(Span span) {
  if (!span.source) return 0;
  int low = 0, high = span.source->line_starts.count;
  while (high - low > 1) {
    int middle = low + (high - low) / 2;
    if (span.source->line_starts.items[middle] <= span.start)
      low = middle;
    else
      high = middle;
  }
  return low + 1;
}

int span_column(Span span) {
  if (!span.source) return 0;
  int column = 1;
  for (uint32_t i = span.source->line_starts.items[span_line(span) - 1]; i < span.start; i++)
    column += (span.source->text.data[i] & 0xC0) != 0x80;
  return column;
}

Text span_text(Span span) {
  return span.source ? text_copy(span.source->text.data + span.start, span.end - span.start) : text_of("");
}
