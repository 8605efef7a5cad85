// The rules for the arguments of readers and writers. The compiler applies them to constants, and the
// runtime to everything else.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { BEAM_PLAIN, BEAM_GZIP, BEAM_ZSTD } BeamCodec;

BeamCodec beam_codec_of(const char *path);

// These return what is wrong, or NULL. The first one's message follows the argument's name.
const char *beam_setting_problem(const char *name, const char *text, size_t size);
const char *beam_output_path_problem(const char *path, size_t size, bool is_keyed);
