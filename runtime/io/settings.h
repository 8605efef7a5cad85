// The rules for the arguments of readers and writers. The compiler applies them to constants, and the
// runtime to everything else. Each returns what is wrong, or NULL.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The message follows the argument's name.
const char *beam_setting_problem(const char *name, const char *text, size_t size);
const char *beam_output_path_problem(const char *path, size_t size, bool is_keyed);
