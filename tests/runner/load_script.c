// A shell script that passes by exiting 0.
#include "case.h"
#include "system.h"

static void check_script(const void *command) {
  Outcome outcome = shell("%s 2>&1", (const char *)command);
  if (outcome.status != 0) give_up("%sexited %d", outcome.out.data, outcome.status);
}

void load_script(Cases *cases, const char *path) {
  const char *command = format("bash -Eeu -o pipefail -c '. \"$0\"; . \"$1\"' %s %s",
                               quoted(absolute_path("tests/runner/helpers.sh")), quoted(absolute_path(path)));
  vec_push(cases, ((Case){path, check_script, command}));
}
