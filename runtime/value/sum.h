// Exact sums, whose results do not depend on the order of their terms. Each is zero when zeroed.
#pragma once

#include "value/list.h"

typedef __int128 BeamIntSum __attribute__((aligned(8)));

bool beam_int_sum_result(BeamContext *cx, BeamIntSum sum, int64_t *result);

// Every bit that a double can have, in base 2^32, with room to put off carrying.
typedef struct {
  int64_t digits[68];
  int64_t uncarried;
  double not_finite; // the sum of the infinities and NaNs
} BeamWideSum;

// Two doubles hold nearly every sum exactly; `wide` takes what they cannot.
typedef struct {
  double high, low;
  BeamWideSum *wide;
} BeamSum;

// `home` is an arena that lasts as long as the sum.
void beam_sum_add_wide(BeamArena *home, BeamSum *sum, double term) BEAM_COLD;

// Knuth's error-free addition: returns a + b rounded, and leaves what the rounding lost in `error`.
BEAM_INLINE double beam_two_sum(double a, double b, double *error) {
  double sum = a + b, b_part = sum - a;
  *error = (a - (sum - b_part)) + (b - b_part);
  return sum;
}

BEAM_INLINE void beam_sum_add(BeamArena *home, BeamSum *sum, double term) {
  double error, lost;
  double high = beam_two_sum(sum->high, term, &error);
  double low = beam_two_sum(sum->low, error, &lost);
  if (BEAM_UNLIKELY(lost != 0)) { // or NaN, after an overflow
    beam_sum_add_wide(home, sum, term);
    return;
  }
  sum->high = high;
  sum->low = low;
}

void beam_sum_merge(BeamArena *home, BeamSum *sum, const BeamSum *other);
double beam_sum_result(const BeamSum *sum);

BEAM_INLINE double beam_sum_mean(const BeamSum *sum, int64_t count) {
  return beam_sum_result(sum) / (double)count;
}

// What a standard deviation needs.
typedef struct {
  int64_t count;
  BeamSum terms, squares;
  double largest; // in magnitude
} BeamMoments;

void beam_moments_add_float(BeamArena *home, BeamMoments *moments, double term);
void beam_moments_add_int(BeamArena *home, BeamMoments *moments, int64_t term);
void beam_moments_merge(BeamArena *home, BeamMoments *moments, const BeamMoments *other);
// For two terms or more. Fails if their squares are beyond a double.
bool beam_moments_stddev(BeamContext *cx, const BeamMoments *moments, double *result);

bool beam_list_sum_ints(BeamContext *cx, BeamList list, int64_t *result);
double beam_list_sum_floats(BeamContext *cx, BeamList list);
