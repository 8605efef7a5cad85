// Checking, repairing, reading and writing UTF-8.
#pragma once

#include "value/context.h"

enum { BEAM_CODE_POINT_TEXT = 4 };

BEAM_INLINE bool beam_is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

// The size of the longest prefix that is ASCII, or valid UTF-8. These need no slack.
size_t beam_ascii_prefix(const char *data, size_t size) __attribute__((pure));
size_t beam_utf8_valid_prefix(const char *data, size_t size) __attribute__((pure));

// With U+FFFD for what is invalid, as Python's errors="replace".
BeamString beam_utf8_repair(BeamContext *cx, BeamString bytes);

char *beam_put_code_point(char *out, uint32_t code_point);

BEAM_INLINE size_t beam_sequence_size(uint8_t lead) {
  return 1u + (lead >= 0x80) + (lead >= 0xe0) + (lead >= 0xf0);
}

// Moves `*text`, which is valid and has slack, past one code point. Sizes mix, so nothing branches on them.
BEAM_INLINE uint32_t beam_take_code_point(const char **text) {
  uint8_t lead = (uint8_t)(*text)[0];
  size_t size = beam_sequence_size(lead);
  uint32_t bits = lead & 0xffu >> size;
  for (int i = 1; i < BEAM_CODE_POINT_TEXT; i++) bits = bits << 6 | ((*text)[i] & 0x3f);
  *text += size;
  return bits >> 6 * (BEAM_CODE_POINT_TEXT - size);
}
