// Runs of digits that do not fit in a word, and exact decimal scaling.
#include "value/digits.h"

#include "value/number.h"

#define POWERS_OF_TEN                                                                                        \
  {                                                                                                          \
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,  \
        1e19                                                                                                 \
  }

const uint64_t beam_powers_of_ten[] = POWERS_OF_TEN;
const double beam_float_powers_of_ten[] = POWERS_OF_TEN;

char *beam_put_long_unsigned(char *out, uint64_t n) {
  return beam_put_padded(beam_put_unsigned(out, n / 100000000), (uint32_t)(n % 100000000), 8);
}

// Always three words, since the size of a float's fraction varies at random.
int64_t beam_long_digits_value(const char *text, size_t size) {
  if (size < 9 || size > 18) return -1;
  size_t head = size - BEAM_MIN(size, 16);
  uint64_t high = beam_load_digits(text, head + !head) & -(uint64_t)(head != 0),
           middle = beam_load_digits(text + head, size - head - 8),
           low = beam_load_digits(text + size - 8, 8);
  if (beam_non_digits(high) | beam_non_digits(middle) | beam_non_digits(low)) return -1;
  uint64_t leading = (beam_digit_pairs(high) >> 48 & 0xff) * 100000000 + beam_digits_value(middle);
  return (int64_t)(leading * 100000000 + beam_digits_value(low));
}

bool beam_scale_by_ten(double x, int64_t places, uint64_t *result) {
  int fraction_bits = beam_fraction_bits(x);
  if (places < 0 || places >= BEAM_POWERS_OF_TEN || fraction_bits < 1) return false;
  fraction_bits = BEAM_MIN(fraction_bits, 127); // anything smaller rounds to zero just the same
  __uint128_t scaled = (__uint128_t)beam_significand(x) * beam_powers_of_ten[places];
  __uint128_t under_half = ((__uint128_t)1 << (fraction_bits - 1)) - 1;
  __uint128_t rounded = (scaled + under_half + (scaled >> fraction_bits & 1)) >> fraction_bits;
  *result = (uint64_t)rounded;
  return rounded >> 64 == 0;
}
