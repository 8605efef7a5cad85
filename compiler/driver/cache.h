// Keeps the programs that `beamcc run` and `beamcc spark` build.
#pragma once

#include "driver/build.h"

// The path of the built program, which is built only if the cache lacks it. NULL after reporting a failure.
const char *cached_program(Generated code, const BuildOptions *options);
