// Reading timestamps: ISO 8601, or a format as for Python's `strptime`.
#include "value/text.h"
#include "value/time.h"
#include "value/time_directive.h"

#define NOT_A_TIME INT64_MIN
#define FIELD(field) (1u << (field))

enum { DEFAULT_YEAR = 1900, FIRST_YEAR_OF_1900S = 69, FRACTION_DIGITS = 6 };

typedef struct {
  const char *at, *end;
} Cursor;

BEAM_INLINE char peek(const Cursor *text) { return text->at < text->end ? *text->at : '\0'; }

BEAM_INLINE bool take(Cursor *text, char c) {
  if (text->at == text->end || *text->at != c) return false;
  text->at++;
  return true;
}

BEAM_INLINE bool take_any_case(Cursor *text, char c) {
  return take(text, c) || ((unsigned)((c | 0x20) - 'a') < 26 && take(text, c ^ 0x20));
}

BEAM_INLINE bool take_word(Cursor *text, BeamString word) {
  if (!beam_starts_with_any_case(beam_string_between(text->at, text->end), word)) return false;
  text->at += word.size;
  return true;
}

BEAM_INLINE bool take_spaces(Cursor *text) {
  const char *start = text->at;
  for (size_t size; text->at < text->end && (size = beam_space_size(text->at));) text->at += size;
  return text->at > start;
}

BEAM_INLINE bool take_pair(Cursor *text, uint32_t highest, uint32_t *value) {
  if (text->end - text->at < 2 || !beam_is_digit(text->at[0]) || !beam_is_digit(text->at[1])) return false;
  *value = (uint32_t)(text->at[0] - '0') * 10 + (uint32_t)(text->at[1] - '0');
  text->at += 2;
  return *value <= highest;
}

// Takes as many digits as fit both `width` and `highest`, and returns how many that is.
BEAM_INLINE int take_digits(Cursor *text, int width, uint32_t highest, uint32_t *value) {
  int count = 0;
  for (*value = 0; count < width && beam_is_digit(peek(text)); count++, text->at++) {
    uint32_t longer = *value * 10 + (uint32_t)(*text->at - '0');
    if (longer > highest) break;
    *value = longer;
  }
  return count;
}

BEAM_INLINE bool take_fraction(Cursor *text, uint32_t *microseconds) {
  int count = take_digits(text, FRACTION_DIGITS, UINT32_MAX, microseconds);
  *microseconds *= (uint32_t)beam_powers_of_ten[FRACTION_DIGITS - count];
  return count > 0;
}

// `Z`, `+hh`, `+hhmm` or `+hh:mm`.
BEAM_INLINE bool take_offset(Cursor *text, int64_t *offset) {
  *offset = 0;
  if (take_any_case(text, 'Z')) return true;
  bool is_behind = take(text, '-');
  uint32_t hours, minutes = 0;
  if ((!is_behind && !take(text, '+')) || !take_pair(text, 23, &hours)) return false;
  if ((take(text, ':') || beam_is_digit(peek(text))) && !take_pair(text, 59, &minutes)) return false;
  *offset = (is_behind ? -1 : 1) * beam_time_of(0, hours, minutes, 0);
  return true;
}

// What may follow the minutes: `[:ss[.fraction]][offset]`.
static bool take_iso_tail(Cursor *text, int64_t *adjustment) {
  uint32_t second = 0, fraction = 0;
  int64_t offset = 0;
  if (take(text, ':')) {
    if (!take_pair(text, 59, &second)) return false;
    if (take(text, '.') || take(text, ',')) {
      if (!take_fraction(text, &fraction)) return false;
      while (beam_is_digit(peek(text))) text->at++;
    }
  }
  if (text->at < text->end && !take_offset(text, &offset)) return false;
  *adjustment = second * BEAM_SECOND + fraction - offset;
  return text->at == text->end;
}

