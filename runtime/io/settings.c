// Checks the arguments of readers and writers.
#include "io/settings.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

BeamCodec beam_codec_of(const char *path) {
  const char *extension = strrchr(path, '.');
  return !extension                           ? BEAM_PLAIN
         : strcasecmp(extension, ".gz") == 0  ? BEAM_GZIP
         : strcasecmp(extension, ".zst") == 0 ? BEAM_ZSTD
                                              : BEAM_PLAIN;
}

static bool is_encoding(const char *text, size_t size) {
  char name[64] = "";
  if (size == 0 || size >= sizeof name || memchr(text, '/', size)) return false; // "//IGNORE" would drop text
  iconv_t converter = iconv_open("UTF-8", memcpy(name, text, size));
  return (intptr_t)converter != -1 && iconv_close(converter) == 0;
}

const char *beam_setting_problem(const char *name, const char *text, size_t size) {
  if (strcmp(name, "delimiter") == 0 &&
      (size != 1 || isalnum((unsigned char)*text) || strchr("\"\r\n", *text)))
    return "must be one ASCII character that is not a letter, a digit, a quote or a line end";
  if (strcmp(name, "decimal") == 0 && (size != 1 || (*text != '.' && *text != ',')))
    return "must be \".\" or \",\"";
  if (strcmp(name, "encoding") == 0 && !is_encoding(text, size))
    return "must be one that `iconv -l` lists, such as \"WINDOWS-1252\"";
  return NULL;
}

const char *beam_output_path_problem(const char *path, size_t size, bool is_keyed) {
  if (size == 0 || memchr(path, '\0', size)) return "a path cannot be empty or hold a NUL";
  if (path[size - 1] == '/') return "this path names a folder: add the file's name";
  const char *star = memchr(path, '*', size);
  if (is_keyed && (!star || star != memrchr(path, '*', size)))
    return "with `by=`, the path needs one `*` to stand for the key";
  return NULL;
}
