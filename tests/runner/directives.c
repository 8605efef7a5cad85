// Parses `#:` comments. An unknown one is an error, since a typo would silently drop a check.
#include "directives.h"

#include "system.h"
#include "text.h"

#include <stdlib.h>

static void parse_directive(Directives *directives, const char *line) {
  const char *arguments = after_prefix(line, "args "), *status = after_prefix(line, "exit ");
  const char *message = after_prefix(line, "stderr "), *error = after_prefix(line, "compile-error ");
  if (arguments)
    vec_push(&directives->arguments, arguments);
  else if (status)
    directives->exit_status = (int)strtol(status, NULL, 10);
  else if (message)
    vec_push(&directives->stderr_texts, message);
  else if (error)
    vec_push(&directives->compile_errors, error);
  else if (same(line, "unordered"))
    directives->unordered = true;
  else
    give_up("unknown directive: %s", line);
}

Directives directives_parse(Text source) {
  Directives directives = {0};
  Lines lines = lines_of(source);
  vec_each (line, lines) {
    const char *directive = after_prefix(without_line_end(line), "#: ");
    if (directive) parse_directive(&directives, directive);
  }
  return directives;
}
