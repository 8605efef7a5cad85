// Starts a process and waits for it.
#include "driver/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

void add_words(Strings *command, const char *const *words) {
  for (; *words; words++) vec_push(command, *words);
}

bool complain(const char *what, const char *name, int error) {
  fprintf(stderr, "beamcc: error: %s %s: %s\n", what, name, strerror(error));
  return false;
}

// Returns an errno, or 0.
static int start(pid_t *child, Strings command, Streams streams) {
  int fd = streams.input.data ? memfd_create("input", MFD_CLOEXEC) : -1;
  if (streams.input.data &&
      pwrite(fd, streams.input.data, streams.input.size, 0) != (ssize_t)streams.input.size)
    return errno;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (fd >= 0) posix_spawn_file_actions_adddup2(&actions, fd, STDIN_FILENO);
  if (streams.hides_errors)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (streams.prints_to_errors) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  Strings words = {0};
  vec_each (word, command) vec_push(&words, words.count == 0 && streams.name ? streams.name : word);
  vec_push(&words, NULL);
  int error = posix_spawnp(child, command.items[0], &actions, NULL, (char *const *)words.items, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fd >= 0) close(fd);
  return error;
}

int run_process(Strings command, Streams streams, const char *hint) {
  pid_t child = 0;
  int status = 0, error = start(&child, command, streams);
  if (error) {
    complain("cannot run", command.items[0], error);
    if (error == ENOENT) fprintf(stderr, "  help: %s\n", hint);
    return -1;
  }
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
