// Runs the C compiler, with the generated code on its standard input.
#include "driver/build.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CLANG_NESTING_LIMIT = 200 };

static bool complain(const char *what, const char *name, int error) {
  fprintf(stderr, "beamcc: error: %s %s: %s\n", what, name, strerror(error));
  return false;
}

// The runtime lies beside the real executable, wherever that was installed or linked from.
static const char *runtime_folder(void) {
  char path[PATH_MAX];
  if (!realpath("/proc/self/exe", path)) return NULL;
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

// Returns the exit status, or -1 if it could not be started. A quiet command's output is thrown away.
static int run(Strings command, Text input, bool is_quiet) {
  int fd = memfd_create("program.c", MFD_CLOEXEC), status = 0;
  if (fd < 0 || pwrite(fd, input.data, input.size, 0) != (ssize_t)input.size)
    return complain("cannot pass the program to", command.items[0], errno) - 1;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fd, STDIN_FILENO);
  if (is_quiet) posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  vec_push(&command, NULL);
  pid_t child = 0;
  int error = posix_spawnp(&child, command.items[0], &actions, NULL, (char *const *)command.items, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(fd);
  if (error) return complain("cannot run the C compiler", command.items[0], error) - 1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static void add_words(Strings *command, const char *const *words) {
  for (; *words; words++) vec_push(command, *words);
}

// clang alone limits how deeply blocks nest, and gcc refuses the option that lifts the limit.
static void allow_nesting(Strings *command, int nesting) {
  if (nesting < CLANG_NESTING_LIMIT) return;
  const char *option = format("-fbracket-depth=%d", nesting + CLANG_NESTING_LIMIT);
  Strings probe = compiler_command();
  add_words(&probe, (const char *[]){option, "-fsyntax-only", "-x", "c", "-", NULL});
  if (run(probe, text_of("int probe;\n"), true) == 0) vec_push(command, option);
}

bool build_program(Generated code, const char *output, Strings extras) {
  const char *runtime = runtime_folder(), *archive = format("%s/libbeam.a", runtime ? runtime : "runtime");
  if (access(archive, R_OK) != 0) return complain("cannot find its runtime,", archive, errno);
  Strings command = compiler_command();
  allow_nesting(&command, code.nesting);
  add_words(&command, (const char *[]){"-std=gnu11", code.is_huge ? "-O0" : "-O2", "-ffp-contract=off",
                                       "-pipe", "-iquote", format("%s/include", runtime), "-o", output, "-x",
                                       "c", "-", "-x", "none", NULL});
  vec_each (extra, extras) vec_push(&command, extra);
  add_words(&command,
            (const char *[]){archive, "-pthread", "-lm", "-Wl,--gc-sections", "-Wl,--strip-debug", NULL});
  int status = run(command, code.text, false);
  if (status > 0) fprintf(stderr, "beamcc: error: the C compiler, %s, failed\n", command.items[0]);
  return status == 0;
}
