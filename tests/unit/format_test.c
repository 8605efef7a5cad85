// The format specs of f-strings. Expected values are Python's.
#include "value/format.h"

#include "scalar.h"

#include <math.h>
#include <stdio.h>

#define FORMATTED(append, of, value, spec)                                                                   \
  ({                                                                                                         \
    BeamFormat format = RESULT(BeamFormat, beam_parse_format, cx, text(spec), of);                           \
    append(beam_text_begin(cx), value, &format);                                                             \
    cstring(beam_text_end(cx));                                                                              \
  })

static const char *of_int(int64_t n, const char *spec) {
  return FORMATTED(beam_format_int, BEAM_FORMAT_INT, n, spec);
}
static const char *of_float(double x, const char *spec) {
  return FORMATTED(beam_format_float, BEAM_FORMAT_FLOAT, x, spec);
}
static const char *of_text(const char *s, const char *spec) {
  return FORMATTED(beam_format_string, BEAM_FORMAT_TEXT, text(s), spec);
}

TEST(ints) {
  assert_string_equal(of_int(42, "5"), "   42");
  assert_string_equal(of_int(42, "*=+6d"), "+***42");
  assert_string_equal(of_int(-1234567, "012d"), "-00001234567");
  assert_string_equal(of_int(1234, "08,"), "0,001,234");
  assert_string_equal(of_int(INT64_MIN, ","), "-9,223,372,036,854,775,808");
  assert_string_equal(of_int(-0xabcde, "_X"), "-A_BCDE");
  assert_string_equal(of_int(5, "b"), "101");
  assert_string_equal(of_int(8, " o"), " 10");
  assert_string_equal(of_int(3, ".1f"), "3.0");
}

TEST(floats) {
  assert_string_equal(of_float(2.5, "+08.2f"), "+0002.50");
  assert_string_equal(of_float(3086417.5, ",.2f"), "3,086,417.50");
  assert_string_equal(of_float(-0.001, ".1f"), "-0.0");
  assert_string_equal(of_float(0.25, ".1%"), "25.0%");
  assert_string_equal(of_float(2.5, "E"), "2.500000E+00");
  assert_string_equal(of_float(1e-5, "g"), "1e-05");
  assert_string_equal(of_float(1234.5, "<9,"), "1,234.5  ");
  assert_string_equal(of_float(12, ".3"), "12.0");
  assert_string_equal(of_float(120, ".3"), "1.2e+02");
  assert_string_equal(of_float(-INFINITY, "06,f"), "-00inf");
  assert_int_equal(strlen(of_float(1e308, ".10000f")), 10310);
}

TEST(fixed_places_agree_with_printf) {
  for (int i = 0; i < 10000; i++) {
    double x = ldexp((double)((int64_t)random_bits() >> i % 61), -(i % 97));
    char spec[16], expected[64];
    snprintf(spec, sizeof spec, ".%df", i % 23);
    snprintf(expected, sizeof expected, "%.*f", i % 23, x);
    assert_string_equal(of_float(x, spec), expected);
  }
}

TEST(strings) {
  assert_string_equal(of_text("né", "4"), "né  ");
  assert_string_equal(of_text("né", "€^5s"), "€né€€");
  assert_string_equal(of_text("naïve", ">4.3"), " naï");
}

TEST(bad_specs) {
  BeamFormat format;
  EACH(bad, "s", ".2d", ",x", "10001", "99999999999", ".f", "#x", "dd") {
    assert_false(beam_parse_format(cx, text(bad), BEAM_FORMAT_INT, &format));
  }
  EACH(bad, "d", "x", ".10001f") {
    assert_false(beam_parse_format(cx, text(bad), BEAM_FORMAT_FLOAT, &format));
  }
  EACH(bad, "d", "+", "=5", ",") {
    assert_false(beam_parse_format(cx, text(bad), BEAM_FORMAT_TEXT, &format));
  }
  assert_fails(beam_parse_format(cx, text(".2"), BEAM_FORMAT_INT, &format),
               "bad format \".2\" for an int: a precision needs a float type, as in .2f");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ints),
      cmocka_unit_test(floats),
      cmocka_unit_test(fixed_places_agree_with_printf),
      cmocka_unit_test(strings),
      cmocka_unit_test(bad_specs),
  };
  return cmocka_run_group_tests_name("format", tests, NULL, NULL);
}
