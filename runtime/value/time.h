// Timestamps and durations, both in microseconds: arithmetic, and text in both directions.
#pragma once

#include "value/calendar.h"
#include "value/digits.h"
#include "value/number.h"

enum { BEAM_TIMESTAMP_TEXT = 27, BEAM_DURATION_TEXT = 22 };

// These return the end, and may write on the slack.
char *beam_put_timestamp(char *out, int64_t time);
char *beam_put_duration(char *out, int64_t duration);

// `90s`, `1.5h`, `-500ms`. False unless it is a whole number of microseconds.
bool beam_try_duration(BeamString text, int64_t *result);

// Which of 16 bytes lie outside the range that the two strings give for their place.
BEAM_INLINE unsigned beam_misfits(const char *text, const char *lowest, const char *highest) {
  BeamBytes low = beam_load_bytes(lowest);
  return beam_byte_mask((BeamBytes)(beam_load_bytes(text) - low > beam_load_bytes(highest) - low));
}

// Which bytes do not fit `YYYY-MM-DD?hh:mm`.
BEAM_INLINE unsigned beam_iso_misfits(const char *text) {
  return beam_misfits(text, "0000-00-00 00:00", "9999-19-39t29:59");
}

// The two-digit numbers that start at each of eight bytes of digits and punctuation.
BEAM_INLINE uint64_t beam_load_pairs(const char *text) {
  return beam_digit_pairs(beam_load64(text) & BEAM_EACH_BYTE(0x0f));
}

BEAM_INLINE BeamDate beam_iso_date(const char *text) {
  uint64_t head = beam_load_pairs(text);
  return (BeamDate){(uint8_t)head * 100u + (uint8_t)(head >> 16), (uint8_t)(head >> 40),
                    (uint8_t)beam_load_pairs(text + 8)};
}

// The time that any ISO 8601 text gives, or else a value that is not a time.
int64_t beam_iso_value(BeamString text) __attribute__((pure));

BEAM_INLINE bool beam_try_timestamp(BeamString text, int64_t *result) {
  const char *at = text.data;
  bool is_plain = text.size == 19u + (at[19] == 'Z') && (at[10] == 'T' || at[10] == ' ') &&
                  !(beam_iso_misfits(at) | beam_misfits(at + 3, "0-00-00 00:00:00", "9-19-39t29:59:59"));
  if (BEAM_UNLIKELY(!is_plain)) return beam_is_time(*result = beam_iso_value(text));
  BeamDate date = beam_iso_date(at);
  uint64_t clock = beam_load_pairs(at + 11);
  if (BEAM_UNLIKELY(!beam_is_date(date) || (uint8_t)clock > 23)) return false;
  *result =
      beam_time_of(beam_days_of_date(date), (uint8_t)clock, (uint8_t)(clock >> 24), (uint8_t)(clock >> 48));
  return true;
}

bool beam_string_to_timestamp(BeamContext *cx, BeamString text, int64_t *result);

// Formats are those of Python's `strptime` and `strftime`, in English.
bool beam_try_timestamp_as(BeamString text, BeamString format, int64_t *result);
bool beam_string_to_timestamp_as(BeamContext *cx, BeamString text, BeamString format, int64_t *result);
bool beam_append_time(BeamContext *cx, BeamBuffer *buffer, int64_t time, BeamString format);
bool beam_format_time(BeamContext *cx, int64_t time, BeamString format, BeamString *result);
bool beam_check_parse_format(BeamContext *cx, BeamString format);
bool beam_check_time_format(BeamContext *cx, BeamString format);

BEAM_INLINE int64_t beam_to_unix(int64_t time) { return beam_floor_quotient(time, BEAM_SECOND); }
BEAM_INLINE double beam_to_seconds(int64_t duration) { return beam_ratio(duration, BEAM_SECOND); }

bool beam_from_unix_int(BeamContext *cx, int64_t seconds, int64_t *result);
bool beam_from_unix_float(BeamContext *cx, double seconds, int64_t *result);
// Rounds a half to even.
bool beam_duration_divide(BeamContext *cx, int64_t duration, int64_t n, int64_t *result);

// These set the cause of a failure.
void beam_time_overflowed(BeamContext *cx, int64_t time, const char *operation, int64_t duration) BEAM_COLD;
void beam_bad_time_unit(BeamContext *cx, int64_t unit) BEAM_COLD;

BEAM_INLINE bool beam_time_add(BeamContext *cx, int64_t time, int64_t duration, int64_t *result) {
  if (BEAM_LIKELY(!__builtin_add_overflow(time, duration, result) && beam_is_time(*result))) return true;
  beam_time_overflowed(cx, time, "+", duration);
  return false;
}

BEAM_INLINE bool beam_time_subtract(BeamContext *cx, int64_t time, int64_t duration, int64_t *result) {
  if (BEAM_LIKELY(!__builtin_sub_overflow(time, duration, result) && beam_is_time(*result))) return true;
  beam_time_overflowed(cx, time, "-", duration);
  return false;
}

// Rounds down to a multiple of `unit` from 1970.
BEAM_INLINE bool beam_truncate(BeamContext *cx, int64_t time, int64_t unit, int64_t *result) {
  if (BEAM_UNLIKELY(unit <= 0)) return beam_bad_time_unit(cx, unit), false;
  *result = time - beam_floor_remainder(time, unit);
  if (BEAM_LIKELY(*result >= BEAM_FIRST_TIME)) return true;
  beam_time_overflowed(cx, time, "truncated to", unit);
  return false;
}
