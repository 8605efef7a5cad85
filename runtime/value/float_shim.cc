// Dragonbox and fast_float for C. Nothing here may need the C++ library at link time.
#include "value/float_shim.h"

// This one check of UBSan's would need it.
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("function"))), apply_to = function)
#endif

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

BeamDecimal beam_shortest_decimal(double x) {
  auto decimal = jkj::dragonbox::to_decimal(x, jkj::dragonbox::policy::sign::ignore);
  return {decimal.significand, decimal.exponent};
}

bool beam_read_float(const char *start, const char *end, char point, double *result) {
  fast_float::parse_options options(fast_float::chars_format::general, point);
  auto outcome = fast_float::from_chars_advanced(start, end, *result, options);
  // Overflow gives inf, as in Python, but Python has no "nan(...)".
  return outcome.ec != std::errc::invalid_argument && outcome.ptr == end && end[-1] != ')';
}

double beam_decimal_value(uint64_t digits, int places) {
  double value;
  fast_float::to_float(false, fast_float::compute_float<fast_float::binary_format<double>>(-places, digits),
                       value);
  return value;
}

#ifdef __clang__
#pragma clang attribute pop
#endif
