// Runs the C compiler, with the generated code on its standard input.
#include "driver/build.h"

#include "driver/process.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CLANG_NESTING_LIMIT = 200 };

static const char compiler_hint[] = "beamcc needs a C compiler: install gcc or clang, or name one in $CC";

const char *runtime_folder(void) {
  char path[PATH_MAX];
  if (!realpath("/proc/self/exe", path)) return "runtime";
  return format("%.*s/runtime", (int)(strrchr(path, '/') - path), path);
}

// $CC may hold options too, as it may for make.
static Strings compiler_command(void) {
  const char *given = getenv("CC");
  char *words = format("%s", given && given[strspn(given, " \t")] ? given : "cc"), *rest = NULL;
  Strings command = {0};
  for (char *word = strtok_r(words, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
    vec_push(&command, word);
  return command;
}

Strings compiler_arguments(const BuildOptions *options) {
  Strings command = compiler_command();
  add_words(&command, (const char *[]){"-std=gnu11", "-ffp-contract=off", "-pipe", "-iquote",
                                       format("%s/include", runtime_folder()), NULL});
  add_words(&command, options->is_debug ? (const char *[]){"-O0", "-g", NULL}
                                        : (const char *[]){"-O2", "-Wl,--strip-debug", NULL});
  if (options->is_native) vec_push(&command, "-march=native");
  if (options->is_for_cluster) vec_push(&command, "-Wl,--undefined=beam_join_cluster");
  add_words(&command, (const char *[]){"-x", "c", "-", "-x", "none", NULL});
  vec_each (extra, options->extras) vec_push(&command, extra);
  add_words(&command, (const char *[]){format("%s/libbeam.a", runtime_folder()), "-pthread", "-lm",
                                       "-Wl,--gc-sections", NULL});
  return command;
}

// clang alone limits how deeply blocks nest, and gcc refuses the option that lifts the limit.
static void allow_nesting(Strings *command, int nesting) {
  if (nesting < CLANG_NESTING_LIMIT) return;
  const char *option = format("-fbracket-depth=%d", nesting + CLANG_NESTING_LIMIT);
  Strings probe = compiler_command();
  add_words(&probe, (const char *[]){option, "-fsyntax-only", "-x", "c", "-", NULL});
  if (run_process(probe, (Streams){text_of("int probe;\n"), .hides_errors = true}, compiler_hint) == 0)
    vec_push(command, option);
}

bool build_program(Generated code, const BuildOptions *options, const char *output) {
  const char *archive = format("%s/libbeam.a", runtime_folder());
  if (access(archive, R_OK) != 0) return complain("cannot find its runtime,", archive, errno);
  Strings command = compiler_arguments(options);
  allow_nesting(&command, code.nesting);
  if (code.is_huge) vec_push(&command, "-O0");
  add_words(&command, (const char *[]){"-o", output, NULL});
  int status = run_process(command, (Streams){code.text, .prints_to_errors = true}, compiler_hint);
  if (status > 0) fprintf(stderr, "beamcc: error: the C compiler, %s, failed\n", command.items[0]);
  if (status > 0 && code.has_externs)
    fputs("  help: each `extern fn` needs its C file, object or -l library on the command line\n", stderr);
  return status == 0;
}
