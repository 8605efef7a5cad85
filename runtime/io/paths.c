// Finds the files that a reader is given.
#include "io/reader.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

static void add_path(BeamBuffer *paths, char *path) {
  beam_append_bytes(paths, &(BeamFilePart){path, 0, -1, 1}, sizeof(BeamFilePart));
}

// A folder that cannot be listed may hold matches, so it is an error rather than none.
static int stop_on_error(const char *path, int error) {
  (void)path;
  return error != ENOENT && error != ENOTDIR;
}

static void add_matches(const BeamStep *step, BeamBuffer *paths, const char *pattern) {
  glob_t matches;
  int status = glob(pattern, GLOB_MARK, stop_on_error, &matches);
  size_t size_before = paths->size;
  if (status && status != GLOB_NOMATCH)
    beam_step_die(step, "cannot list the files that match %s: %s", pattern, strerror(errno));
  for (size_t i = 0; i < matches.gl_pathc; i++)
    if (matches.gl_pathv[i][strlen(matches.gl_pathv[i]) - 1] != '/')
      add_path(paths, beam_sprintf("%s", matches.gl_pathv[i]));
  globfree(&matches);
  if (paths->size == size_before) beam_step_die(step, "no file matches %s", pattern);
}

static void add_pattern(const BeamStep *step, BeamBuffer *paths, char *pattern) {
  static bool has_read_standard_input;
  struct stat status;
  if (strcmp(pattern, "-") == 0) {
    if (has_read_standard_input)
      beam_step_die(step, "standard input can be read only once: name the collection and use it twice");
    has_read_standard_input = true;
  } else if (stat(pattern, &status) != 0) {
    if (!strpbrk(pattern, "*?[")) beam_step_die(step, "cannot read %s: %s", pattern, strerror(errno));
    add_matches(step, paths, pattern);
    free(pattern);
    return;
  } else if (S_ISDIR(status.st_mode)) {
    beam_step_die(step, "%s is a folder: name its files with a glob, such as '%s/*'", pattern, pattern);
  }
  add_path(paths, pattern);
}

BeamBuffer beam_expand_paths(const BeamStep *step, BeamList patterns) {
  BeamBuffer paths = {0};
  for (int64_t i = 0; i < patterns.count; i++) {
    BeamString pattern = BEAM_ITEMS(BeamString, patterns)[i];
    if (memchr(pattern.data, '\0', pattern.size)) beam_step_die(step, "a path cannot hold a NUL");
    add_pattern(step, &paths, beam_sprintf("%.*s", (int)pattern.size, pattern.data));
  }
  return paths;
}
