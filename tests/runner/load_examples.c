// The examples of a Markdown page.
#include "case.h"
#include "program.h"
#include "system.h"
#include "text.h"

typedef struct {
  const char *place, *language;
  const char *rest; // of the opening line
  Text body;
} Block;

typedef struct {
  const char *path;
  Lines lines;
  int next;
  Files files;      // those shown so far
  Program *example; // the latest
} Page;

static const char *next_line(Page *page) { return without_line_end(page->lines.items[page->next++]); }

// A block in a list item is indented as far as its fence.
static Text read_body(Page *page, const char *place, size_t indent) {
  Builder body = {0};
  while (page->next < page->lines.count) {
    const char *line = next_line(page);
    size_t spaces = strspn(line, " ");
    if (same(line + spaces, "```")) return built_text(&body);
    builder_format(&body, "%s\n", line + (spaces < indent ? spaces : indent));
  }
  give_up("%s: this block is never closed", place);
}

static bool next_block(Page *page, Block *block) {
  while (page->next < page->lines.count) {
    const char *line = next_line(page);
    size_t indent = strspn(line, " ");
    const char *info = after_prefix(line + indent, "```");
    if (!info) continue;
    size_t word = strcspn(info, " ");
    block->place = format("%s:%d", page->path, page->next);
    block->language = text_copy(info, word).data;
    block->rest = info + word + strspn(info + word, " ");
    block->body = read_body(page, block->place, indent);
    return true;
  }
  return false;
}

static void add_example(Cases *cases, Page *page, const Block *block) {
  // The arguments go last, to keep the line numbers that messages give.
  const char *source =
      *block->rest ? format("%s#: args %s\n", block->body.data, block->rest) : block->body.data;
  page->example =
      NEW(Program, .source = text_of(source), .home = absolute_path("samples"), .may_only_build = true);
  vec_each (file, page->files) vec_push(&page->example->inputs, file);
  vec_push(cases, ((Case){block->place, program_check, page->example}));
}

static Program *example_before(const Page *page, const Block *block) {
  if (!page->example) give_up("%s: no beam block comes before this", block->place);
  return page->example;
}

static void add_block(Cases *cases, Page *page, const Block *block) {
  const char *file = after_prefix(block->rest, "file=");
  if (same(block->language, "output")) {
    Program *example = example_before(page, block);
    vec_push(&example->outputs, ((File){file ? file : "-", block->body}));
  } else if (same(block->language, "error")) {
    example_before(page, block)->diagnostics = block->body;
  } else if (file) {
    vec_push(&page->files, ((File){file, block->body}));
  } else if (same(block->language, "beam")) {
    add_example(cases, page, block);
  }
}

void load_examples(Cases *cases, const char *path) {
  Page page = {.path = path, .lines = lines_of(read_file(path))};
  for (Block block; next_block(&page, &block);) add_block(cases, &page, &block);
}
