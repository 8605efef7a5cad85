// The Gregorian calendar from year 1 to 9999, in UTC. Times are microseconds, and days too count from 1970.
#pragma once

#include "value/base.h"

#define BEAM_SECOND INT64_C(1000000)
#define BEAM_MINUTE (60 * BEAM_SECOND)
#define BEAM_HOUR (60 * BEAM_MINUTE)
#define BEAM_DAY (24 * BEAM_HOUR)
#define BEAM_FIRST_TIME (-719162 * BEAM_DAY)
#define BEAM_LAST_TIME (2932897 * BEAM_DAY - 1)

typedef struct {
  uint32_t year, month, day;
} BeamDate;

BEAM_INLINE bool beam_is_time(int64_t time) { return time >= BEAM_FIRST_TIME && time <= BEAM_LAST_TIME; }

// `month` is from 1 to 12.
BEAM_INLINE uint32_t beam_days_in_common_month(uint32_t month) { return 28 + (0x3bbeecc >> 2 * month & 3); }

BEAM_INLINE bool beam_is_date(BeamDate date) {
  if (date.year - 1 >= 9999 || date.month - 1 >= 12) return false;
  if (date.day - 1 < beam_days_in_common_month(date.month)) return true;
  return date.day == 29 && date.year % (date.year % 100 ? 4 : 400) == 0;
}

// These two follow Neri and Schneider, "Euclidean affine functions and their application to calendar
// algorithms". Their years start in March, so that the leap day comes last.
enum { BEAM_DAYS_FROM_MARCH_0000 = 719468 };

BEAM_INLINE int64_t beam_days_of_date(BeamDate date) {
  uint32_t is_early = date.month <= 2, year = date.year - is_early, month = date.month + 12 * is_early;
  uint32_t days = 1461 * year / 4 - year / 100 + year / 400 + (979 * month - 2919) / 32 + date.day - 1;
  return (int64_t)days - BEAM_DAYS_FROM_MARCH_0000;
}

BEAM_INLINE BeamDate beam_date_of_days(int64_t days) {
  uint32_t quarters = 4 * (uint32_t)(days + BEAM_DAYS_FROM_MARCH_0000) + 3;
  uint32_t century = quarters / 146097, in_century = quarters % 146097 | 3;
  uint32_t day_of_year = in_century % 1461 / 4, is_early = day_of_year >= 306;
  uint32_t month_and_day = 2141 * day_of_year + 197913;
  return (BeamDate){100 * century + in_century / 1461 + is_early, (month_and_day >> 16) - 12 * is_early,
                    (month_and_day & 0xffff) / 2141 + 1};
}

// Counting from the first time keeps the divisions unsigned, and that day is a Monday.
BEAM_INLINE int64_t beam_whole_units(int64_t time, int64_t unit) {
  return (int64_t)((uint64_t)(time - BEAM_FIRST_TIME) / (uint64_t)unit);
}

BEAM_INLINE int64_t beam_time_part(int64_t time, int64_t unit, uint64_t count) {
  return (int64_t)((uint64_t)beam_whole_units(time, unit) % count);
}

BEAM_INLINE int64_t beam_days_of_time(int64_t time) {
  return beam_whole_units(time, BEAM_DAY) + BEAM_FIRST_TIME / BEAM_DAY;
}
BEAM_INLINE BeamDate beam_date_of_time(int64_t time) { return beam_date_of_days(beam_days_of_time(time)); }

BEAM_INLINE int64_t beam_time_of(int64_t days, uint32_t hour, uint32_t minute, uint32_t second) {
  return (days * 86400 + (hour * 3600 + minute * 60 + second)) * BEAM_SECOND;
}

BEAM_INLINE int64_t beam_year(int64_t time) { return beam_date_of_time(time).year; }
BEAM_INLINE int64_t beam_month(int64_t time) { return beam_date_of_time(time).month; }
BEAM_INLINE int64_t beam_day(int64_t time) { return beam_date_of_time(time).day; }
BEAM_INLINE int64_t beam_hour(int64_t time) { return beam_time_part(time, BEAM_HOUR, 24); }
BEAM_INLINE int64_t beam_minute(int64_t time) { return beam_time_part(time, BEAM_MINUTE, 60); }
BEAM_INLINE int64_t beam_second(int64_t time) { return beam_time_part(time, BEAM_SECOND, 60); }
BEAM_INLINE int64_t beam_microsecond(int64_t time) { return beam_time_part(time, 1, BEAM_SECOND); }
// Monday is 0.
BEAM_INLINE int64_t beam_weekday(int64_t time) { return beam_time_part(time, BEAM_DAY, 7); }
