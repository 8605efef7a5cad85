// The calendar, time arithmetic, and times as text. Expected values are Python's, or the C library's.
#include "value/time.h"

#include "scalar.h"

#include <math.h>
#include <time.h>

static int64_t t;

static int64_t iso(const char *written) { return INT(beam_try_timestamp, text(written)); }

#define assert_time(time, expected) assert_string_equal(PUT(beam_put_timestamp, time), expected)
#define assert_reads(written, format, expected)                                                              \
  assert_time(INT(beam_try_timestamp_as, text(written), text(format)), expected)
#define assert_rejects(written, format) assert_false(beam_try_timestamp_as(text(written), text(format), &t))

TEST(every_day_follows_the_one_before) {
  BeamDate date = {1, 1, 1};
  for (int64_t days = BEAM_FIRST_TIME / BEAM_DAY; days <= BEAM_LAST_TIME / BEAM_DAY; days++) {
    BeamDate found = beam_date_of_days(days);
    if (memcmp(&found, &date, sizeof date) != 0 || beam_days_of_date(date) != days)
      fail_msg("day %d", (int)days);
    date.day++;
    if (!beam_is_date(date)) date = (BeamDate){date.year + date.month / 12, date.month % 12 + 1, 1};
  }
  assert_int_equal(date.year, 10000);
}

TEST(iso_forms) {
  EACH(written, "2024-02-29T13:45:00Z", "2024-02-29 13:45:00", "2024-02-29T13:45", "2024-02-29T14:45+01",
       "2024-02-29T08:15:00-0530", "2024-03-01T00:45:00+11:00", "2024-02-29T13:45:00.0000009Z") {
    assert_int_equal(iso(written), 1709214300 * BEAM_SECOND);
  }
  assert_time(iso("0001-01-01"), "0001-01-01T00:00:00Z");
  assert_time(iso("1969-12-31 23:59:59.5"), "1969-12-31T23:59:59.500Z");
  assert_time(BEAM_LAST_TIME, "9999-12-31T23:59:59.999999Z");
  EACH(bad, "", "0000-12-31", "10000-01-01", "2023-02-29", "1900-02-29T00:00:00", "2024-13-01T00:00:00Z",
       "2024-01-00T00:00:00", "2024-01-01T24:00:00", "2024-01-01T00:00:60", "2024-01-01_00:00:00",
       "2024-01-01T00", "2024-01-01T00:00:00.", "2024-01-01T00:00:00+1", "2024-01-01T00:00:00Z ",
       "9999-12-31T23:30:00-01:00", "0001-01-01T00:30:00+01:00") {
    assert_false(beam_string_to_timestamp(cx, text(bad), &t));
  }
}

TEST(durations) {
  EACH(written, "0s", "90s", "0.5s", "-0.000001s", "-9223372036854.775808s") {
    assert_string_equal(PUT(beam_put_duration, INT(beam_try_duration, text(written))), written);
  }
  EACH(written, "0.25d", "6h", "+360m", "21600000ms") {
    assert_int_equal(INT(beam_try_duration, text(written)), 6 * BEAM_HOUR);
  }
  EACH(bad, "", "s", "5", "1.s", ".5s", "1 s", "1w", "0.0000001s", "999999999999d") {
    assert_false(beam_try_duration(text(bad), &t));
  }
}

#define DIRECTIVES "%Y %m %d %e %j %H %I %M %S %u %w %U %W %V %G %B %b %A %a %p %F %T %R %z %-d %%"

