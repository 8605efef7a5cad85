// The AVX2 kernel, and vector UTF-8 validation.
#include "io/scan.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,bmi,pclmul,popcnt")))

typedef struct {
  __m256i low, high;
} Block;

KERNEL static inline __m256i load(const char *text) { return _mm256_loadu_si256((const __m256i *)text); }
KERNEL static inline Block load_block(const char *text) { return (Block){load(text), load(text + 32)}; }

KERNEL static inline uint64_t high_bits(Block block) {
  return (uint32_t)_mm256_movemask_epi8(block.low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(block.high)
                                                         << 32;
}

KERNEL static inline Block either(Block a, Block b) { return (Block){a.low | b.low, a.high | b.high}; }

KERNEL static inline Block equal(Block block, char c) {
  __m256i wanted = _mm256_set1_epi8(c);
  return (Block){_mm256_cmpeq_epi8(block.low, wanted), _mm256_cmpeq_epi8(block.high, wanted)};
}

KERNEL static inline uint64_t prefix_parity(uint64_t mask) {
  return (uint64_t)_mm_cvtsi128_si64(
      _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)mask), _mm_set1_epi8(-1), 0));
}

#include "io/scan_positions.h"

#include "io/scan_kernel.h"

// Keiser and Lemire's method. Each way in which two bytes can be wrong has a bit; three tables say which ways
// each of their first three nibbles allows, and a pair is wrong if all three agree.
enum {
  SHORT = 1,       // a lead with no continuation
  LONG = 2,        // a continuation after ASCII
  OVERLONG_3 = 4,  // E0 80-9F
  LARGE = 8,       // F4 90-BF, and F5-FF 90-BF
  SURROGATE = 16,  // ED A0-BF
  OVERLONG_2 = 32, // C0, C1
  FOUR_8 = 64,     // F0 80-8F, and F5-FF 80-8F
  TWO_TAILS = 128, // right only in a sequence of three or four
  ANY = SHORT | LONG | TWO_TAILS,
  TAIL = LONG | OVERLONG_2 | TWO_TAILS,
  PAST = ANY | LARGE | FOUR_8,
};

static const uint8_t first_high[16] = {LONG,
                                       LONG,
                                       LONG,
                                       LONG,
                                       LONG,
                                       LONG,
                                       LONG,
                                       LONG,
                                       TWO_TAILS,
                                       TWO_TAILS,
                                       TWO_TAILS,
                                       TWO_TAILS,
                                       SHORT | OVERLONG_2,
                                       SHORT,
                                       SHORT | OVERLONG_3 | SURROGATE,
                                       SHORT | LARGE | FOUR_8};
static const uint8_t first_low[16] = {ANY | OVERLONG_2 | OVERLONG_3 | FOUR_8,
                                      ANY | OVERLONG_2,
                                      ANY,
                                      ANY,
                                      ANY | LARGE,
                                      PAST,
                                      PAST,
                                      PAST,
                                      PAST,
                                      PAST,
                                      PAST,
                                      PAST,
                                      PAST,
                                      PAST | SURROGATE,
                                      PAST,
                                      PAST};
static const uint8_t second_high[16] = {SHORT,
                                        SHORT,
                                        SHORT,
                                        SHORT,
                                        SHORT,
                                        SHORT,
                                        SHORT,
                                        SHORT,
                                        TAIL | OVERLONG_3 | FOUR_8,
                                        TAIL | OVERLONG_3 | LARGE,
                                        TAIL | SURROGATE | LARGE,
                                        TAIL | SURROGATE | LARGE,
                                        SHORT,
                                        SHORT,
                                        SHORT,
                                        SHORT};

KERNEL static inline __m256i look_up(const uint8_t *table, __m256i bytes, int shift) {
  __m256i nibbles = _mm256_srli_epi16(bytes, shift) & _mm256_set1_epi8(0x0f);
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table)), nibbles);
}

// The errors in 32 bytes, given the three before them.
KERNEL static inline __m256i utf8_errors(const char *text) {
  __m256i before = load(text - 1);
  __m256i pairs =
      look_up(first_high, before, 4) & look_up(first_low, before, 0) & look_up(second_high, load(text), 4);
  __m256i is_late_tail = _mm256_subs_epu8(load(text - 2), _mm256_set1_epi8(0xe0 - 0x80)) |
                         _mm256_subs_epu8(load(text - 3), _mm256_set1_epi8(0xf0 - 0x80));
  return pairs ^ (is_late_tail & _mm256_set1_epi8((char)TWO_TAILS));
}

KERNEL bool beam_is_utf8_avx2(const char *text, size_t size) {
  if (size < 64) return beam_kernel_baseline.is_utf8(text, size);
  char head[35] = "", tail[35] = ""; // the two ends, padded with ASCII
  memcpy(head + 3, text, 32);
  memcpy(tail, text + size - 34, 34);
  __m256i errors = utf8_errors(head + 3) | utf8_errors(tail + 3);
  for (size_t at = 32; at + 32 <= size; at += 32) errors |= utf8_errors(text + at);
  return _mm256_testz_si256(errors, errors);
}

const BeamKernel beam_kernel_avx2 = {scan_lines, scan_cells, beam_is_utf8_avx2};
#endif
