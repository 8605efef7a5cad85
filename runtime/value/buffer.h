// A growing run of bytes, empty when zeroed.
#pragma once

#include "value/base.h"

#include <stdarg.h>

typedef struct {
  char *data;
  size_t size, capacity; // BEAM_SLACK more bytes follow the capacity
} BeamBuffer;

void beam_buffer_grow(BeamBuffer *buffer, size_t extra) BEAM_COLD;
void beam_buffer_free(BeamBuffer *buffer);

// Room for `extra` bytes at the end. Write there, then pass the new end to `beam_buffer_advance`.
BEAM_INLINE char *beam_buffer_reserve(BeamBuffer *buffer, size_t extra) {
  if (BEAM_UNLIKELY(buffer->capacity - buffer->size <= extra)) beam_buffer_grow(buffer, extra);
  return buffer->data + buffer->size;
}

BEAM_INLINE void beam_buffer_advance(BeamBuffer *buffer, const char *end) {
  buffer->size = (size_t)(end - buffer->data);
}

BEAM_INLINE void beam_append_string(BeamBuffer *buffer, BeamString text) {
  beam_buffer_advance(buffer, beam_put_string(beam_buffer_reserve(buffer, text.size), text));
}

BEAM_INLINE void beam_append_char(BeamBuffer *buffer, char c) {
  *beam_buffer_reserve(buffer, 1) = c;
  buffer->size++;
}

// For bytes that have no slack after them.
void beam_append_bytes(BeamBuffer *buffer, const void *data, size_t size);
void beam_append_cstring(BeamBuffer *buffer, const char *text);
void beam_append_printf(BeamBuffer *buffer, const char *format, ...) BEAM_PRINTF(2, 3);
void beam_append_vprintf(BeamBuffer *buffer, const char *format, va_list arguments) BEAM_PRINTF(2, 0);

// The contents, valid until the buffer next changes.
BEAM_INLINE BeamString beam_buffer_string(const BeamBuffer *buffer) {
  return buffer->data ? (BeamString){buffer->data, buffer->size} : BEAM_STRING("");
}
const char *beam_buffer_cstring(BeamBuffer *buffer);
