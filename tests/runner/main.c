// `runner BEAMCC FILE...`, from the project's root, runs the cases in those files as cmocka tests.
#include "pool.h"
#include "system.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static const struct {
  const char *extension;
  void (*load)(Cases *cases, const char *path);
} LOADERS[] = {
    {".beam", load_program}, {".sh", load_script}, {".errors", load_errors}, {".md", load_examples}};

typedef struct {
  Pool *pool;
  int index;
} Ticket;

static void load(Cases *cases, const char *path) {
  const char *extension = strrchr(path, '.');
  for (int i = 0; extension && i < COUNT_OF(LOADERS); i++) {
    if (!same(extension, LOADERS[i].extension)) continue;
    LOADERS[i].load(cases, path);
    return;
  }
  give_up("%s is no kind of test", path);
}

static void prepare_environment(const char *beamcc) {
  setenv("BEAMCC", absolute_path(beamcc), true);
  setenv("CC", format("%s -Wall -Wextra -Werror", getenv("CC") ? getenv("CC") : "cc"), true);
}

static void report(void **state) {
  const Ticket *ticket = *state;
  const char *verdict = pool_verdict(ticket->pool, ticket->index);
  if (!verdict) return;
  fprintf(stderr, "%s\n", verdict); // cmocka would cut a long message short
  fail();
}

int main(int argc, char **argv) {
  if (argc < 3) give_up("usage: runner BEAMCC FILE...");
  prepare_environment(argv[1]);
  Cases cases = {0};
  for (int i = 2; i < argc; i++) load(&cases, argv[i]);

  Pool *pool = pool_new(cases);
  struct CMUnitTest *tests = allocate((size_t)cases.count * sizeof *tests);
  for (int i = 0; i < cases.count; i++)
    tests[i] = (struct CMUnitTest){
        .name = cases.items[i].name, .test_func = report, .initial_state = NEW(Ticket, pool, i)};
  return _cmocka_run_group_tests("cases", tests, (size_t)cases.count, NULL, NULL) != 0;
}
