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

int64_t beam_long_digits_value(const char *text, size_t size) {
  if (size - 1 >= 18) return -1;
  size_t head = (size - 1) % 8 + 1;
  uint64_t word = beam_load_digits(text, head);
  uint64_t others = beam_non_digits(word), value = beam_digits_value(word);
  for (size_t i = head; i < size; i += 8) {
    word = beam_load_digits(text + i, 8);
    others |= beam_non_digits(word);
    value = value * 100000000 + beam_digits_value(word);
  }
  return others ? -1 : (int64_t)value;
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
