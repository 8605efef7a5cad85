// Decimal digits, a word at a time. A "digit word" has 0 to 9 in each byte, the leading digit lowest.
#pragma once

#include "value/simd.h"

#define BEAM_ZEROS BEAM_EACH_BYTE('0')

enum { BEAM_POWERS_OF_TEN = 20 };
extern const uint64_t beam_powers_of_ten[BEAM_POWERS_OF_TEN];
extern const double beam_float_powers_of_ten[BEAM_POWERS_OF_TEN];

BEAM_INLINE bool beam_is_digit(char c) { return (unsigned)(c - '0') < 10; }

// The digit word of 1 to 8 characters, with leading zeros.
BEAM_INLINE uint64_t beam_load_digits(const char *text, size_t size) {
  return (beam_load64(text) ^ BEAM_ZEROS) << (64 - 8 * size);
}

// The top bit of each byte that is not a digit. A byte that follows a non-ASCII one may be marked wrongly.
BEAM_INLINE uint64_t beam_non_digits(uint64_t word) {
  return ((word + BEAM_EACH_BYTE(0x80 - 10)) | word) & BEAM_EACH_BYTE(0x80);
}

// Each byte becomes the two-digit number that starts there.
BEAM_INLINE uint64_t beam_digit_pairs(uint64_t word) { return word * 10 + (word >> 8); }

BEAM_INLINE uint64_t beam_digits_value(uint64_t word) {
  uint64_t quads = (beam_digit_pairs(word) & 0x00ff00ff00ff00ff) * (1 + (100 << 16)) >> 16;
  return (quads & 0x0000ffff0000ffff) * (1 + (UINT64_C(10000) << 32)) >> 32;
}

// `n`, below 10^8, as two numbers below 10^4 in the halves of a word.
BEAM_INLINE uint64_t beam_split_quads(uint32_t n) {
  return ((uint64_t)n << 32) + n / 10000 * (1 - (UINT64_C(10000) << 32));
}

// Numbers below 100, each followed by an empty byte, become their digits. `lanes` has 0x0f at each number.
BEAM_INLINE uint64_t beam_split_pairs(uint64_t pairs, uint64_t lanes) {
  return (pairs << 8) + (pairs * 103 >> 10 & lanes) * (1 - (UINT64_C(10) << 8));
}

// The digit word of `n`, which is below 10^8.
BEAM_INLINE uint64_t beam_digits_of(uint32_t n) {
  uint64_t quads = beam_split_quads(n);
  uint64_t pairs = (quads << 16) + (quads * 10486 >> 20 & 0x0000007f0000007f) * (1 - (UINT64_C(100) << 16));
  return beam_split_pairs(pairs, 0x000f000f000f000f);
}

// Writes `n` as exactly `width` digits, from 1 to 8.
BEAM_INLINE char *beam_put_padded(char *out, uint32_t n, int width) {
  beam_store64(out, (beam_digits_of(n) | BEAM_ZEROS) >> (64 - 8 * width));
  return out + width;
}

char *beam_put_long_unsigned(char *out, uint64_t n);

BEAM_INLINE char *beam_put_unsigned(char *out, uint64_t n) {
  if (BEAM_UNLIKELY(n >= 100000000)) return beam_put_long_unsigned(out, n);
  uint64_t digits = beam_digits_of((uint32_t)n);
  unsigned zero_bits = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) & 56;
  beam_store64(out, (digits | BEAM_ZEROS) >> zero_bits);
  return out + 8 - zero_bits / 8;
}

BEAM_INLINE char *beam_put_minus(char *out, bool is_negative) {
  *out = '-';
  return out + is_negative;
}

// The value of 9 to 18 digits, or -1 for anything else.
int64_t beam_long_digits_value(const char *text, size_t size) __attribute__((pure));

BEAM_INLINE bool beam_scan_digits(const char *text, size_t size, int64_t *result) {
  if (BEAM_UNLIKELY(size - 1 >= 8)) return (*result = beam_long_digits_value(text, size)) >= 0;
  uint64_t word = beam_load_digits(text, size);
  *result = (int64_t)beam_digits_value(word);
  return !beam_non_digits(word);
}

// |x| * 10^places, rounded exactly, a half to even. False if `places` or the result is too large.
bool beam_scale_by_ten(double x, int64_t places, uint64_t *result);
