// Numbers and bools to text and back. A `beam_put_` function returns the end, and may write on the slack.
#pragma once

#include "value/digits.h"
#include "value/number.h"

enum { BEAM_INT_TEXT = 20, BEAM_FLOAT_TEXT = 24, BEAM_BOOL_TEXT = 5 };

BEAM_INLINE char *beam_put_int(char *out, int64_t n) {
  return beam_put_unsigned(beam_put_minus(out, n < 0), beam_magnitude(n));
}

// As Python's `repr`.
char *beam_put_float(char *out, double x);

BEAM_INLINE char *beam_put_bool(char *out, bool value) {
  beam_store64(out, value ? beam_load64("true\0\0\0") : beam_load64("false\0\0"));
  return out + BEAM_BOOL_TEXT - value;
}

// Accepts only `-?digits`, with at most 18 digits.
BEAM_INLINE bool beam_scan_int(BeamString text, int64_t *result) {
  bool is_negative = text.data[0] == '-';
  int64_t magnitude;
  if (BEAM_UNLIKELY(!beam_scan_digits(text.data + is_negative, text.size - is_negative, &magnitude)))
    return false;
  *result = (magnitude ^ -(int64_t)is_negative) + is_negative;
  return true;
}

// `digits[<point>digits]` in 1 to 8 bytes. Dividing two exact values rounds correctly.
BEAM_INLINE bool beam_scan_short_decimal(const char *text, size_t size, char point, double *result) {
  uint64_t word = beam_load_digits(text, size), others = beam_non_digits(word);
  uint64_t mark = others >> 7, ends = UINT64_C(1) << (64 - 8 * size) | UINT64_C(1) << 56;
  word ^= mark * (uint8_t)(point ^ '0');
  if (BEAM_UNLIKELY((mark & (mark - 1)) | (mark & ends) | (word & mark * 0xff))) return false;
  uint64_t whole = word & (mark - (mark != 0));
  unsigned places = 7 - (unsigned)__builtin_ctzll(others | UINT64_C(1) << 63) / 8;
  *result =
      (double)(int64_t)beam_digits_value((word ^ whole) | whole << 8) / beam_float_powers_of_ten[places];
  return true;
}

// The value of `digits[<point>digits]`, or -1 for anything else. An exponent may follow a long fraction.
double beam_long_decimal_value(BeamString text, char point) __attribute__((pure));

// Accepts only `-?digits[<point>digits]`, with an exponent if the fraction has more than three digits.
BEAM_INLINE bool beam_scan_decimal(BeamString text, char point, double *result) {
  bool is_negative = (text.data[0] == '-') & (text.size != 0);
  BeamString rest = {text.data + is_negative, text.size - is_negative};
  double magnitude;
  if (BEAM_LIKELY(rest.size - 1 < 8)) {
    if (!beam_scan_short_decimal(rest.data, rest.size, point, &magnitude)) return false;
  } else if ((magnitude = beam_long_decimal_value(rest, point)) < 0) {
    return false;
  }
  beam_store64(result, beam_float_bits(magnitude) | (uint64_t)is_negative << 63);
  return true;
}

// Any float, `inf` or `nan`, with an optional sign but no spaces or underscores.
bool beam_parse_float_strict(BeamString text, double *result);
// A number that is exactly an int, however it is written: `012`, `12.0`, `1.5e1`.
bool beam_parse_whole_number(BeamString text, int64_t *result);

// Python's `int` and `float`, for ASCII digits.
bool beam_try_int(BeamString text, int64_t *result);
bool beam_try_float(BeamString text, double *result);
// true, false, yes, no, 1 or 0, in any case.
bool beam_try_bool(BeamString text, bool *result);

bool beam_string_to_int(BeamContext *cx, BeamString text, int64_t *result);
bool beam_string_to_float(BeamContext *cx, BeamString text, double *result);
bool beam_string_to_bool(BeamContext *cx, BeamString text, bool *result);
