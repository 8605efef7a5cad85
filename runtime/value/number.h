// Arithmetic with Python's results, except that an int which does not fit in 64 bits is a failure.
#pragma once

#include "value/context.h"

// These set the cause of a failure.
void beam_overflowed(BeamContext *cx, int64_t a, const char *operation, int64_t b) BEAM_COLD;
void beam_int_divided_by_zero(BeamContext *cx, int64_t a, const char *operation) BEAM_COLD;
void beam_bad_float(BeamContext *cx, const char *before, double x, const char *after) BEAM_COLD;

BEAM_INLINE uint64_t beam_magnitude(int64_t n) { return n < 0 ? -(uint64_t)n : (uint64_t)n; }

BEAM_INLINE uint64_t beam_float_bits(double x) { return beam_load64(&x); }

// A normal float's magnitude is its significand / 2^(its fraction bits).
BEAM_INLINE uint64_t beam_significand(double x) { return beam_float_bits(x) << 12 >> 12 | UINT64_C(1) << 52; }
BEAM_INLINE int beam_fraction_bits(double x) { return 1075 - (int)(beam_float_bits(x) >> 52 & 0x7ff); }

// As in Python, the first wins a tie or a comparison with NaN.
BEAM_INLINE int64_t beam_int_min(int64_t a, int64_t b) { return b < a ? b : a; }
BEAM_INLINE int64_t beam_int_max(int64_t a, int64_t b) { return b > a ? b : a; }
BEAM_INLINE double beam_float_min(double a, double b) { return b < a ? b : a; }
BEAM_INLINE double beam_float_max(double a, double b) { return b > a ? b : a; }

// Not a cast, since C compilers warn of `(int64_t)b == 2`.
BEAM_INLINE int64_t beam_bool_to_int(bool value) { return value; }

BEAM_INLINE bool beam_int_add(BeamContext *cx, int64_t a, int64_t b, int64_t *result) {
  if (BEAM_LIKELY(!__builtin_add_overflow(a, b, result))) return true;
  beam_overflowed(cx, a, "+", b);
  return false;
}

BEAM_INLINE bool beam_int_subtract(BeamContext *cx, int64_t a, int64_t b, int64_t *result) {
  if (BEAM_LIKELY(!__builtin_sub_overflow(a, b, result))) return true;
  beam_overflowed(cx, a, "-", b);
  return false;
}

BEAM_INLINE bool beam_int_multiply(BeamContext *cx, int64_t a, int64_t b, int64_t *result) {
  if (BEAM_LIKELY(!__builtin_mul_overflow(a, b, result))) return true;
  beam_overflowed(cx, a, "*", b);
  return false;
}

BEAM_INLINE bool beam_int_negate(BeamContext *cx, int64_t n, int64_t *result) {
  if (BEAM_UNLIKELY(n == INT64_MIN)) return beam_fail(cx, "int overflow: -(-9223372036854775808)");
  *result = -n;
  return true;
}

BEAM_INLINE bool beam_int_abs(BeamContext *cx, int64_t n, int64_t *result) {
  if (BEAM_UNLIKELY(n == INT64_MIN)) return beam_fail(cx, "int overflow: abs(-9223372036854775808)");
  *result = n < 0 ? -n : n;
  return true;
}

// `a // b` and `a % b`, where `b` is positive.
BEAM_INLINE int64_t beam_floor_quotient(int64_t a, int64_t b) {
  if (__builtin_constant_p(b) && !(b & (b - 1))) return a >> __builtin_ctzll((uint64_t)b);
  int64_t sign = a >> 63;
  return (int64_t)((uint64_t)(a ^ sign) / (uint64_t)b) ^ sign;
}

BEAM_INLINE int64_t beam_floor_remainder(int64_t a, int64_t b) {
  if (__builtin_constant_p(b) && !(b & (b - 1))) return a & (b - 1);
  // A branch is off the critical path, and tells the compiler the result's range.
  if (BEAM_LIKELY(a >= 0)) return (int64_t)((uint64_t)a % (uint64_t)b);
  int64_t remainder = a % b;
  return remainder + (remainder >> 63 & b);
}

BEAM_INLINE bool beam_check_int_divisor(BeamContext *cx, int64_t a, const char *operation, int64_t b) {
  if (BEAM_LIKELY(b != 0)) return true;
  beam_int_divided_by_zero(cx, a, operation);
  return false;
}

// For the divisions whose result is an int, which has no room for -INT64_MIN.
BEAM_INLINE bool beam_check_quotient(BeamContext *cx, int64_t a, const char *operation, int64_t b) {
  if (BEAM_LIKELY(b != -1 || a != INT64_MIN)) return beam_check_int_divisor(cx, a, operation, b);
  beam_overflowed(cx, a, operation, b);
  return false;
}

