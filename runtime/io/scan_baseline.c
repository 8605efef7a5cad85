// The kernel for any CPU.
#include "value/simd.h"
#include "value/utf8.h"

#define KERNEL

typedef struct {
  BeamBytes parts[4];
} Block;

static inline Block load_block(const char *text) {
  Block block;
  memcpy(&block, text, sizeof block);
  return block;
}

static inline uint64_t high_bits(Block block) {
  uint64_t mask = 0;
  for (int i = 0; i < 4; i++) mask |= (uint64_t)beam_byte_mask(block.parts[i]) << 16 * i;
  return mask;
}

static inline Block either(Block a, Block b) {
  for (int i = 0; i < 4; i++) a.parts[i] |= b.parts[i];
  return a;
}

static inline Block equal(Block block, char c) {
  for (int i = 0; i < 4; i++) block.parts[i] = (BeamBytes)(block.parts[i] == (uint8_t)c);
  return block;
}

static inline uint64_t prefix_parity(uint64_t mask) {
  for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
}

#include "io/scan_positions.h"

#include "io/scan_kernel.h"

static bool is_utf8(const char *text, size_t size) { return beam_utf8_valid_prefix(text, size) == size; }

const BeamKernel beam_kernel_baseline = {scan_lines, scan_cells, is_utf8};