int64_t beam_iso_value(BeamString text) {
  enum { DATE_SIZE = 10, UP_TO_MINUTES = 16 };
  if (text.size != DATE_SIZE && text.size < UP_TO_MINUTES) return NOT_A_TIME;
  BeamDate date = beam_iso_date(text.data);
  if (beam_iso_misfits(text.data) & beam_first_bits(text.size) || !beam_is_date(date)) return NOT_A_TIME;
  int64_t days = beam_days_of_date(date), adjustment;
  if (text.size == DATE_SIZE) return days * BEAM_DAY;
  char between = text.data[DATE_SIZE];
  uint64_t clock = beam_load_pairs(text.data + DATE_SIZE + 1);
  if ((between != 'T' && between != 't' && between != ' ') || (uint8_t)clock > 23) return NOT_A_TIME;
  if (!take_iso_tail(&(Cursor){text.data + UP_TO_MINUTES, text.data + text.size}, &adjustment))
    return NOT_A_TIME;
  return beam_time_of(days, (uint8_t)clock, (uint8_t)(clock >> 24), 0) + adjustment;
}

bool beam_string_to_timestamp(BeamContext *cx, BeamString text, int64_t *result) {
  if (beam_try_timestamp(text, result)) return true;
  return beam_fail(cx,
                   "cannot convert %s to a timestamp: expected a real ISO 8601 date in the years 1 to 9999",
                   beam_quoted(cx, text));
}

// What a text has said so far. A field that it has not given is zero.
typedef struct {
  uint32_t given, values[TIME_FIELDS];
  int64_t offset;
} Fields;

static bool has(const Fields *fields, TimeField field) { return fields->given & FIELD(field); }

static uint32_t field_or(const Fields *fields, TimeField field, uint32_t otherwise) {
  return has(fields, field) ? fields->values[field] : otherwise;
}

BEAM_INLINE bool give(Fields *fields, TimeField field, uint32_t value) {
  if (has(fields, field)) return fields->values[field] == value;
  fields->given |= FIELD(field);
  fields->values[field] = value;
  return true;
}

BEAM_INLINE bool take_number(Cursor *text, const TimeDirective *directive, uint32_t *value) {
  TimeField field = directive->field;
  if (field == TIME_MICROSECOND) return take_fraction(text, value);
  if (field == TIME_DAY) take(text, ' ');
  bool is_year = field == TIME_YEAR || field == TIME_YEAR_OF_CENTURY || field == TIME_ISO_YEAR;
  int count = take_digits(text, directive->width, directive->highest, value);
  return count >= (is_year ? directive->width : 1) && *value >= directive->lowest;
}

BEAM_INLINE bool take_name(Cursor *text, const TimeDirective *directive, uint32_t *value) {
  for (*value = directive->lowest; *value <= directive->highest; ++*value) {
    BeamString name = beam_directive_name(directive, *value);
    if (((name.data[0] ^ *text->at) & ~0x20) == 0 && take_word(text, name)) return true;
  }
  return false;
}

// Returns where the match ends, or NULL.
static const char *match_format(Cursor text, BeamString format, Fields *fields);

BEAM_INLINE bool take_directive(Cursor *text, const TimeDirective *directive, Fields *fields) {
  uint32_t value;
  switch (directive->kind) {
  case DIRECTIVE_NUMBER: return take_number(text, directive, &value) && give(fields, directive->field, value);
  case DIRECTIVE_NAME: return take_name(text, directive, &value) && give(fields, directive->field, value);
  case DIRECTIVE_SHORTHAND: return (text->at = match_format(*text, directive->format, fields)) != NULL;
  case DIRECTIVE_PERCENT: return take(text, '%');
  case DIRECTIVE_OFFSET: return take_offset(text, &fields->offset);
  case DIRECTIVE_ZONE: return take_word(text, BEAM_STRING("UTC")) || take_word(text, BEAM_STRING("GMT"));
  case DIRECTIVE_UNIX:
  case DIRECTIVE_UNKNOWN: break;
  }
  return false;
}

static const char *match_format(Cursor text, BeamString format, Fields *fields) {
  for (Cursor pattern = {format.data, format.data + format.size}; pattern.at < pattern.end;) {
    bool matches;
    if (*pattern.at == '%')
      matches = take_directive(&text, beam_take_directive(&pattern.at, pattern.end, &(bool){false}), fields);
    else if ((uint8_t)*pattern.at <= ' ' && take_spaces(&pattern))
      matches = take_spaces(&text);
    else
      matches = take_any_case(&text, *pattern.at++);
    if (!matches) return NULL;
  }
  return text.at;
}

