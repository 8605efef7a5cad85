// Time arithmetic, and the standard text of timestamps and durations.
#include "value/time.h"

#include "value/text.h"

#include <inttypes.h>
#include <math.h>

#define OUTSIDE_YEARS " is outside the years 1 to 9999"

// Three numbers below 100 as digits, at bytes 0, `second` and `third` of an 8-byte template.
BEAM_INLINE void put_pairs(char *out, const char *template, uint64_t a, int second, uint64_t b, int third,
                           uint64_t c) {
  uint64_t lanes = 0x0f | UINT64_C(0x0f) << 8 * second | UINT64_C(0x0f) << 8 * third;
  beam_store64(out, beam_load64(template) | beam_split_pairs(a | b << 8 * second | c << 8 * third, lanes));
}

char *beam_put_timestamp(char *out, int64_t time) {
  BeamDate date = beam_date_of_time(time);
  uint32_t second = (uint32_t)beam_time_part(time, BEAM_SECOND, 86400),
           fraction = (uint32_t)beam_microsecond(time);
  put_pairs(out, "0000-00-", date.year / 100, 2, date.year % 100, 5, date.month);
  beam_store64(out + 8, beam_load64("00T.....") | beam_split_pairs(date.day, 0x0f));
  put_pairs(out + 11, "00:00:00", second / 3600, 3, second / 60 % 60, 6, second % 60);
  out += 19;
  if (fraction) {
    *out = '.';
    out = beam_put_padded(out + 1, fraction, 6) - (fraction % 1000 ? 0 : 3);
  }
  *out = 'Z';
  return out + 1;
}

char *beam_put_duration(char *out, int64_t duration) {
  uint64_t magnitude = beam_magnitude(duration);
  out = beam_put_unsigned(beam_put_minus(out, duration < 0), magnitude / BEAM_SECOND);
  if (magnitude % BEAM_SECOND) {
    *out = '.';
    out = beam_put_padded(out + 1, (uint32_t)(magnitude % BEAM_SECOND), 6);
    while (out[-1] == '0') out--;
  }
  *out = 's';
  return out + 1;
}

// Removes the unit from the end of `text` and returns it, or 0.
static int64_t take_unit(BeamString *text) {
  static const struct {
    BeamString suffix;
    int64_t size;
  } units[] = {{BEAM_STRING_INIT("ms"), BEAM_SECOND / 1000},
               {BEAM_STRING_INIT("s"), BEAM_SECOND},
               {BEAM_STRING_INIT("m"), BEAM_MINUTE},
               {BEAM_STRING_INIT("h"), BEAM_HOUR},
               {BEAM_STRING_INIT("d"), BEAM_DAY}};
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
    if (!beam_ends_with(*text, units[i].suffix)) continue;
    text->size -= units[i].suffix.size;
    return units[i].size;
  }
  return 0;
}

// The microseconds in the fraction of `unit` that `digits` give, if they are whole.
static bool scale_fraction(BeamString digits, int64_t unit, int64_t *result) {
  *result = 0;
  for (size_t i = digits.size; i-- > 0; *result /= 10) {
    *result += (digits.data[i] - '0') * unit;
    if (!beam_is_digit(digits.data[i]) || *result % 10) return false;
  }
  return digits.size > 0;
}

bool beam_try_duration(BeamString text, int64_t *result) {
  int64_t unit = take_unit(&text), whole, fraction = 0;
  if (!unit || !text.size) return false;
  int sign = text.data[0] == '-' ? -1 : 1;
  text = beam_drop_bytes(text, text.data[0] == '-' || text.data[0] == '+');
  const char *point = memchr(text.data, '.', text.size);
  size_t whole_size = point ? (size_t)(point - text.data) : text.size;
  if (!beam_scan_digits(text.data, whole_size, &whole)) return false;
  if (point && !scale_fraction(beam_drop_bytes(text, whole_size + 1), unit, &fraction)) return false;
  return !__builtin_mul_overflow(sign * whole, unit, result) &&
         !__builtin_add_overflow(*result, sign * fraction, result);
}

typedef struct {
  char text[BEAM_TIMESTAMP_TEXT + BEAM_SLACK];
} TimeText;

static TimeText show(char *put(char *, int64_t), int64_t value) {
  TimeText shown;
  *put(shown.text, value) = '\0';
  return shown;
}

void beam_time_overflowed(BeamContext *cx, int64_t time, const char *operation, int64_t duration) {
  beam_set_cause(cx, "%s %s %s" OUTSIDE_YEARS, show(beam_put_timestamp, time).text, operation,
                 show(beam_put_duration, duration).text);
}

void beam_bad_time_unit(BeamContext *cx, int64_t unit) {
  beam_set_cause(cx, "truncate needs a positive duration, not %s", show(beam_put_duration, unit).text);
}

bool beam_from_unix_int(BeamContext *cx, int64_t seconds, int64_t *result) {
  if (!__builtin_mul_overflow(seconds, BEAM_SECOND, result) && beam_is_time(*result)) return true;
  return beam_fail(cx, "from_unix(%" PRId64 ")" OUTSIDE_YEARS, seconds);
}

bool beam_from_unix_float(BeamContext *cx, double seconds, int64_t *result) {
  if (fabs(seconds) < INT64_MAX / BEAM_SECOND) {
    int64_t whole = (int64_t)seconds;
    *result = whole * BEAM_SECOND + llrint((seconds - (double)whole) * BEAM_SECOND);
    if (beam_is_time(*result)) return true;
  }
  beam_bad_float(cx, "from_unix(", seconds, ")" OUTSIDE_YEARS);
  return false;
}

bool beam_duration_divide(BeamContext *cx, int64_t duration, int64_t n, int64_t *result) {
  if (n == 0) return beam_fail(cx, "division by zero: %s / 0", show(beam_put_duration, duration).text);
  if (n == -1 && duration == INT64_MIN)
    return beam_fail(cx, "duration overflow: %s / -1", show(beam_put_duration, duration).text);
  int64_t quotient = duration / n;
  bool rounds_away = 2 * beam_magnitude(duration % n) + (quotient & 1) > beam_magnitude(n);
  *result = quotient + ((duration < 0) == (n < 0) ? rounds_away : -rounds_away);
  return true;
}
