// Quoting strings that are long or need escapes, for output and for messages.
#include "value/quote.h"

#include "value/utf8.h"

enum { LONGEST_ESCAPE = 6, LONGEST_SHOWN = 200 };

static char *put_escape(char *out, uint8_t c) {
  static const char letters['\\' + 1] = {
      ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't', ['"'] = '"', ['\\'] = '\\'};
  const char escape[LONGEST_ESCAPE] = {'\\', letters[c] ? letters[c] : 'u', '0',
                                       '0',  (char)('0' + c / 16),          "0123456789abcdef"[c % 16]};
  memcpy(out, escape, sizeof escape);
  return out + (letters[c] ? 2 : sizeof escape);
}

void beam_append_escaped(BeamBuffer *buffer, BeamString text) {
  char *out = beam_buffer_reserve(buffer, text.size + 2);
  *out++ = '"';
  for (size_t i = 0; i < text.size;) {
    BeamBytes bytes = beam_load_bytes(text.data + i);
    unsigned escapes = beam_escape_mask(bytes, text.size - i);
    beam_store_bytes(out, bytes);
    size_t plain = escapes ? (size_t)__builtin_ctz(escapes) : BEAM_MIN(text.size - i, sizeof bytes);
    out += plain;
    i += plain;
    if (!escapes) continue;
    beam_buffer_advance(buffer, out);
    out = beam_buffer_reserve(buffer, LONGEST_ESCAPE + text.size - i);
    out = put_escape(out, (uint8_t)text.data[i++]);
  }
  *out++ = '"';
  beam_buffer_advance(buffer, out);
}

const char *beam_quoted(BeamContext *cx, BeamString text) {
  size_t size = BEAM_MIN(text.size, (size_t)LONGEST_SHOWN);
  for (int i = 1; i < BEAM_CODE_POINT_TEXT && size < text.size && beam_is_continuation(text.data[size]); i++)
    size--;
  BeamBuffer quoted = {0};
  beam_append_escaped(&quoted, beam_utf8_repair(cx, beam_arena_string(&cx->arena, text.data, size)));
  if (size < text.size) beam_append_cstring(&quoted, "...");
  beam_append_char(&quoted, '\0');
  const char *result = beam_arena_string(&cx->arena, quoted.data, quoted.size).data;
  beam_buffer_free(&quoted);
  return result;
}
