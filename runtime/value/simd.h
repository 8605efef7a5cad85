// Sixteen bytes at a time, on any CPU.
#pragma once

#include "value/base.h"

// Comparing one with a character gives 0xff in each byte that passes: `(BeamBytes)(bytes == ',')`.
typedef uint8_t BeamBytes __attribute__((vector_size(16)));

BEAM_INLINE BeamBytes beam_load_bytes(const void *from) {
  BeamBytes bytes;
  memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

// NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a buffer with room has data
BEAM_INLINE void beam_store_bytes(void *to, BeamBytes bytes) { memcpy(to, &bytes, sizeof bytes); }

// Bit i is the top bit of byte i.
BEAM_INLINE unsigned beam_byte_mask(BeamBytes bytes) {
#ifdef __SSE2__
  typedef char Chars __attribute__((vector_size(16)));
  return (unsigned)__builtin_ia32_pmovmskb128((Chars)bytes);
#else
  typedef uint64_t Words __attribute__((vector_size(16)));
  Words gathered = ((Words)bytes & 0x8080808080808080) * 0x0002040810204081 >> 56;
  return (unsigned)(gathered[0] | gathered[1] << 8);
#endif
}

// The bits of a byte mask that lie within the `size` bytes that are left.
BEAM_INLINE unsigned beam_first_bits(size_t size) { return (1u << BEAM_MIN(size, 16)) - 1; }

// 0xff in the bytes that lie within the `size` that are left.
BEAM_INLINE BeamBytes beam_first_bytes(size_t size) {
  const BeamBytes places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return (BeamBytes)(places < (uint8_t)BEAM_MIN(size, 16));
}

// A word with `byte` in each of its bytes.
#define BEAM_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

// For a sum below 256.
BEAM_INLINE size_t beam_sum_bytes(BeamBytes bytes) {
  typedef uint64_t Words __attribute__((vector_size(16)));
  return (((Words)bytes)[0] + ((Words)bytes)[1]) * BEAM_EACH_BYTE(1) >> 56;
}

// How many bytes passed a comparison. The baseline CPU has no instruction to count the bits of their mask.
BEAM_INLINE size_t beam_count_passed(BeamBytes passed) { return beam_sum_bytes(passed & 1); }
