// An .errors file: many small programs, each with the messages that `beamcc check` gives for it.
#include "case.h"
#include "system.h"
#include "text.h"

typedef struct {
  Builder source, messages;
} Snippet;

// The messages and their help as the file spells them, without the quoted source lines.
static const char *messages_of(Text printed) {
  Builder messages = {0};
  Lines lines = lines_of(printed);
  vec_each (line, lines) {
    const char *located = after_prefix(line.data, "p.beam:"), *trimmed = line.data + strspn(line.data, " ");
    if (located) builder_format(&messages, "-> %s", located);
    if (after_prefix(trimmed, "help: ")) builder_format(&messages, "-> %s", trimmed);
  }
  return builder_string(&messages);
}

static void check_snippet(const void *subject) {
  const Snippet *snippet = subject;
  write_file("p.beam", built_text(&snippet->source));
  Outcome outcome = shell("\"$BEAMCC\" check p.beam");
  const char *got = messages_of(outcome.err), *expected = builder_string(&snippet->messages);
  if (!same(got, expected)) give_up("got:\n%sexpected:\n%s", got, expected);
  int status = strstr(expected, ": error: ") ? 1 : 0;
  if (outcome.status != status)
    give_up("exited %d, expected %d\n%s", outcome.status, status, outcome.err.data);
}

static void add_line(Snippet *snippet, const char *line) {
  if (after_prefix(line, "-> "))
    builder_format(&snippet->messages, "%s\n", line);
  else if (*line || !snippet->messages.size)
    builder_format(&snippet->source, "%s\n", line);
}

void load_errors(Cases *cases, const char *path) {
  Lines lines = lines_of(read_file(path));
  Snippet *snippet = NULL;
  for (int i = 0; i < lines.count; i++) {
    const char *line = without_line_end(lines.items[i]), *title = after_prefix(line, "== ");
    if (title) {
      snippet = allocate(sizeof *snippet);
      vec_push(cases, ((Case){format("%s:%d: %s", path, i + 1, title), check_snippet, snippet}));
    } else if (snippet) {
      add_line(snippet, line);
    } else if (*line && *line != '#') {
      give_up("%s:%d: expected `== title`", path, i + 1);
    }
  }
}
