// Exact sums. Expected values are those of Python's math.fsum and statistics.stdev.
#include "value/sum.h"

#include "scalar.h"

#include <float.h>
#include <math.h>

#define LIST(Item, ...)                                                                                      \
  ((BeamList){(Item[]){__VA_ARGS__}, sizeof((Item[]){__VA_ARGS__}) / sizeof(Item), NULL})
#define SUM(...) beam_list_sum_floats(cx, LIST(double, __VA_ARGS__))

TEST(floats_round_once) {
  assert_same_float(SUM(0.1, 0.2, 0.3), 0.6);
  assert_same_float(SUM(1e100, 1, 1e-100, -1e100, -1), 1e-100);
  assert_same_float(SUM(1, 0x1p-53), 1);
  assert_same_float(SUM(1, 0x1p-53, 0x1p-200), 1 + 0x1p-52);
  assert_same_float(SUM(-1, -0x1p-53, -0x1p-200), -1 - 0x1p-52);
}

TEST(only_the_total_can_overflow) {
  assert_same_float(SUM(DBL_MAX, DBL_MAX, -DBL_MAX), DBL_MAX);
  assert_same_float(SUM(DBL_MAX, DBL_MAX), INFINITY);
  assert_true(isnan(SUM(INFINITY, 1, -INFINITY)));
  assert_int_equal(INT(beam_list_sum_ints, cx, LIST(int64_t, INT64_MAX, 1, -2)), INT64_MAX - 1);
  assert_false(beam_list_sum_ints(cx, LIST(int64_t, INT64_MAX, 1), &(int64_t){0}));
}

TEST(merging_gives_the_same_bits) {
  BeamSum whole = {0}, parts[3] = {0}, merged = {0};
  for (int i = 0; i < 3000; i++) {
    double term = ldexp((double)(int64_t)random_bits(), (int)(random_bits() % 200) - 100);
    beam_sum_add(&cx->arena, &whole, term);
    beam_sum_add(&cx->arena, &parts[i % 3], term);
  }
  for (int i = 0; i < 3; i++) beam_sum_merge(&cx->arena, &merged, &parts[i]);
  assert_same_float(beam_sum_result(&merged), beam_sum_result(&whole));
}

TEST(deviation_survives_a_large_mean) {
  BeamMoments moments = {0};
  for (int i = 1; i <= 3; i++) beam_moments_add_int(&cx->arena, &moments, 1000000000000000000 + i);
  assert_same_float(FLOAT(beam_moments_stddev, cx, &moments), 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(floats_round_once),
      cmocka_unit_test(only_the_total_can_overflow),
      cmocka_unit_test(merging_gives_the_same_bits),
      cmocka_unit_test(deviation_survives_a_large_mean),
  };
  return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
