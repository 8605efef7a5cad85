// Growing byte buffers.
#include "value/buffer.h"

#include <stdio.h>
#include <stdlib.h>

void beam_buffer_grow(BeamBuffer *buffer, size_t extra) {
  if (extra > SIZE_MAX / 4) beam_die("out of memory");
  buffer->capacity = BEAM_MAX(2 * buffer->capacity, buffer->size + extra + 64);
  buffer->data = beam_realloc(buffer->data, buffer->capacity + BEAM_SLACK);
}

void beam_buffer_free(BeamBuffer *buffer) {
  free(buffer->data);
  *buffer = (BeamBuffer){0};
}

void beam_append_bytes(BeamBuffer *buffer, const void *data, size_t size) {
  if (size == 0) return;
  memcpy(beam_buffer_reserve(buffer, size), data, size);
  buffer->size += size;
}

void beam_append_cstring(BeamBuffer *buffer, const char *text) {
  beam_append_bytes(buffer, text, strlen(text));
}

void beam_append_vprintf(BeamBuffer *buffer, const char *format, va_list arguments) {
  for (size_t room = 128;;) {
    va_list copy;
    va_copy(copy, arguments);
    size_t size = (size_t)vsnprintf(beam_buffer_reserve(buffer, room), room, format, copy);
    va_end(copy);
    if (size < room) {
      buffer->size += size;
      return;
    }
    room = size + 1;
  }
}

void beam_append_printf(BeamBuffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  beam_append_vprintf(buffer, format, arguments);
  va_end(arguments);
}

const char *beam_buffer_cstring(BeamBuffer *buffer) {
  *beam_buffer_reserve(buffer, 1) = '\0';
  return buffer->data;
}
