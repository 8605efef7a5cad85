// Int arithmetic, and ints and bools as text. Expected values are Python's.
#include "value/number_text.h"

#include "scalar.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static int64_t n;

TEST(overflow_fails) {
  assert_int_equal(INT(beam_int_add, cx, INT64_MAX, INT64_MIN), -1);
  assert_fails(beam_int_add(cx, INT64_MAX, 1, &n), "int overflow: 9223372036854775807 + 1");
  assert_false(beam_int_subtract(cx, 0, INT64_MIN, &n));
  assert_false(beam_int_multiply(cx, INT64_C(1) << 32, INT64_C(1) << 31, &n));
  assert_false(beam_int_negate(cx, INT64_MIN, &n));
  assert_false(beam_int_abs(cx, INT64_MIN, &n));
  assert_false(beam_int_floor_divide(cx, INT64_MIN, -1, &n));
  assert_int_equal(INT(beam_int_modulo, cx, INT64_MIN, -1), 0);
}

TEST(division_rounds_down) {
  for (int64_t a = -20; a <= 20; a++) {
    for (int64_t b = -9; b <= 9; b += b == -1 ? 2 : 1) {
      int64_t quotient = (int64_t)floor((double)a / (double)b);
      assert_int_equal(INT(beam_int_floor_divide, cx, a, b), quotient);
      assert_int_equal(INT(beam_int_modulo, cx, a, b), a - quotient * b);
    }
    assert_int_equal(INT(beam_int_floor_divide, cx, a, 4) * 4 + INT(beam_int_modulo, cx, a, 4), a);
  }
  assert_fails(beam_int_floor_divide(cx, 7, 0, &n), "division by zero: 7 // 0");
  assert_fails(beam_int_modulo(cx, 7, 0, &n), "division by zero: 7 % 0");
}

TEST(true_division_rounds_once) {
  assert_same_float(FLOAT(beam_int_divide, cx, 9007199254740993, 3), 3002399751580331.0);
  assert_same_float(FLOAT(beam_int_divide, cx, INT64_MIN, -1), 0x1p63);
  assert_same_float(FLOAT(beam_int_divide, cx, 0, INT64_MIN), -0.0);
  assert_fails(beam_int_divide(cx, 1, 0, &(double){0}), "division by zero: 1 / 0");
}

TEST(ints_compare_exactly_with_floats) {
  assert_int_equal(beam_compare_int_float(9007199254740993, 0x1p53), 1);
  assert_int_equal(beam_compare_int_float(INT64_MAX, 0x1p63), -1);
  assert_int_equal(beam_compare_int_float(INT64_MIN, -0x1p63), 0);
  assert_int_equal(beam_compare_int_float(2, 2.5), -1);
  assert_int_equal(beam_compare_int_float(2, NAN), 2);
}

TEST(ints_of_every_length_print_and_scan) {
  for (int i = 0; i < 10000; i++) {
    int64_t value = i < 38 ? (int64_t)beam_powers_of_ten[i / 2] - i % 2 : (int64_t)random_bits() >> i % 64;
    char expected[32];
    int digits = snprintf(expected, sizeof expected, "%" PRId64, value) - (value < 0);
    assert_string_equal(PUT(beam_put_int, value), expected);
    assert_int_equal(digits <= 18 ? INT(beam_scan_int, text(expected)) : INT(beam_try_int, text(expected)),
                     value);
  }
  assert_string_equal(PUT(beam_put_int, INT64_MIN), "-9223372036854775808");
  EACH(bad, "", "-", "+1", "1 ", "1.0", "1:", "/1", "é", "123456789x", "1234567890123456789") {
    assert_false(beam_scan_int(text(bad), &n));
  }
}

TEST(whole_numbers_are_exact) {
  EACH(twelve, "012", "+12", "12.0", "1.2e1", "1200E-2", "0.00000000000000000000012e23") {
    assert_int_equal(INT(beam_parse_whole_number, text(twelve)), 12);
  }
  assert_int_equal(INT(beam_parse_whole_number, text("9007199254740993.0")), 9007199254740993);
  assert_int_equal(INT(beam_parse_whole_number, text("-9223372036854775808")), INT64_MIN);
  assert_int_equal(INT(beam_parse_whole_number, text("0e99999999999999999999")), 0);
  EACH(bad, "", ".", "e1", "1e", "12.5", "1e-1", "0x10", "9223372036854775808", "1e19",
       "1e99999999999999999999") {
    assert_false(beam_parse_whole_number(text(bad), &n));
  }
}

TEST(int_reads_what_python_does) {
  assert_int_equal(INT(beam_try_int, text("\u00a0+1_000\n")), 1000);
  EACH(bad, "", "_1", "1_", "1__0", "+-1", "1.0", "- 1", "-9223372036854775809") {
    assert_false(beam_try_int(text(bad), &n));
  }
  assert_fails(beam_string_to_int(cx, text("x1"), &n), "cannot convert \"x1\" to an int");
}

TEST(bools) {
  EACH(yes, "true", "TRUE", "Yes", "1") { assert_true(RESULT(bool, beam_try_bool, text(yes))); }
  EACH(no, "False", "nO", "0") { assert_false(RESULT(bool, beam_try_bool, text(no))); }
  EACH(bad, "", "t", "truer", "2", "\x11") {
    assert_false(beam_string_to_bool(cx, text(bad), &(bool){false}));
  }
  assert_string_equal(PUT(beam_put_bool, true), "true");
  assert_string_equal(PUT(beam_put_bool, false), "false");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(overflow_fails),
      cmocka_unit_test(division_rounds_down),
      cmocka_unit_test(true_division_rounds_once),
      cmocka_unit_test(ints_compare_exactly_with_floats),
      cmocka_unit_test(ints_of_every_length_print_and_scan),
      cmocka_unit_test(whole_numbers_are_exact),
      cmocka_unit_test(int_reads_what_python_does),
      cmocka_unit_test(bools),
  };
  return cmocka_run_group_tests_name("number", tests, NULL, NULL);
}
