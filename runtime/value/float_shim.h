// What the runtime uses of Dragonbox and fast_float, which are C++.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  uint64_t digits;
  int exponent;
} BeamDecimal;

// The shortest digits * 10^exponent that reads back as `x`, which is finite and positive.
BeamDecimal beam_shortest_decimal(double x);

// Whether all the text is a float, which may have a minus sign but not a plus.
bool beam_read_float(const char *start, const char *end, char point, double *result);

// The float nearest to `digits` / 10^places, for at most 27 places.
double beam_decimal_value(uint64_t digits, int places);

#ifdef __cplusplus
}
#endif