TEST(formats_agree_with_strftime_and_read_back) {
  for (int i = 0; i < 500; i++) {
    time_t seconds = (time_t)(random_bits() % 8000000000) - 4000000000;
    struct tm fields;
    char expected[256];
    strftime(expected, sizeof expected, DIRECTIVES, gmtime_r(&seconds, &fields));
    assert_text(RESULT(BeamString, beam_format_time, cx, seconds * BEAM_SECOND, text(DIRECTIVES)), expected);
    EACH(format, DIRECTIVES, "%c", "%Y %j %X", "%G-W%V-%u %T", "%Y %U %w %T", "%Y %W %a %T.%f %Z") {
      BeamString printed = RESULT(BeamString, beam_format_time, cx, seconds * BEAM_SECOND, text(format));
      assert_int_equal(INT(beam_try_timestamp_as, printed, text(format)), seconds * BEAM_SECOND);
    }
  }
}

TEST(formats_read_real_dates_only) {
  assert_reads("17/May/2015:10:05:03 -0700", "%d/%b/%Y:%H:%M:%S %z", "2015-05-17T17:05:03Z");
  assert_reads("3  APRIL 69 12:5 am", "%d %B %y %I:%M %p", "1969-04-03T00:05:00Z");
  assert_reads("1.25", "%S.%f", "1900-01-01T00:00:01.250Z");
  assert_rejects("31/02/2026", "%d/%m/%Y");
  assert_rejects("01/02/26", "%d/%m/%Y");
  assert_rejects("2026 and more", "%Y");
  assert_rejects("2023 366", "%Y %j");
  assert_rejects("Mon 2024-02-29", "%a %F");
  assert_rejects("01:00 PM", "%H:%M %p");
  assert_rejects("2024 EST", "%Y %Z");
}

TEST(bad_formats_are_named) {
  BeamString printed;
  assert_fails(beam_format_time(cx, 0, text("%Y%é"), &printed),
               "unknown directive \"%é\" in the time format \"%Y%é\"");
  assert_fails(beam_string_to_timestamp_as(cx, text("x"), text("%"), &t),
               "unknown directive \"%\" in the time format \"%\"");
  assert_true(beam_check_time_format(cx, text("%s")));
  assert_false(beam_check_parse_format(cx, text("%s")));
}

TEST(arithmetic_stays_within_the_years) {
  assert_int_equal(beam_to_unix(-1), -1);
  assert_time(INT(beam_truncate, cx, -1, BEAM_HOUR), "1969-12-31T23:00:00Z");
  assert_time(INT(beam_from_unix_float, cx, -1.25), "1969-12-31T23:59:58.750Z");
  assert_fails(beam_time_subtract(cx, BEAM_FIRST_TIME, BEAM_SECOND, &t),
               "0001-01-01T00:00:00Z - 1s is outside the years 1 to 9999");
  assert_fails(beam_truncate(cx, 0, 0, &t), "truncate needs a positive duration, not 0s");
  assert_false(beam_truncate(cx, -1, INT64_MAX, &t));
  assert_false(beam_time_add(cx, 1, INT64_MAX, &t));
  assert_false(beam_from_unix_int(cx, 1700000000000, &t));
  assert_false(beam_from_unix_float(cx, NAN, &t));
}

TEST(dividing_a_duration_rounds_a_half_to_even) {
  for (int64_t duration = -12; duration <= 12; duration++) {
    assert_int_equal(INT(beam_duration_divide, cx, duration, 4), llrint((double)duration / 4));
    assert_int_equal(INT(beam_duration_divide, cx, duration, -3), llrint((double)duration / -3));
  }
  assert_fails(beam_duration_divide(cx, BEAM_SECOND, 0, &t), "division by zero: 1s / 0");
  assert_false(beam_duration_divide(cx, INT64_MIN, -1, &t));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_day_follows_the_one_before),
      cmocka_unit_test(iso_forms),
      cmocka_unit_test(durations),
      cmocka_unit_test(formats_agree_with_strftime_and_read_back),
      cmocka_unit_test(formats_read_real_dates_only),
      cmocka_unit_test(bad_formats_are_named),
      cmocka_unit_test(arithmetic_stays_within_the_years),
      cmocka_unit_test(dividing_a_duration_rounds_a_half_to_even),
  };
  return cmocka_run_group_tests_name("time", tests, NULL, NULL);
}
