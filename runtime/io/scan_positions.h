// `put_positions` for the kernels that have no instruction to compress a vector.
#pragma once

#include "value/base.h"

KERNEL static inline void put_positions(uint32_t *out, uint64_t mask, uint32_t base) {
  do {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++, mask &= mask - 1)
      *out++ = base + (uint32_t)__builtin_ctzll(mask | (uint64_t)1 << 63);
  } while (mask);
}
