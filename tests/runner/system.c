// Files and commands, for the test runner.
#include "system.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void give_up(const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  fprintf(stderr, "%s\n", format_list(template, arguments));
  va_end(arguments);
  _exit(1);
}

static Text read_and_close(FILE *file) {
  Builder contents = {0};
  char block[BUFSIZ];
  rewind(file);
  for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) builder_add(&contents, block, size);
  if (ferror(file) || fclose(file) != 0) give_up("cannot read: %s", strerror(errno));
  return (Text){builder_string(&contents), contents.size};
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

Text read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) give_up("cannot read %s: %s", path, strerror(errno));
  return read_and_close(file);
}

void write_file(const char *path, Text contents) {
  if (strchr(path, '/')) shell("mkdir -p %s", quoted(folder_of(path)));
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(contents.data, 1, contents.size, file) != contents.size || fclose(file) != 0)
    give_up("cannot write %s: %s", path, strerror(errno));
}

const char *absolute_path(const char *path) {
  const char *found = realpath(path, allocate(PATH_MAX));
  if (!found) give_up("%s: %s", path, strerror(errno));
  return found;
}

const char *folder_of(const char *path) { return dirname(format("%s", path)); }

const char *quoted(const char *word) {
  Builder text = {0};
  for (const char *c = word; *c; c++) builder_format(&text, *c == '\'' ? "'\\'%c" : "%c", *c);
  return format("'%s'", builder_string(&text));
}

static int run_into(const char *command, FILE *out, FILE *err) {
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(out), STDOUT_FILENO);
    dup2(fileno(err), STDERR_FILENO);
    if (freopen("/dev/null", "r", stdin)) execlp("sh", "sh", "-c", command, NULL);
    give_up("cannot start sh: %s", strerror(errno));
  }
  int status;
  if (child < 0 || waitpid(child, &status, 0) < 0) give_up("cannot run %s: %s", command, strerror(errno));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Outcome shell(const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  const char *command = format_list(template, arguments);
  va_end(arguments);
  FILE *out = tmpfile(), *err = tmpfile();
  if (!out || !err) give_up("cannot make a temporary file: %s", strerror(errno));
  int status = run_into(command, out, err);
  return (Outcome){status, read_and_close(out), read_and_close(err)};
}
