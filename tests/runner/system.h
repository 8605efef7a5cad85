// Files and commands. Whatever goes wrong here ends the process through `give_up`.
#pragma once

#include "support/memory.h"

_Noreturn void give_up(const char *template, ...) PRINTF_LIKE(1, 2);

bool file_exists(const char *path);
Text read_file(const char *path);
void write_file(const char *path, Text contents); // makes its folders too
const char *absolute_path(const char *path);
const char *folder_of(const char *path);
const char *quoted(const char *word); // for the shell

typedef struct {
  int status;
  Text out, err;
} Outcome;

// Runs a shell command with no input.
Outcome shell(const char *template, ...) PRINTF_LIKE(1, 2);
