// What this process may use, counting its container's limits.
#pragma once

#include <stddef.h>

int beam_available_cpus(void);
size_t beam_available_memory(void);