BEAM_INLINE bool beam_int_floor_divide(BeamContext *cx, int64_t a, int64_t b, int64_t *result) {
  if (BEAM_LIKELY(b > 0))
    *result = beam_floor_quotient(a, b);
  else if (beam_check_quotient(cx, a, "//", b))
    *result = a / b - (a % b > 0);
  else
    return false;
  return true;
}

BEAM_INLINE bool beam_int_modulo(BeamContext *cx, int64_t a, int64_t b, int64_t *result) {
  if (!beam_check_int_divisor(cx, a, "%", b)) return false;
  if (BEAM_LIKELY(b > 0))
    *result = beam_floor_remainder(a, b);
  else
    *result = b == -1 ? 0 : a % b + (a % b > 0 ? b : 0);
  return true;
}

double beam_wide_ratio(int64_t a, int64_t b) __attribute__((const));

// `a / b` rounded once, where `b` is not zero.
BEAM_INLINE double beam_ratio(int64_t a, int64_t b) {
  bool are_exact_as_floats = (beam_magnitude(a) | beam_magnitude(b)) >> 53 == 0;
  return BEAM_LIKELY(are_exact_as_floats) ? (double)a / (double)b : beam_wide_ratio(a, b);
}

BEAM_INLINE bool beam_int_divide(BeamContext *cx, int64_t a, int64_t b, double *result) {
  if (!beam_check_int_divisor(cx, a, "/", b)) return false;
  *result = beam_ratio(a, b);
  return true;
}

BEAM_INLINE bool beam_float_divide(BeamContext *cx, double a, double b, double *result) {
  if (BEAM_UNLIKELY(b == 0)) return beam_bad_float(cx, "division by zero: ", a, " / 0.0"), false;
  *result = a / b;
  return true;
}

bool beam_float_floor_divide(BeamContext *cx, double a, double b, double *result);
bool beam_float_modulo(BeamContext *cx, double a, double b, double *result);
bool beam_pow(BeamContext *cx, double base, double exponent, double *result);
bool beam_round_digits(BeamContext *cx, double x, int64_t digits, double *result);

BEAM_INLINE double beam_exp(double x) { return __builtin_exp(x); }
BEAM_INLINE double beam_float_abs(double x) { return __builtin_fabs(x); }

BEAM_INLINE bool beam_sqrt(BeamContext *cx, double x, double *result) {
  if (BEAM_UNLIKELY(x < 0)) return beam_bad_float(cx, "sqrt(", x, ") is undefined"), false;
  *result = __builtin_sqrt(x);
  return true;
}

BEAM_INLINE bool beam_log(BeamContext *cx, double x, double *result) {
  if (BEAM_UNLIKELY(x <= 0)) return beam_bad_float(cx, "log(", x, ") is undefined"), false;
  *result = __builtin_log(x);
  return true;
}

BEAM_INLINE bool beam_float_to_int(BeamContext *cx, double x, int64_t *result) {
  if (BEAM_UNLIKELY(!(x >= -0x1p63 && x < 0x1p63)))
    return beam_bad_float(cx, "cannot convert ", x, " to an int"), false;
  *result = (int64_t)x;
  return true;
}

// Baseline x86-64 has no rounding instruction, so these avoid the calls that floor() and rint() would be.
BEAM_INLINE bool beam_floor(BeamContext *cx, double x, int64_t *result) {
  if (!beam_float_to_int(cx, x, result)) return false;
  *result -= x < (double)*result;
  return true;
}

BEAM_INLINE bool beam_ceil(BeamContext *cx, double x, int64_t *result) {
  if (!beam_float_to_int(cx, x, result)) return false;
  *result += x > (double)*result;
  return true;
}

BEAM_INLINE bool beam_round(BeamContext *cx, double x, int64_t *result) {
  double no_fraction = __builtin_copysign(0x1p52, x);
  return beam_float_to_int(cx, __builtin_fabs(x) < 0x1p52 ? x + no_fraction - no_fraction : x, result);
}

// -1, 0 or 1 as `a` is below, equal to or above `b`, exactly; 2 if `b` is NaN.
BEAM_INLINE int beam_compare_int_float(int64_t a, double b) {
  double rounded = (double)a;
  if (rounded != b) return rounded < b ? -1 : rounded > b ? 1 : 2;
  if (b == 0x1p63) return -1;
  return (a > (int64_t)b) - (a < (int64_t)b);
}
