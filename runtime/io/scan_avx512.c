// The AVX-512 kernel.
#include "io/scan.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,pclmul,popcnt")))

typedef __m512i Block;

KERNEL static inline Block load_block(const char *text) { return _mm512_loadu_si512(text); }
KERNEL static inline uint64_t high_bits(Block block) { return _mm512_movepi8_mask(block); }
KERNEL static inline Block either(Block a, Block b) { return a | b; }

KERNEL static inline Block equal(Block block, char c) {
  return _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(block, _mm512_set1_epi8(c)));
}

KERNEL static inline uint64_t prefix_parity(uint64_t mask) {
  return (uint64_t)_mm_cvtsi128_si64(
      _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)mask), _mm_set1_epi8(-1), 0));
}

KERNEL static inline void put_positions(uint32_t *out, uint64_t mask, uint32_t base) {
  const __m512i places =
      _mm512_set_epi64(0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
                       0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
  __m512i packed = _mm512_mask_compress_epi8(places, mask, places); // the zeroing form is slow on Zen
  for (int left = __builtin_popcountll(mask);; left -= 16, out += 16) {
    _mm512_storeu_si512(out, _mm512_add_epi32(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)),
                                              _mm512_set1_epi32((int)base)));
    if (BEAM_LIKELY(left <= 16)) return;
    packed = _mm512_alignr_epi32(packed, packed, 4);
  }
}

#include "io/scan_kernel.h"

const BeamKernel beam_kernel_avx512 = {scan_lines, scan_cells, beam_is_utf8_avx2};
#endif