static uint32_t year_of(const Fields *fields) {
  if (has(fields, TIME_YEAR)) return fields->values[TIME_YEAR];
  if (!has(fields, TIME_YEAR_OF_CENTURY)) return field_or(fields, TIME_ISO_YEAR, DEFAULT_YEAR);
  uint32_t year = fields->values[TIME_YEAR_OF_CENTURY];
  return year + (year >= FIRST_YEAR_OF_1900S ? 1900 : 2000);
}

// The day in the numbered week. Week 1 starts on the first `first_weekday` (Monday is 0) from `days`.
static int64_t day_in_week(const Fields *fields, TimeField week, int64_t days, int64_t first_weekday) {
  int64_t week_one = days + beam_floor_remainder(first_weekday - beam_weekday(0) - days, 7);
  int64_t weekday =
      field_or(fields, TIME_WEEKDAY, field_or(fields, TIME_DAYS_SINCE_SUNDAY, (uint32_t)first_weekday + 1));
  return week_one + 7 * ((int64_t)fields->values[week] - 1) +
         beam_floor_remainder(weekday - 1 - first_weekday, 7);
}

// The day that the fields point to, which the caller checks against them all.
static int64_t days_of(const Fields *fields) {
  BeamDate date = {year_of(fields), field_or(fields, TIME_MONTH, 1), field_or(fields, TIME_DAY, 1)};
  if (has(fields, TIME_DAY)) return beam_days_of_date(date);
  int64_t new_year = beam_days_of_date((BeamDate){date.year, 1, 1});
  if (has(fields, TIME_DAY_OF_YEAR)) return new_year + fields->values[TIME_DAY_OF_YEAR] - 1;
  if (has(fields, TIME_ISO_WEEK)) return day_in_week(fields, TIME_ISO_WEEK, new_year - 3, 0);
  if (has(fields, TIME_MONDAY_WEEK)) return day_in_week(fields, TIME_MONDAY_WEEK, new_year, 0);
  if (has(fields, TIME_SUNDAY_WEEK)) return day_in_week(fields, TIME_SUNDAY_WEEK, new_year, 6);
  return beam_days_of_date(date);
}

// This is what rejects 31 February, the wrong weekday and "13:00 AM".
static bool agrees(const Fields *fields, int64_t time) {
  const uint32_t as_given =
      FIELD(TIME_HOUR) | FIELD(TIME_MINUTE) | FIELD(TIME_SECOND) | FIELD(TIME_MICROSECOND);
  uint64_t unchecked = fields->given & ~as_given;
  // The default year is no ground for doubting a weekday.
  if (!(unchecked & (FIELD(TIME_YEAR) | FIELD(TIME_YEAR_OF_CENTURY) | FIELD(TIME_ISO_YEAR))))
    unchecked &= ~(FIELD(TIME_WEEKDAY) | FIELD(TIME_DAYS_SINCE_SUNDAY));
  BeamDate date = beam_date_of_time(time);
  while (unchecked) {
    TimeField field = (TimeField)beam_pop_bit(&unchecked);
    if (beam_time_field(time, date, field) != fields->values[field]) return false;
  }
  return true;
}

bool beam_try_timestamp_as(BeamString text, BeamString format, int64_t *result) {
  Fields fields = {0};
  const char *end = text.data + text.size;
  if (match_format((Cursor){text.data, end}, format, &fields) != end) return false;
  const uint32_t *values = fields.values;
  uint32_t hour =
      field_or(&fields, TIME_HOUR, values[TIME_HOUR_OF_TWELVE] % 12 + 12 * values[TIME_HALF_OF_DAY]);
  int64_t local = beam_time_of(days_of(&fields), hour, values[TIME_MINUTE], values[TIME_SECOND]) +
                  values[TIME_MICROSECOND];
  *result = local - fields.offset;
  return beam_is_time(local) && beam_is_time(*result) && agrees(&fields, local);
}

bool beam_string_to_timestamp_as(BeamContext *cx, BeamString text, BeamString format, int64_t *result) {
  if (beam_try_timestamp_as(text, format, result)) return true;
  return beam_check_parse_format(cx, format) &&
         beam_fail(cx, "cannot convert %s to a timestamp: expected a real date in the format %s",
                   beam_quoted(cx, text), beam_quoted(cx, format));
}
