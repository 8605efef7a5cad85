// The checks that need the whole graph.
#include "check/checker.h"

static void check_consumed(Checker *c, const Step *step) {
  int unused = 0;
  for (int i = 0; i < step->outputs.count; i++) {
    const Collection *output = step->outputs.items[i];
    if (output->consumers.count || output->may_dangle) continue;
    if (output->is_failures) {
      diagnostic_help(
          error_at(c, step->span, "the failures of this step are never used, so they would be lost"),
          "write them out, or discard them on purpose: `let (ok, _) = ...`");
    } else if (!unused++) {
      const char *which = output->tag                    ? format("the `%s` output", output->tag)
                          : step->kind == STEP_PARTITION ? format("partition %d", i)
                                                         : "the result";
      diagnostic_help(diagnostic_warning(c->diagnostics, step->span, "%s of this step is never used", which),
                      "write it, `Log` it, or bind it to `_`");
    }
  }
}

static void check_needs(Checker *c, const Step *step) {
  Span source = step->needs.needs[NEEDS_SOURCE];
  if (source.source && (!step->inputs.count || step_input(step)->origin != ORIGIN_FILE))
    diagnostic_note(error_at(c, source, "the element here does not come from one line of a file"), step->span,
                    "this step follows a group, or a source that is not a reader");
}

static void check_writers_differ(Checker *c) {
  Map writers = {0};
  vec_each (step, c->program->steps) {
    const Expr *path = step->kind == STEP_WRITE ? setting_find(step->write.settings, "path") : NULL;
    if (!path || path->kind != EXPR_STRING || same(path->string.data, "-") ||
        strncmp(path->string.data, "/dev/", 5) == 0)
      continue;
    const Step *other = map_get(&writers, path->string.data);
    if (other)
      diagnostic_note(error_at(c, step->span, "two writers write to the same file, %s", path->string.data),
                      other->span, "the other is here");
    map_put(&writers, path->string.data, step);
  }
}

void check_graph(Checker *c) {
  vec_each (step, c->program->steps) {
    check_consumed(c, step);
    check_needs(c, step);
    check_timing(c, step);
  }
  check_writers_differ(c);
}
