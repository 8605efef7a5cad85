// Numbers and bools from text, in all the forms that the inline scanners leave.
#include "value/float_shim.h"
#include "value/number_text.h"
#include "value/text.h"

#include <float.h>

// Past this, an exponent outweighs the digits of any string.
#define HUGE_EXPONENT (INT64_MAX / 100)

// This many digits after a point may be a group of thousands, which only the caller can judge.
enum { GROUP_SIZE = 3 };

BEAM_INLINE uint32_t non_digit_bits(const char *text) {
  return beam_byte_mask((BeamBytes)(beam_load_bytes(text) - '0' > 9));
}

// Two vectors at a time, so that the digits of any float take one turn.
BEAM_INLINE size_t count_digits(const char *text, size_t size) {
  for (size_t i = 0; i < size; i += 32) {
    uint32_t others = non_digit_bits(text + i) | non_digit_bits(text + i + 16) << 16;
    if (others) return BEAM_MIN(i + (size_t)__builtin_ctz(others), size);
  }
  return size;
}

static double unbounded_decimal_value(BeamString text, char point) {
  double value;
  return beam_read_float(text.data, text.data + text.size, point, &value) ? value : -1;
}

double beam_long_decimal_value(BeamString text, char point) {
  size_t whole_size = count_digits(text.data, text.size), places = 0;
  const char *after_point = text.data + whole_size + 1;
  if (whole_size == 0) return -1;
  if (whole_size < text.size) {
    places = text.size - whole_size - 1;
    if (after_point[-1] != point || places == 0) return -1;
  }
  size_t fraction_size = count_digits(after_point, places);
  if (fraction_size < places) return fraction_size > GROUP_SIZE ? unbounded_decimal_value(text, point) : -1;
  int64_t digits, fraction = 0;
  if (!beam_scan_digits(text.data, whole_size, &digits) ||
      (places && !beam_scan_digits(after_point, places, &fraction)) ||
      __builtin_mul_overflow(digits, beam_powers_of_ten[places], &digits) ||
      __builtin_add_overflow(digits, fraction, &digits))
    return unbounded_decimal_value(text, point);
  if (whole_size + places <= DBL_DIG) return (double)digits / beam_float_powers_of_ten[places];
  return beam_decimal_value((uint64_t)digits, (int)places);
}

static bool take(BeamString *text, char c) {
  if (text->size == 0 || text->data[0] != c) return false;
  *text = beam_drop_bytes(*text, 1);
  return true;
}

// Whether the optional sign is a minus.
static bool take_sign(BeamString *text) { return !take(text, '+') && take(text, '-'); }

static BeamString take_digits(BeamString *text) {
  BeamString digits = {text->data, count_digits(text->data, text->size)};
  *text = beam_drop_bytes(*text, digits.size);
  return digits;
}

static bool take_exponent(BeamString *text, int64_t *exponent) {
  *exponent = 0;
  if (!take(text, 'e') && !take(text, 'E')) return true;
  bool is_negative = take_sign(text);
  BeamString digits = take_digits(text);
  for (size_t i = 0; i < digits.size && *exponent < HUGE_EXPONENT; i++)
    *exponent = *exponent * 10 + (digits.data[i] - '0');
  if (is_negative) *exponent = -*exponent;
  return digits.size > 0;
}

static bool push_digit(uint64_t *n, char digit) {
  return !__builtin_mul_overflow(*n, 10, n) && !__builtin_add_overflow(*n, digit - '0', n);
}

// `*room` counts down the places that are left before the point. Only zeros may follow it.
static bool push_whole_digits(uint64_t *n, BeamString digits, int64_t *room) {
  for (size_t i = 0; i < digits.size; i++, --*room)
    if (*room > 0 ? !push_digit(n, digits.data[i]) : digits.data[i] != '0') return false;
  return true;
}

static bool apply_sign(uint64_t magnitude, bool is_negative, int64_t *result) {
  *result = (int64_t)(is_negative ? -magnitude : magnitude);
  return magnitude <= (uint64_t)INT64_MAX + is_negative;
}

bool beam_parse_whole_number(BeamString text, int64_t *result) {
  bool is_negative = take_sign(&text);
  BeamString whole = take_digits(&text), fraction = take(&text, '.') ? take_digits(&text) : BEAM_STRING("");
  int64_t exponent;
  if (whole.size + fraction.size == 0 || !take_exponent(&text, &exponent) || text.size) return false;
  uint64_t magnitude = 0;
  int64_t room = (int64_t)whole.size + exponent;
  if (!push_whole_digits(&magnitude, whole, &room) || !push_whole_digits(&magnitude, fraction, &room))
    return false;
  for (; room > 0 && magnitude; room--)
    if (!push_digit(&magnitude, '0')) return false;
  return apply_sign(magnitude, is_negative, result);
}

bool beam_parse_float_strict(BeamString text, double *result) {
  if (take(&text, '+') && take(&text, '-')) return false;
  return beam_read_float(text.data, text.data + text.size, '.', result);
}

static bool is_digit_separator(BeamString text, size_t i) {
  return text.data[i] == '_' && i > 0 && i + 1 < text.size && beam_is_digit(text.data[i - 1]) &&
         beam_is_digit(text.data[i + 1]);
}

bool beam_try_int(BeamString text, int64_t *result) {
  if (beam_scan_int(text, result)) return true;
  text = beam_trim(text);
  bool is_negative = take_sign(&text);
  uint64_t magnitude = 0;
  for (size_t i = 0; i < text.size; i++)
    if (beam_is_digit(text.data[i]) ? !push_digit(&magnitude, text.data[i]) : !is_digit_separator(text, i))
      return false;
  return text.size > 0 && apply_sign(magnitude, is_negative, result);
}

static bool parse_separated_float(BeamString text, double *result) {
  BeamBuffer plain = {0};
  for (size_t i = 0; i < text.size; i++)
    if (!is_digit_separator(text, i)) beam_append_char(&plain, text.data[i]);
  bool is_float = beam_parse_float_strict(beam_buffer_string(&plain), result);
  beam_buffer_free(&plain);
  return is_float;
}

bool beam_try_float(BeamString text, double *result) {
  if (beam_scan_decimal(text, '.', result)) return true;
  text = beam_trim(text);
  return memchr(text.data, '_', text.size) ? parse_separated_float(text, result)
                                           : beam_parse_float_strict(text, result);
}

BEAM_INLINE bool is_word(BeamString text, BeamString word) {
  return text.size == word.size && beam_starts_with_any_case(text, word);
}

bool beam_try_bool(BeamString text, bool *result) {
  text = beam_trim(text);
  *result = is_word(text, BEAM_STRING("true")) || is_word(text, BEAM_STRING("yes")) ||
            is_word(text, BEAM_STRING("1"));
  return *result || is_word(text, BEAM_STRING("false")) || is_word(text, BEAM_STRING("no")) ||
         is_word(text, BEAM_STRING("0"));
}

bool beam_string_to_int(BeamContext *cx, BeamString text, int64_t *result) {
  return beam_try_int(text, result) || beam_fail(cx, "cannot convert %s to an int", beam_quoted(cx, text));
}

bool beam_string_to_float(BeamContext *cx, BeamString text, double *result) {
  return beam_try_float(text, result) || beam_fail(cx, "cannot convert %s to a float", beam_quoted(cx, text));
}

bool beam_string_to_bool(BeamContext *cx, BeamString text, bool *result) {
  return beam_try_bool(text, result) ||
         beam_fail(cx, "cannot convert %s to a bool: expected true, false, yes, no, 1 or 0",
                   beam_quoted(cx, text));
}
