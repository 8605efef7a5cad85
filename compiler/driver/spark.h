// `beamcc spark`.
#pragma once

#include "driver/command.h"

// Submits the built `program` with the driver, and returns the exit status.
int run_on_spark(const Command *command, const char *program);
