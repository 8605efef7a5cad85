// Indexing one string many times. A cursor remembers where the last index lay, so that a loop over a string's
// characters is linear. It starts zeroed, and must always be given the same text.
#pragma once

#include "value/text.h"

typedef struct {
  size_t index, offset; // of one code point
  size_t ascii_size;    // of the prefix that is known to be ASCII
  int64_t length;       // 0 until it is needed
} BeamCursor;

BEAM_INLINE int64_t beam_cursor_length(BeamCursor *cursor, BeamString text) {
  return cursor->length ? cursor->length : (cursor->length = beam_string_length(text));
}

bool beam_cursor_at(BeamContext *cx, BeamCursor *cursor, BeamString text, int64_t index, BeamString *result);
BeamString beam_cursor_slice(BeamCursor *cursor, BeamString text, int64_t start, int64_t end);
