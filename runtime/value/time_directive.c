// The table of time directives, the fields that they stand for, and checking a format.
#include "value/time_directive.h"

#include "value/time.h"
#include "value/utf8.h"

#define NAME BEAM_STRING_INIT
static const BeamString months[] = {NAME("January"),   NAME("February"), NAME("March"),    NAME("April"),
                                    NAME("May"),       NAME("June"),     NAME("July"),     NAME("August"),
                                    NAME("September"), NAME("October"),  NAME("November"), NAME("December")};
static const BeamString weekdays[] = {NAME("Monday"), NAME("Tuesday"),  NAME("Wednesday"), NAME("Thursday"),
                                      NAME("Friday"), NAME("Saturday"), NAME("Sunday")};
static const BeamString halves[] = {NAME("AM"), NAME("PM")};

#define NUMBER(of, from, to) .kind = DIRECTIVE_NUMBER, .field = of, .lowest = from, .highest = to
#define NAMED(of, from, to) .kind = DIRECTIVE_NAME, .field = of, .lowest = from, .highest = to
#define SHORTHAND(text) .kind = DIRECTIVE_SHORTHAND, .format = BEAM_STRING_INIT(text)

const TimeDirective beam_time_directives[] = {
    ['Y'] = {NUMBER(TIME_YEAR, 1, 9999), .width = 4},
    ['y'] = {NUMBER(TIME_YEAR_OF_CENTURY, 0, 99), .width = 2},
    ['m'] = {NUMBER(TIME_MONTH, 1, 12), .width = 2},
    ['d'] = {NUMBER(TIME_DAY, 1, 31), .width = 2},
    ['e'] = {NUMBER(TIME_DAY, 1, 31), .width = 2, .pads_with_space = true},
    ['j'] = {NUMBER(TIME_DAY_OF_YEAR, 1, 366), .width = 3},
    ['H'] = {NUMBER(TIME_HOUR, 0, 23), .width = 2},
    ['I'] = {NUMBER(TIME_HOUR_OF_TWELVE, 1, 12), .width = 2},
    ['M'] = {NUMBER(TIME_MINUTE, 0, 59), .width = 2},
    ['S'] = {NUMBER(TIME_SECOND, 0, 59), .width = 2},
    ['f'] = {NUMBER(TIME_MICROSECOND, 0, 999999), .width = 6},
    ['u'] = {NUMBER(TIME_WEEKDAY, 1, 7), .width = 1},
    ['w'] = {NUMBER(TIME_DAYS_SINCE_SUNDAY, 0, 6), .width = 1},
    ['U'] = {NUMBER(TIME_SUNDAY_WEEK, 0, 53), .width = 2},
    ['W'] = {NUMBER(TIME_MONDAY_WEEK, 0, 53), .width = 2},
    ['V'] = {NUMBER(TIME_ISO_WEEK, 1, 53), .width = 2},
    ['G'] = {NUMBER(TIME_ISO_YEAR, 1, 9999), .width = 4},
    ['B'] = {NAMED(TIME_MONTH, 1, 12), .names = months},
    ['b'] = {NAMED(TIME_MONTH, 1, 12), .names = months, .width = 3},
    ['A'] = {NAMED(TIME_WEEKDAY, 1, 7), .names = weekdays},
    ['a'] = {NAMED(TIME_WEEKDAY, 1, 7), .names = weekdays, .width = 3},
    ['p'] = {NAMED(TIME_HALF_OF_DAY, 0, 1), .names = halves},
    ['c'] = {SHORTHAND("%a %b %e %H:%M:%S %Y")},
    ['x'] = {SHORTHAND("%m/%d/%y")},
    ['D'] = {SHORTHAND("%m/%d/%y")},
    ['F'] = {SHORTHAND("%Y-%m-%d")},
    ['X'] = {SHORTHAND("%H:%M:%S")},
    ['T'] = {SHORTHAND("%H:%M:%S")},
    ['R'] = {SHORTHAND("%H:%M")},
    ['%'] = {.kind = DIRECTIVE_PERCENT},
    ['z'] = {.kind = DIRECTIVE_OFFSET},
    ['Z'] = {.kind = DIRECTIVE_ZONE},
    ['s'] = {.kind = DIRECTIVE_UNIX},
};

static uint32_t days_into_year(int64_t time) {
  return (uint32_t)(beam_days_of_time(time) - beam_days_of_date((BeamDate){(uint32_t)beam_year(time), 1, 1}));
}

// An ISO week belongs to the year that holds its Thursday.
static int64_t thursday_of(int64_t time) { return time + (3 - beam_weekday(time)) * BEAM_DAY; }

uint32_t beam_time_field(int64_t time, BeamDate date, TimeField field) {
  switch (field) {
  case TIME_YEAR: return date.year;
  case TIME_MONTH: return date.month;
  case TIME_DAY: return date.day;
  case TIME_HOUR: return beam_hour(time);
  case TIME_MINUTE: return beam_minute(time);
  case TIME_SECOND: return beam_second(time);
  case TIME_MICROSECOND: return beam_microsecond(time);
  case TIME_YEAR_OF_CENTURY: return date.year % 100;
  case TIME_DAY_OF_YEAR: return days_into_year(time) + 1;
  case TIME_HOUR_OF_TWELVE: return (beam_hour(time) + 11) % 12 + 1;
  case TIME_HALF_OF_DAY: return beam_hour(time) / 12;
  case TIME_WEEKDAY: return beam_weekday(time) + 1;
  case TIME_DAYS_SINCE_SUNDAY: return (beam_weekday(time) + 1) % 7;
  case TIME_SUNDAY_WEEK: return (days_into_year(time) + 7 - (beam_weekday(time) + 1) % 7) / 7;
  case TIME_MONDAY_WEEK: return (days_into_year(time) + 7 - beam_weekday(time)) / 7;
  case TIME_ISO_WEEK: return days_into_year(thursday_of(time)) / 7 + 1;
  case TIME_ISO_YEAR: return beam_year(thursday_of(time));
  }
  __builtin_unreachable();
}

static bool check_format(BeamContext *cx, BeamString format, bool is_for_parsing) {
  const char *end = format.data + format.size;
  for (const char *at = format.data; (at = memchr(at, '%', (size_t)(end - at)));) {
    const char *start = at;
    DirectiveKind kind = beam_take_directive(&at, end, &(bool){false})->kind;
    if (kind == DIRECTIVE_UNIX && is_for_parsing)
      return beam_fail(cx, "a time format cannot read %%s: use from_unix(int(text))");
    if (kind != DIRECTIVE_UNKNOWN) continue;
    while (at < end && beam_is_continuation(*at)) at++;
    return beam_fail(cx, "unknown directive %s in the time format %s",
                     beam_quoted(cx, beam_string_between(start, at)), beam_quoted(cx, format));
  }
  return true;
}

bool beam_check_parse_format(BeamContext *cx, BeamString format) { return check_format(cx, format, true); }

bool beam_check_time_format(BeamContext *cx, BeamString format) { return check_format(cx, format, false); }
