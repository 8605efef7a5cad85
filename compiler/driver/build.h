// Generated C to a program, through the system's C compiler.
#pragma once

#include "codegen/codegen.h"

typedef struct {
  Strings extras; // the user's own C files, objects and libraries
  bool is_debug, is_native;
  bool is_for_cluster;
} BuildOptions;

// The runtime lies beside the real executable, wherever that was installed or linked from.
const char *runtime_folder(void);
// The C compiler's command, but for the output.
Strings compiler_arguments(const BuildOptions *options);
// Reports any failure itself.
bool build_program(Generated code, const BuildOptions *options, const char *output);
