// Decides where an output file goes, and opens it.
#include "io/output_file.h"

#include "value/dict.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 48, MOST_LINKS = 40 };

static struct {
  BeamBuffer all;
  BeamContext names;
  BeamDict by_target; // to a position in `all`, plus one
  BeamOutput *standard;
  rlim_t descriptors;
  char *last_folder, *last_real_folder;
} outputs;

BeamOutputs beam_outputs(void) {
  return (BeamOutputs){(BeamOutput **)outputs.all.data, outputs.all.size / sizeof(BeamOutput *)};
}

void beam_output_failed(const BeamOutput *output) {
  beam_step_die(output->step, "cannot write %s: %s", output->path, strerror(errno));
}

bool beam_output_is_standard(const BeamOutput *output) { return output == outputs.standard; }

char *beam_folder_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? beam_sprintf("%.*s", (int)(slash - path) + (slash == path), path) : beam_sprintf(".");
}

static bool make_folders(char *folder) {
  for (char *slash = folder; slash;) {
    slash = strchr(slash + 1, '/');
    if (slash) *slash = '\0';
    bool exists = access(folder, F_OK) == 0 || mkdir(folder, 0777) == 0 || errno == EEXIST;
    if (slash) *slash = '/';
    if (!exists) return false;
  }
  return true;
}

// Remembers the last answer, since `by=` asks about one folder over and over. NULL on failure.
static const char *real_folder(const char *path) {
  char *folder = beam_folder_of(path);
  if (!outputs.last_real_folder || strcmp(folder, outputs.last_folder) != 0) {
    free(outputs.last_real_folder);
    outputs.last_real_folder = make_folders(folder) ? realpath(folder, NULL) : NULL;
  }
  free(outputs.last_folder);
  outputs.last_folder = folder;
  return outputs.last_real_folder;
}

// The path that a write to `path` would land on, even through a link to nothing. NULL on failure.
static char *find_target(const char *path, int links) {
  const char *folder = real_folder(path), *slash = strrchr(path, '/');
  if (!folder) return NULL;
  char link[PATH_MAX], *target = beam_sprintf("%s/%s", folder, slash ? slash + 1 : path);
  ssize_t size = readlink(target, link, sizeof link);
  if (size <= 0 || links == MOST_LINKS) return target;
  char *next = beam_sprintf("%s%s%.*s", *link == '/' ? "" : folder, *link == '/' ? "" : "/", (int)size, link);
  free(target);
  target = find_target(next, links + 1);
  free(next);
  return target;
}

bool beam_output_exists(const char *path) {
  char *target = find_target(path, 0);
  if (!target) return false;
  BeamString name = beam_arena_string(&outputs.names.arena, target, strlen(target));
  free(target);
  return beam_dict_find(&beam_type_names, outputs.by_target, &name) != NULL;
}

static void claim_target(BeamOutput *output) {
  if (!(output->target = find_target(output->path, 0))) beam_output_failed(output);
  BeamString name = beam_arena_string(&outputs.names.arena, output->target, strlen(output->target));
  int64_t *number = beam_dict_insert(&outputs.names, &beam_type_names, &outputs.by_target, &name);
  if (*number)
    beam_step_die(output->step, "two writers write to the same file, %s; the other is %s", output->path,
                  beam_outputs().items[*number - 1]->step->name);
  *number = (int64_t)beam_outputs().count;
}

static bool take_descriptor(void) {
  struct rlimit limit;
  if (outputs.descriptors >= MOST_DESCRIPTORS || getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
      outputs.descriptors >= limit.rlim_cur / 8)
    return false;
  outputs.descriptors++;
  return true;
}

void beam_output_reopen(BeamOutput *output) {
  if ((output->fd = open(output->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) < 0)
    beam_output_failed(output);
}

// Without a spare descriptor, the file is opened for each write.
static void open_appended(BeamOutput *output) {
  free(output->target);
  output->target = NULL;
  output->is_appended = true;
  if (take_descriptor()) beam_output_reopen(output);
}

// Without a spare descriptor, O_TMPFILE or /proc to name it through, the file waits in the spool.
static void open_unnamed(BeamOutput *output) {
  if (!take_descriptor()) return;
  char *folder = beam_folder_of(output->target);
  if (access(folder, W_OK) != 0) beam_output_failed(output);
  if (access("/proc/self/fd", X_OK) == 0) output->fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  free(folder);
}

static void open_file(BeamOutput *output) {
  struct stat status;
  output->replaces = stat(output->path, &status) == 0;
  if (!output->replaces && errno != ENOENT) beam_output_failed(output);
  bool is_descriptor = strncmp(output->path, "/dev/fd/", 8) == 0 || strncmp(output->path, "/dev/std", 8) == 0;
  if (output->replaces && (is_descriptor || !S_ISREG(status.st_mode))) {
    if ((output->fd = open(output->path, O_WRONLY | O_APPEND | O_CLOEXEC)) < 0) beam_output_failed(output);
    return;
  }
  if (output->replaces && access(output->path, W_OK) != 0) beam_output_failed(output);
  if (output->replaces) output->mode = status.st_mode & 0777;
  claim_target(output);
  (beam_is_streaming ? open_appended : open_unnamed)(output);
}

BeamOutput *beam_output_open(const BeamStep *step, const char *path, BeamCompressor *compress) {
  bool is_standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
  if (is_standard && outputs.standard) return outputs.standard;
  BeamOutput *output = beam_malloc(sizeof *output);
  *output = (BeamOutput){.step = step,
                         .path = beam_sprintf("%s", is_standard ? "standard output" : path),
                         .compress = compress,
                         .fd = is_standard ? STDOUT_FILENO : -1};
  beam_append_bytes(&outputs.all, &output, sizeof(BeamOutput *));
  if (is_standard)
    outputs.standard = output;
  else
    open_file(output);
  return output;
}
