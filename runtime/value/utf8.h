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
// Moves `*text`, which is valid, past one code point.
uint32_t beam_take_code_point(const char **text);
