// Generated C to a program, through the system's C compiler.
#pragma once

#include "codegen/codegen.h"

// `extras` are the user's own C files, objects and libraries. Reports any failure itself.
bool build_program(Generated code, const char *output, Strings extras);
