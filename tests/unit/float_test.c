// Float arithmetic, and floats as text. Expected values are Python's.
#include "value/float_shim.h"
#include "value/number_text.h"

#include "scalar.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double x;

TEST(division_takes_the_divisors_sign) {
  assert_same_float(FLOAT(beam_float_floor_divide, cx, -7.5, 2), -4.0);
  assert_same_float(FLOAT(beam_float_floor_divide, cx, 1, 0.1), 9.0);
  assert_same_float(FLOAT(beam_float_modulo, cx, -7.5, 2), 0.5);
  assert_same_float(FLOAT(beam_float_modulo, cx, 4, -2), -0.0);
  assert_fails(beam_float_divide(cx, 1.5, 0, &x), "division by zero: 1.5 / 0.0");
  assert_fails(beam_float_modulo(cx, 1.5, 0, &x), "division by zero: 1.5 % 0.0");
}

TEST(domain_errors_fail_but_overflow_does_not) {
  assert_same_float(FLOAT(beam_pow, cx, 10, 400), INFINITY);
  assert_fails(beam_pow(cx, -8, 0.5, &x), "pow(-8.0, 0.5) is undefined");
  assert_false(beam_pow(cx, 0, -1, &x));
  assert_fails(beam_sqrt(cx, -1, &x), "sqrt(-1.0) is undefined");
  assert_fails(beam_log(cx, 0, &x), "log(0.0) is undefined");
}

TEST(rounding_to_an_int) {
  for (int quarters = -20; quarters <= 20; quarters++) {
    assert_int_equal(INT(beam_floor, cx, quarters / 4.0), (int64_t)floor(quarters / 4.0));
    assert_int_equal(INT(beam_ceil, cx, quarters / 4.0), (int64_t)ceil(quarters / 4.0));
    assert_int_equal(INT(beam_round, cx, quarters / 4.0), llrint(quarters / 4.0));
  }
  assert_int_equal(INT(beam_round, cx, 0x1p52 + 1), 4503599627370497);
  assert_int_equal(INT(beam_floor, cx, -0x1p63), INT64_MIN);
  assert_false(beam_ceil(cx, 0x1p63, &(int64_t){0}));
  assert_fails(beam_round(cx, NAN, &(int64_t){0}), "cannot convert nan to an int");
}

TEST(rounding_to_digits) {
  const struct {
    double x;
    int64_t digits;
    double rounded;
  } cases[] = {{2.675, 2, 2.67},        {0.125, 2, 0.12},      {0.375, 2, 0.38}, {-0.001, 1, -0.0},
               {1.26e-30, 31, 1.3e-30}, {250, -2, 200},        {250.5, -2, 300}, {9950, -2, 10000},
               {1e300, 2, 1e300},       {0.1, INT64_MAX, 0.1}, {5, INT64_MIN, 0}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_same_float(FLOAT(beam_round_digits, cx, cases[i].x, cases[i].digits), cases[i].rounded);
  assert_false(beam_round_digits(cx, DBL_MAX, -308, &x));
}

TEST(floats_print_as_repr) {
  EACH(repr, "0.0", "-0.0", "3.0", "123.45", "0.05", "0.001", "0.0001", "1e-05", "1.5e-07",
       "0.30000000000000004", "1234.5600000000002", "1125899906842624.2", "1125899906842624.8",
       "9000000000000000.0", "1e+16", "5e-324", "-1.7976931348623157e+308", "inf", "-inf", "nan") {
    assert_string_equal(PUT(beam_put_float, strtod(repr, NULL)), repr);
  }
  assert_string_equal(PUT(beam_put_float, -NAN), "nan");
}

static uint64_t significant_digits(const char *printed) {
  uint64_t digits = 0;
  for (; *printed && *printed != 'e'; printed++)
    if (*printed != '.') digits = digits * 10 + (uint64_t)(*printed - '0');
  while (digits % 10 == 0) digits /= 10;
  return digits;
}

TEST(the_fixed_point_path_agrees_with_dragonbox) {
  for (int i = 0; i < 100000; i++) {
    int zero_bits = i % 2 ? 0 : i % 53;
    double value =
        ldexp((double)((random_bits() >> 11 | UINT64_C(1) << 52) >> zero_bits << zero_bits), 2 - i % 71);
    const char *printed = PUT(beam_put_float, value);
    assert_same_float(strtod(printed, NULL), value);
    assert_int_equal(significant_digits(printed), beam_shortest_decimal(value).digits);
  }
}

TEST(plain_decimals_scan_exactly) {
  for (int i = 0; i < 20000; i++) {
    char decimal[64];
    snprintf(decimal, sizeof decimal, "%.*f", i % 19, ldexp((double)(int64_t)random_bits(), -(i % 67)));
    assert_same_float(FLOAT(beam_scan_decimal, text(decimal), '.'), strtod(decimal, NULL));
  }
  assert_same_float(FLOAT(beam_scan_decimal, text("-1,5"), ','), -1.5);
  assert_same_float(FLOAT(beam_scan_decimal, text("0,30000000000000004"), ','), 0.1 + 0.2);
  assert_same_float(FLOAT(beam_scan_decimal, text("1234.5678e3"), '.'), 1234567.8);
  EACH(bad, "", "-", ".", "1.", ".5", "-.5", "1.2.3", "1,5", "1e3", "+1", "123456789.", ".123456789",
       "12345.678e3", "1234.5678e", "1234.5678 ") {
    assert_false(beam_scan_decimal(text(bad), '.', &x));
  }
}

TEST(float_reads_what_python_does) {
  assert_same_float(FLOAT(beam_parse_float_strict, text("+.5e1")), 5.0);
  assert_same_float(FLOAT(beam_parse_float_strict, text("-Infinity")), -INFINITY);
  assert_same_float(FLOAT(beam_parse_float_strict, text("1e999")), INFINITY);
  EACH(bad, "", " 1", "1_0", "+-1", "nan(1)", "0x1p3") {
    assert_false(beam_parse_float_strict(text(bad), &x));
  }
  assert_same_float(FLOAT(beam_try_float, text(" 1_000.2_5 ")), 1000.25);
  assert_fails(beam_string_to_float(cx, text("1_.5"), &x), "cannot convert \"1_.5\" to a float");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(division_takes_the_divisors_sign),
      cmocka_unit_test(domain_errors_fail_but_overflow_does_not),
      cmocka_unit_test(rounding_to_an_int),
      cmocka_unit_test(rounding_to_digits),
      cmocka_unit_test(floats_print_as_repr),
      cmocka_unit_test(the_fixed_point_path_agrees_with_dragonbox),
      cmocka_unit_test(plain_decimals_scan_exactly),
      cmocka_unit_test(float_reads_what_python_does),
  };
  return cmocka_run_group_tests_name("float", tests, NULL, NULL);
}
