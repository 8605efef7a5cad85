// What this process may use, counting its container's limits.
#pragma once

#include <stddef.h>

int beam_available_cpus(void);
size_t beam_available_memory(void);

// "512M", "6GiB" and the like, in powers of 1,024. 0 if it is no such thing.
size_t beam_parse_size(const char *text);
