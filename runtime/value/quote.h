// Strings in JSON's quotes, with Python's escapes and non-ASCII characters left as they are.
#pragma once

#include "value/buffer.h"
#include "value/simd.h"

// Which of `bytes`, of which `size` or all count, need an escape.
BEAM_INLINE unsigned beam_escape_mask(BeamBytes bytes, size_t size) {
  return beam_byte_mask((BeamBytes)((bytes < ' ') | (bytes == '"') | (bytes == '\\'))) &
         beam_first_bits(size);
}

void beam_append_escaped(BeamBuffer *buffer, BeamString text);

BEAM_INLINE void beam_append_quoted(BeamBuffer *buffer, BeamString text) {
  BeamBytes bytes = beam_load_bytes(text.data);
  if (BEAM_UNLIKELY(text.size > sizeof bytes || beam_escape_mask(bytes, text.size))) {
    beam_append_escaped(buffer, text);
    return;
  }
  char *out = beam_buffer_reserve(buffer, sizeof bytes + 2);
  beam_store_bytes(out + 1, bytes);
  out[0] = out[text.size + 1] = '"';
  beam_buffer_advance(buffer, out + text.size + 2);
}
