// The wide accumulator behind exact float sums, and what is computed from sums.
#include "value/sum.h"

#include <math.h>

enum { DIGIT_COUNT = sizeof(((BeamWideSum *)0)->digits) / sizeof(int64_t), LOWEST_EXPONENT = -1074 };

bool beam_int_sum_result(BeamContext *cx, BeamIntSum sum, int64_t *result) {
  *result = (int64_t)sum;
  return sum == *result ||
         beam_fail(cx, "integer overflow: the sum, about %.3g, does not fit in 64 bits", (double)sum);
}

// Leaves every digit but the top one, which has the sign, in [0, 2^32).
static void carry(BeamWideSum *wide) {
  for (int i = 0; i + 1 < DIGIT_COUNT; i++) {
    wide->digits[i + 1] += wide->digits[i] >> 32;
    wide->digits[i] &= UINT32_MAX;
  }
  wide->uncarried = 0;
}

static void wide_add(BeamWideSum *wide, double term) {
  if (!isfinite(term)) {
    wide->not_finite += term;
    return;
  }
  uint64_t bits = beam_load64(&term), exponent = bits >> 52 & 0x7ff,
           fraction = bits & (((uint64_t)1 << 52) - 1);
  uint64_t position = exponent ? exponent - 1 : 0;
  unsigned __int128 shifted = (unsigned __int128)(exponent ? fraction | (uint64_t)1 << 52 : fraction)
                              << position % 32;
  int64_t sign = 1 - 2 * (int64_t)(bits >> 63);
  for (uint64_t i = 0; i < 3; i++, shifted >>= 32)
    wide->digits[position / 32 + i] += sign * (uint32_t)shifted;
  if (++wide->uncarried >= 1 << 29) carry(wide);
}

static bool bit_at(const BeamWideSum *wide, int position) {
  return wide->digits[position / 32] >> position % 32 & 1;
}

// Rounds to the nearest double, ties to even.
static double wide_round(BeamWideSum wide) {
  if (wide.not_finite != 0) return wide.not_finite;
  carry(&wide);
  bool is_negative = wide.digits[DIGIT_COUNT - 1] < 0;
  for (int i = 0; is_negative && i < DIGIT_COUNT; i++) wide.digits[i] = -wide.digits[i];
  carry(&wide);
  int top_digit = DIGIT_COUNT - 1;
  while (top_digit >= 0 && !wide.digits[top_digit]) top_digit--;
  if (top_digit < 0) return 0;
  int top = 32 * top_digit + 63 - __builtin_clzll((uint64_t)wide.digits[top_digit]),
      last = BEAM_MAX(top - 52, 0);
  uint64_t mantissa = 0;
  for (int i = top; i >= last; i--) mantissa = 2 * mantissa + bit_at(&wide, i);
  if (last > 0 && bit_at(&wide, last - 1)) {
    bool rounds_up = mantissa & 1;
    for (int i = last - 2; i >= 0 && !rounds_up; i--) rounds_up = bit_at(&wide, i);
    mantissa += rounds_up;
  }
  return ldexp(is_negative ? -(double)mantissa : (double)mantissa, last + LOWEST_EXPONENT);
}

static BeamWideSum *wide_part(BeamArena *home, BeamSum *sum) {
  if (!sum->wide) sum->wide = memset(beam_arena_allocate(home, sizeof *sum->wide), 0, sizeof *sum->wide);
  return sum->wide;
}

// Empties the doubles too, so that the terms that follow take the quick path again.
void beam_sum_add_wide(BeamArena *home, BeamSum *sum, double term) {
  BeamWideSum *wide = wide_part(home, sum);
  wide_add(wide, term);
  wide_add(wide, sum->high);
  wide_add(wide, sum->low);
  sum->high = sum->low = 0;
}

void beam_sum_merge(BeamArena *home, BeamSum *sum, const BeamSum *other) {
  beam_sum_add(home, sum, other->high);
  beam_sum_add(home, sum, other->low);
  if (!other->wide) return;
  BeamWideSum *wide = wide_part(home, sum);
  for (int i = 0; i < DIGIT_COUNT; i++) wide->digits[i] += other->wide->digits[i];
  wide->not_finite += other->wide->not_finite;
  carry(wide);
}

