// Printing a timestamp in a format, as Python's `strftime`.
#include "value/number_text.h"
#include "value/time.h"
#include "value/time_directive.h"

enum { LONGEST_DIRECTIVE = 24 }; // %c

static char *put_format(char *out, int64_t time, BeamDate date, BeamString format);

static char *put_number(char *out, uint32_t value, const TimeDirective *directive, bool is_padded) {
  if (!is_padded) return beam_put_unsigned(out, value);
  char *end = beam_put_padded(out, value, directive->width);
  if (directive->pads_with_space && *out == '0') *out = ' ';
  return end;
}

// NULL if the directive is unknown.
static char *put_directive(char *out, int64_t time, BeamDate date, const TimeDirective *directive,
                           bool is_padded) {
  switch (directive->kind) {
  case DIRECTIVE_NUMBER:
    return put_number(out, beam_time_field(time, date, directive->field), directive, is_padded);
  case DIRECTIVE_NAME:
    return beam_put_string(out,
                           beam_directive_name(directive, beam_time_field(time, date, directive->field)));
  case DIRECTIVE_SHORTHAND: return put_format(out, time, date, directive->format);
  case DIRECTIVE_PERCENT: return beam_put_string(out, BEAM_STRING("%"));
  case DIRECTIVE_OFFSET: return beam_put_string(out, BEAM_STRING("+0000"));
  case DIRECTIVE_ZONE: return beam_put_string(out, BEAM_STRING("UTC"));
  case DIRECTIVE_UNIX: return beam_put_int(out, beam_to_unix(time));
  case DIRECTIVE_UNKNOWN: break;
  }
  return NULL;
}

static char *put_format(char *out, int64_t time, BeamDate date, BeamString format) {
  for (const char *at = format.data, *end = at + format.size; out && at < end;) {
    if (*at != '%') {
      *out++ = *at++;
      continue;
    }
    bool is_padded;
    const TimeDirective *directive = beam_take_directive(&at, end, &is_padded);
    out = put_directive(out, time, date, directive, is_padded);
  }
  return out;
}

bool beam_append_time(BeamContext *cx, BeamBuffer *buffer, int64_t time, BeamString format) {
  char *out = beam_buffer_reserve(buffer, format.size * LONGEST_DIRECTIVE / 2);
  char *end = put_format(out, time, beam_date_of_time(time), format);
  if (!end) return beam_check_time_format(cx, format);
  beam_buffer_advance(buffer, end);
  return true;
}

bool beam_format_time(BeamContext *cx, int64_t time, BeamString format, BeamString *result) {
  if (!beam_append_time(cx, beam_text_begin(cx), time, format)) return false;
  *result = beam_text_end(cx);
  return true;
}
