// The cache has one file for each program, named by a hash of all that went into it. A program is built under
// another name and then renamed, so any number of beamccs can share the cache with no lock.
#include "driver/cache.h"

#include "driver/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { SECONDS_KEPT = 30 * 24 * 60 * 60 };

static const char *cache_folder(void) {
  const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (cache && *cache == '/') return format("%s/beamcc/programs", cache);
  return home && *home ? format("%s/.cache/beamcc/programs", home) : NULL;
}

static bool make_folders(const char *folder) {
  for (const char *end = folder; *end;) {
    end += 1 + strcspn(end + 1, "/");
    const char *path = text_copy(folder, (size_t)(end - folder)).data;
    if (access(path, F_OK) != 0 && mkdir(path, 0700) != 0 && errno != EEXIST)
      return complain("cannot make the cache", path, errno);
  }
  return true;
}

static void add_version_of(Builder *key, const char *path) {
  struct stat status = {0};
  stat(path, &status);
  builder_format(key, "%s %lld %lld.%ld\n", path, (long long)status.st_size, (long long)status.st_mtim.tv_sec,
                 status.st_mtim.tv_nsec);
}

// The generated C stands for the source and all its imports.
static const char *cache_key(Generated code, const BuildOptions *options) {
  Builder key = {0};
  builder_add(&key, code.text.data, code.text.size);
  builder_format(&key, "%s\n", strings_join(compiler_arguments(options), "\n"));
  add_version_of(&key, "/proc/self/exe");
  add_version_of(&key, format("%s/libbeam.a", runtime_folder()));
  // The user's C files may differ from one folder to the next under the same names.
  char folder[PATH_MAX];
  if (options->extras.count && getcwd(folder, sizeof folder)) builder_format(&key, "%s\n", folder);
  struct utsname machine;
  uname(&machine);
  builder_format(&key, "%s %s", machine.machine, options->is_native ? machine.nodename : "");
  XXH128_hash_t hash = XXH3_128bits(key.data, key.size);
  return format("%016llx%016llx", (unsigned long long)hash.high64, (unsigned long long)hash.low64);
}

static void remove_unused(const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return;
  struct stat status;
  for (const struct dirent *entry; (entry = readdir(listing));)
    if (fstatat(dirfd(listing), entry->d_name, &status, 0) == 0 &&
        status.st_mtime < time(NULL) - SECONDS_KEPT)
      unlinkat(dirfd(listing), entry->d_name, 0);
  closedir(listing);
}

static bool build_into(Generated code, const BuildOptions *options, const char *path) {
  char *unfinished = format("%s.XXXXXX", path);
  int fd = mkstemp(unfinished);
  if (fd < 0) return complain("cannot write to the cache,", unfinished, errno);
  close(fd);
  bool is_built = build_program(code, options, unfinished) &&
                  (rename(unfinished, path) == 0 || complain("cannot write", path, errno));
  unlink(unfinished);
  return is_built;
}

const char *cached_program(Generated code, const BuildOptions *options) {
  const char *folder = cache_folder();
  if (!folder) {
    fputs("beamcc: error: there is nowhere to cache the program: set HOME or XDG_CACHE_HOME\n", stderr);
    return NULL;
  }
  if (!make_folders(folder)) return NULL;
  const char *path = format("%s/%s", folder, cache_key(code, options));
  // There is no telling what the user's own C files and libraries depend on, so with those it always builds.
  if (options->extras.count == 0 && access(path, X_OK) == 0) {
    utimensat(AT_FDCWD, path, NULL, 0);
    return path;
  }
  remove_unused(folder);
  return build_into(code, options, path) ? path : NULL;
}
