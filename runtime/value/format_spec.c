// Parsing a format spec, and checking that it suits a type.
#include "value/format.h"
#include "value/text.h"
#include "value/utf8.h"

static const struct {
  const char *name, *types;
} subjects[] = {
    [BEAM_FORMAT_INT] = {.name = "an int", .types = "dxXobfFeEgG%"},
    [BEAM_FORMAT_FLOAT] = {.name = "a float", .types = "fFeEgG%"},
    [BEAM_FORMAT_TEXT] = {.name = "text", .types = "s"},
};

static bool is_one_of(int c, const char *choices) { return c && strchr(choices, c); }

// The next character if it is among `choices`, or else 0.
static int take(BeamString *spec, const char *choices) {
  if (spec->size == 0 || !is_one_of(spec->data[0], choices)) return 0;
  *spec = beam_drop_bytes(*spec, 1);
  return spec->data[-1];
}

// -1 if there is none. One past the limit stays past it.
static int take_number(BeamString *spec) {
  int n = -1;
  for (int digit; (digit = take(spec, "0123456789"));)
    if (n <= BEAM_FORMAT_LIMIT) n = BEAM_MAX(n, 0) * 10 + (digit - '0');
  return n;
}

// Whether there is a fill.
static bool take_alignment(BeamString *spec, BeamFormat *format) {
  BeamString rest = beam_string_slice(*spec, 1, INT64_MAX);
  bool has_fill = (format->align = take(&rest, "<>^="));
  if (has_fill) {
    format->fill = (int)beam_take_code_point(&spec->data);
    *spec = rest;
  } else {
    format->align = take(spec, "<>^=");
  }
  return has_fill;
}

// Reads all but the type. False if a point has no precision after it.
static bool take_layout(BeamString *spec, bool is_number, BeamFormat *format) {
  bool has_fill = take_alignment(spec, format);
  format->sign = take(spec, "+- ");
  bool has_zero = !has_fill && take(spec, "0");
  if (!has_fill) format->fill = has_zero ? '0' : ' ';
  if (!format->align) format->align = !is_number ? '<' : has_zero ? '=' : '>';
  int width = take_number(spec);
  format->width = BEAM_MAX(width, 0);
  format->grouping = take(spec, ",_");
  format->precision = -1;
  return !take(spec, ".") || (format->precision = take_number(spec)) >= 0;
}

// Why the parts do not go together, or NULL.
static const char *conflict(const BeamFormat *format, BeamFormatOf of) {
  if (format->width > BEAM_FORMAT_LIMIT || format->precision > BEAM_FORMAT_LIMIT)
    return "width and precision are at most 10,000";
  if (of == BEAM_FORMAT_TEXT && (format->sign || format->grouping || format->align == '='))
    return "a sign, grouping and `=` are only for numbers";
  if (of == BEAM_FORMAT_INT && format->precision >= 0 &&
      !is_one_of(format->type, subjects[BEAM_FORMAT_FLOAT].types))
    return "a precision needs a float type, as in .2f";
  if (format->grouping == ',' && is_one_of(format->type, "xXob"))
    return "only `_` groups digits that are not decimal";
  return NULL;
}

bool beam_parse_format(BeamContext *cx, BeamString spec, BeamFormatOf of, BeamFormat *result) {
  BeamString rest = spec;
  bool has_layout = take_layout(&rest, of != BEAM_FORMAT_TEXT, result);
  result->type = take(&rest, subjects[of].types);
  if (!has_layout || rest.size)
    return beam_fail(
        cx,
        "bad format %s for %s: expected [[fill]align][sign][0][width][,][.precision] and at most one of `%s`",
        beam_quoted(cx, spec), subjects[of].name, subjects[of].types);
  const char *reason = conflict(result, of);
  if (reason)
    return beam_fail(cx, "bad format %s for %s: %s", beam_quoted(cx, spec), subjects[of].name, reason);
  if (result->sign == '-') result->sign = 0;
  return true;
}
