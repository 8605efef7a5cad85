// Syntax tree to checked program. No later pass reports mistakes in the user's program.
#pragma once

#include "ir/graph.h"
#include "support/diagnostic.h"

// Parses and checks `source` and what it imports. NULL if there were errors.
Program *check_program(const Source *source, Diagnostics *diagnostics);
