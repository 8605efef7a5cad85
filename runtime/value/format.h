// The format specs of f-strings: Python's `[[fill]align][sign][0][width][grouping][.precision][type]`.
#pragma once

#include "value/context.h"

enum { BEAM_FORMAT_LIMIT = 10000 }; // on width and precision

typedef enum { BEAM_FORMAT_INT, BEAM_FORMAT_FLOAT, BEAM_FORMAT_TEXT } BeamFormatOf;

// All ints, so that the compiler can print one as an initialiser.
typedef struct {
  int fill;      // a code point
  int align;     // one of < > ^ =
  int sign;      // what goes before a number that is not negative: +, a space or 0
  int width;     // in code points
  int grouping;  // a comma, _ or 0
  int precision; // or -1
  int type;      // a letter, % or 0
} BeamFormat;

bool beam_parse_format(BeamContext *cx, BeamString spec, BeamFormatOf of, BeamFormat *result);

// These append, in a format that was parsed for their type.
void beam_format_int(BeamBuffer *buffer, int64_t n, const BeamFormat *format);
void beam_format_float(BeamBuffer *buffer, double x, const BeamFormat *format);
void beam_format_string(BeamBuffer *buffer, BeamString text, const BeamFormat *format);
