// The arithmetic that is too long or too rare to inline, and the causes of its failures.
#include "value/number.h"

#include "value/number_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Rounding to more places than the first changes no float; to fewer than the second, it gives zero.
enum { MOST_PLACES = 323, FEWEST_PLACES = -DBL_MAX_10_EXP, ROUNDED_TEXT = MOST_PLACES - FEWEST_PLACES + 16 };

typedef struct {
  char text[BEAM_FLOAT_TEXT + BEAM_SLACK];
} FloatText;

static FloatText show(double x) {
  FloatText shown;
  *beam_put_float(shown.text, x) = '\0';
  return shown;
}

void beam_overflowed(BeamContext *cx, int64_t a, const char *operation, int64_t b) {
  beam_set_cause(cx, "int overflow: %" PRId64 " %s %" PRId64, a, operation, b);
}

void beam_int_divided_by_zero(BeamContext *cx, int64_t a, const char *operation) {
  beam_set_cause(cx, "division by zero: %" PRId64 " %s 0", a, operation);
}

void beam_bad_float(BeamContext *cx, const char *before, double x, const char *after) {
  beam_set_cause(cx, "%s%s%s", before, show(x).text, after);
}

double beam_wide_ratio(int64_t a, int64_t b) {
  // The quotient gets 62 or 63 bits, so its lowest can stand for the remainder in the one rounding.
  int a_shift = __builtin_clzll(beam_magnitude(a) | 1), b_shift = __builtin_clzll(beam_magnitude(b));
  __uint128_t dividend = (__uint128_t)(beam_magnitude(a) << a_shift) << 62;
  uint64_t divisor = beam_magnitude(b) << b_shift, quotient = (uint64_t)(dividend / divisor);
  double scale; // a power of two
  beam_store64(&scale, (uint64_t)(DBL_MAX_EXP - 1 + b_shift - a_shift - 62) << (DBL_MANT_DIG - 1));
  double ratio = (double)(int64_t)(quotient | (quotient * divisor != (uint64_t)dividend)) * scale;
  return (a < 0) != (b < 0) ? -ratio : ratio;
}

static bool crosses_zero(double remainder, double divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0);
}

bool beam_float_floor_divide(BeamContext *cx, double a, double b, double *result) {
  if (b == 0) return beam_bad_float(cx, "division by zero: ", a, " // 0.0"), false;
  double remainder = fmod(a, b);
  double quotient = (a - remainder) / b - crosses_zero(remainder, b), whole = floor(quotient);
  *result = quotient == 0 ? copysign(0, a / b) : whole + (quotient - whole > 0.5);
  return true;
}

bool beam_float_modulo(BeamContext *cx, double a, double b, double *result) {
  if (b == 0) return beam_bad_float(cx, "division by zero: ", a, " % 0.0"), false;
  double remainder = fmod(a, b);
  *result = crosses_zero(remainder, b) ? remainder + b : copysign(remainder, b);
  return true;
}

bool beam_pow(BeamContext *cx, double base, double exponent, double *result) {
  *result = pow(base, exponent);
  bool is_undefined = isnan(*result) || (base == 0 && exponent < 0);
  if (!is_undefined || !isfinite(base) || !isfinite(exponent)) return true;
  return beam_fail(cx, "pow(%s, %s) is undefined", show(base).text, show(exponent).text);
}

static double round_to_places(double magnitude, int places) {
  char text[ROUNDED_TEXT];
  snprintf(text, sizeof text, "%.*f", places, magnitude);
  return strtod(text, NULL);
}

// To a multiple of 10^zeros, which printf cannot do.
static double round_to_tens(double magnitude, int zeros) {
  char text[ROUNDED_TEXT];
  int size = snprintf(text, sizeof text, "%0*.0f", 2 - FEWEST_PLACES, trunc(magnitude));
  char *cut = text + size - zeros;
  bool is_inexact = cut[1 + strspn(cut + 1, "0")] || magnitude != trunc(magnitude);
  if (*cut > '5' || (*cut == '5' && (is_inexact || cut[-1] % 2))) {
    char *digit = cut - 1;
    while (*digit == '9') *digit-- = '0';
    ++*digit;
  }
  memset(cut, '0', (size_t)zeros);
  return strtod(text, NULL);
}

static double round_magnitude(double magnitude, int64_t places) {
  uint64_t scaled;
  if (beam_scale_by_ten(magnitude, places, &scaled) && scaled >> DBL_MANT_DIG == 0)
    return (double)(int64_t)scaled / beam_float_powers_of_ten[places];
  if (!isfinite(magnitude) || places > MOST_PLACES) return magnitude;
  if (places < FEWEST_PLACES) return 0;
  return places >= 0 ? round_to_places(magnitude, (int)places) : round_to_tens(magnitude, (int)-places);
}

bool beam_round_digits(BeamContext *cx, double x, int64_t digits, double *result) {
  *result = copysign(round_magnitude(fabs(x), digits), x);
  if (isfinite(*result) || !isfinite(x)) return true;
  return beam_fail(cx, "round(%s, %" PRId64 ") is too large for a float", show(x).text, digits);
}
