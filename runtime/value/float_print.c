// The shortest text that reads back as the same float, laid out as Python's `repr`.
#include "value/float_shim.h"
#include "value/number_text.h"

#include <math.h>
#include <stdlib.h>

enum { VECTOR_DIGITS = 16, LOWEST_PLAIN_EXPONENT = -4, HIGHEST_PLAIN_EXPONENT = 15 };

#define VECTOR_SCALE UINT64_C(10000000000000000)

typedef uint16_t Shorts __attribute__((vector_size(16)));
typedef uint32_t Ints __attribute__((vector_size(16)));
typedef uint64_t Words __attribute__((vector_size(16)));

// Writes 16 digits and returns the end of the last that is not zero, or of the first.
BEAM_INLINE char *put_trimmed_digits(char *out, uint64_t n) {
  Shorts quads =
      (Shorts)(Words){beam_split_quads((uint32_t)(n / 100000000)), beam_split_quads(n % 100000000)};
  Shorts hundreds = quads / 100;
  Shorts pairs = hundreds | (Shorts)((Ints)(quads - hundreds * 100) << 16);
  Shorts tens = pairs / 10;
  BeamBytes digits = (BeamBytes)(tens | (pairs - tens * 10) << 8);
  beam_store_bytes(out, digits + '0');
  return out + 32 - __builtin_clz(beam_byte_mask((BeamBytes)(digits != 0)) | 1);
}

// A fraction of 2^64, from a float with `bits` bits after its point, cut after some decimal places.
typedef struct {
  uint64_t digits, rest;
  bool is_enough; // the digits, which are then rounded, read back as the same float
} Cut;

// Decimals of that many places must lie further apart than the floats, so that at most one fits.
BEAM_INLINE Cut cut_fraction(uint64_t fraction, int bits, uint64_t scale) {
  __uint128_t scaled = (__uint128_t)fraction * scale;
  uint64_t rest = (uint64_t)scaled, half_gap = scale << (63 - bits), rounds_up = rest + half_gap < rest;
  return (Cut){(uint64_t)(scaled >> 64) + rounds_up, rest, rest + half_gap < 2 * half_gap};
}

// The first `places` + 1 digits of the shortest decimal, where `places` is the most that can be cut. If those
// are not enough, the nearest with one more digit is. All the products are exact, and nothing branches on the
// data, which makes this much quicker than Dragonbox on mixed lengths.
BEAM_INLINE uint64_t shortest_fraction(uint64_t fraction, int bits, int places) {
  Cut cut = cut_fraction(fraction, bits, beam_powers_of_ten[places]);
  __uint128_t next = (__uint128_t)cut.rest * 10;
  uint64_t last = (uint64_t)((next + INT64_MAX + (next >> 64 & 1)) >> 64); // a half goes to even
  return cut.digits * 10 + (last & beam_mask_if(!cut.is_enough));
}

// Like `put_trimmed_digits`, for four.
BEAM_INLINE char *put_few_digits(char *out, uint32_t n) {
  uint64_t digits = beam_split_pairs(n / 100 | n % 100 << 16, 0x000f000f);
  beam_store64(out, digits | BEAM_ZEROS);
  return out + 4 - __builtin_clz((uint32_t)digits | 1) / 8;
}

// For a float with 1 to 63 bits after its binary point: from about 0.0005 to 4.5e15.
BEAM_INLINE char *put_fixed_point(char *out, uint64_t significand, int bits) {
  int places = bits * 1233 >> 12; // bits * log10(2)
  uint64_t fraction = significand << (64 - bits);
  out = beam_put_unsigned(out, significand >> bits);
  *out++ = '.';
  Cut few = cut_fraction(fraction, bits, 10000); // as in prices, and most that people write
  if (places >= 4 && few.is_enough) return put_few_digits(out, (uint32_t)few.digits);
  uint64_t digits = shortest_fraction(fraction, bits, places);
  int extra = places + 1 - VECTOR_DIGITS;
  if (BEAM_LIKELY(extra <= 0)) return put_trimmed_digits(out, digits * beam_powers_of_ten[-extra]);
  uint64_t tail = digits % VECTOR_SCALE;
  out = beam_put_padded(out, (uint32_t)(digits / VECTOR_SCALE), extra);
  if (tail) return put_trimmed_digits(out, tail);
  while (out[-1] == '0') out--;
  return out;
}

static char *put_zeros(char *out, int count) {
  beam_store_bytes(out, (BeamBytes){0} + '0');
  return out + count;
}

static char *put_scientific(char *out, BeamString digits, int exponent) {
  beam_put_string(out + 1, digits);
  out[0] = digits.data[0];
  out[1] = '.';
  out += digits.size + (digits.size > 1);
  *out++ = 'e';
  *out++ = exponent < 0 ? '-' : '+';
  return beam_put_padded(out, (uint32_t)abs(exponent), abs(exponent) < 100 ? 2 : 3);
}

// Writes up to 17 digits. Their number varies at random, so nothing branches on it.
static char *put_significand(char *out, uint64_t n) {
  int size = (64 - __builtin_clzll(n)) * 1233 >> 12;
  size += n >= beam_powers_of_ten[size];
  uint64_t padded = n * beam_powers_of_ten[VECTOR_DIGITS + 1 - size];
  *out = (char)('0' + padded / VECTOR_SCALE);
  put_trimmed_digits(out + 1, padded % VECTOR_SCALE);
  return out + size;
}

__attribute__((noinline)) static char *put_any_magnitude(char *out, double x) {
  if (x == 0) return beam_put_string(out, BEAM_STRING("0.0"));
  if (isinf(x)) return beam_put_string(out, BEAM_STRING("inf"));
  BeamDecimal decimal = beam_shortest_decimal(x);
  char text[BEAM_INT_TEXT + BEAM_SLACK];
  BeamString digits = beam_string_between(text, put_significand(text, decimal.digits));
  int exponent = decimal.exponent + (int)digits.size - 1;
  if (exponent < LOWEST_PLAIN_EXPONENT || exponent > HIGHEST_PLAIN_EXPONENT)
    return put_scientific(out, digits, exponent);
  if (exponent < 0)
    return beam_put_string(put_zeros(beam_put_string(out, BEAM_STRING("0.")), -exponent - 1), digits);
  // What is left is too large to have a fraction.
  return beam_put_string(put_zeros(beam_put_string(out, digits), decimal.exponent), BEAM_STRING(".0"));
}

char *beam_put_float(char *out, double x) {
  int bits = beam_fraction_bits(x);
  char *unsigned_part = beam_put_minus(out, beam_float_bits(x) >> 63);
  if (BEAM_LIKELY(bits >= 1 && bits <= 63)) return put_fixed_point(unsigned_part, beam_significand(x), bits);
  return isnan(x) ? beam_put_string(out, BEAM_STRING("nan")) : put_any_magnitude(unsigned_part, fabs(x));
}
