// What the directives of a time format mean, for both parsing and printing.
#pragma once

#include "value/calendar.h"
#include "value/context.h"

typedef enum {
  TIME_YEAR,
  TIME_MONTH,
  TIME_DAY,
  TIME_HOUR,
  TIME_MINUTE,
  TIME_SECOND,
  TIME_MICROSECOND,
  TIME_YEAR_OF_CENTURY,
  TIME_DAY_OF_YEAR,
  TIME_HOUR_OF_TWELVE,
  TIME_HALF_OF_DAY,
  TIME_WEEKDAY, // Monday is 1
  TIME_DAYS_SINCE_SUNDAY,
  TIME_SUNDAY_WEEK,
  TIME_MONDAY_WEEK,
  TIME_ISO_WEEK,
  TIME_ISO_YEAR,
} TimeField;
enum { TIME_FIELDS = TIME_ISO_YEAR + 1 };

typedef enum {
  DIRECTIVE_UNKNOWN,
  DIRECTIVE_NUMBER,
  DIRECTIVE_NAME,
  DIRECTIVE_SHORTHAND, // for another format
  DIRECTIVE_PERCENT,
  DIRECTIVE_OFFSET,
  DIRECTIVE_ZONE,
  DIRECTIVE_UNIX,
} DirectiveKind;

typedef struct {
  DirectiveKind kind;
  TimeField field;
  uint32_t lowest, highest;
  int width; // of a number, or of an abbreviated name
  bool pads_with_space;
  const BeamString *names; // from `lowest` to `highest`
  BeamString format;
} TimeDirective;

extern const TimeDirective beam_time_directives[128];

// Reads the directive whose `%` is at `*at`, and moves past it. `%-d` is `%d` without padding.
BEAM_INLINE const TimeDirective *beam_take_directive(const char **at, const char *end, bool *is_padded) {
  *is_padded = ++*at == end || **at != '-';
  *at += !*is_padded;
  uint8_t letter = *at < end ? (uint8_t) * (*at)++ : 0;
  return &beam_time_directives[letter < 128 ? letter : 0];
}

BEAM_INLINE BeamString beam_directive_name(const TimeDirective *directive, uint32_t value) {
  BeamString name = directive->names[value - directive->lowest];
  return (BeamString){name.data, directive->width ? (size_t)directive->width : name.size};
}

// `date` is that of `time`.
uint32_t beam_time_field(int64_t time, BeamDate date, TimeField field);