static BeamWideSum widened(const BeamSum *sum) {
  BeamWideSum wide = sum->wide ? *sum->wide : (BeamWideSum){0};
  wide_add(&wide, sum->high);
  wide_add(&wide, sum->low);
  return wide;
}

double beam_sum_result(const BeamSum *sum) {
  return sum->wide ? wide_round(widened(sum)) : sum->high + sum->low;
}

BEAM_INLINE void add_product(BeamArena *home, BeamSum *sum, double a, double b) {
  double product = a * b;
  beam_sum_add(home, sum, product);
  if (isfinite(product)) beam_sum_add(home, sum, fma(a, b, -product));
}

void beam_moments_add_float(BeamArena *home, BeamMoments *moments, double term) {
  moments->count++;
  moments->largest = fmax(moments->largest, fabs(term));
  beam_sum_add(home, &moments->terms, term);
  add_product(home, &moments->squares, term, term);
}

// An int that a double cannot hold is the sum of two that can.
void beam_moments_add_int(BeamArena *home, BeamMoments *moments, int64_t term) {
  int64_t low = term / ((int64_t)1 << 53) ? term % 2048 : 0;
  beam_moments_add_float(home, moments, (double)(term - low));
  if (!low) return;
  beam_sum_add(home, &moments->terms, (double)low);
  add_product(home, &moments->squares, 2 * (double)low, (double)(term - low));
  add_product(home, &moments->squares, (double)low, (double)low);
}

void beam_moments_merge(BeamArena *home, BeamMoments *moments, const BeamMoments *other) {
  moments->count += other->count;
  moments->largest = fmax(moments->largest, other->largest);
  beam_sum_merge(home, &moments->terms, &other->terms);
  beam_sum_merge(home, &moments->squares, &other->squares);
}

enum { PART_COUNT = 4 };

// The sum as doubles of falling size. They depend only on its exact value.
static void split_sum(const BeamSum *sum, double parts[PART_COUNT]) {
  if (!sum->wide) {
    parts[0] = beam_two_sum(sum->high, sum->low, &parts[1]);
    return;
  }
  BeamWideSum wide = widened(sum);
  for (int i = 0; i < PART_COUNT; i++) wide_add(&wide, -(parts[i] = wide_round(wide)));
}

// n * sum(x^2) - sum(x)^2 cancels badly, so it too is summed exactly.
bool beam_moments_stddev(BeamContext *cx, const BeamMoments *moments, double *result) {
  double largest = moments->largest;
  if (isfinite(largest) && largest != 0 && (largest < 1e-130 || largest > 1e130))
    return beam_fail(cx, "Stddev needs the largest value to be between 1e-130 and 1e130 in size, not %g",
                     largest);
  double count = (double)moments->count, terms[PART_COUNT] = {0}, squares[PART_COUNT] = {0};
  split_sum(&moments->terms, terms);
  split_sum(&moments->squares, squares);
  BeamSum spread = {0};
  for (int i = 0; i < PART_COUNT; i++) {
    add_product(&cx->arena, &spread, count, squares[i]);
    for (int j = 0; j < PART_COUNT && terms[i] != 0; j++)
      add_product(&cx->arena, &spread, -terms[i], terms[j]);
  }
  double variance = beam_sum_result(&spread) / (count * (count - 1));
  *result = variance < 0 ? 0 : sqrt(variance);
  return true;
}

bool beam_list_sum_ints(BeamContext *cx, BeamList list, int64_t *result) {
  BeamIntSum sum = 0;
  for (int64_t i = 0; i < list.count; i++) sum += BEAM_ITEMS(int64_t, list)[i];
  return beam_int_sum_result(cx, sum, result);
}

double beam_list_sum_floats(BeamContext *cx, BeamList list) {
  BeamSum sum = {0};
  for (int64_t i = 0; i < list.count; i++) beam_sum_add(&cx->arena, &sum, BEAM_ITEMS(double, list)[i]);
  return beam_sum_result(&sum);
}
