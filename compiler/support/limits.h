// The limits on a program. Passing one is an error that names it.
#pragma once

enum {
  MAX_SOURCE_BYTES = 16 << 20,
  MAX_NESTING = 1000,
  MAX_EXPANSION_DEPTH = 100,
  MAX_STEPS = 100000,
  MAX_PARTITIONS = 4096,
  MAX_FIELDS = 4096,
  MAX_TYPE_SCALARS = 65536,
};
