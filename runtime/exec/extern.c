// Strings on their way to and from an `extern fn`.
#include "exec/program.h"

#include "value/utf8.h"

bool beam_to_c_string(BeamContext *cx, BeamString text, const char **result) {
  if (memchr(text.data, '\0', text.size))
    return beam_fail(cx, "%s holds a NUL, so C cannot take it", beam_quoted(cx, text));
  char *copy = beam_allocate(cx, text.size + 1);
  *beam_put_string(copy, text) = '\0';
  *result = copy;
  return true;
}

bool beam_from_c_string(BeamContext *cx, const char *text, BeamString *result) {
  if (!text) return beam_fail(cx, "an extern fn returned NULL instead of a string");
  *result = beam_arena_string(&cx->arena, text, strlen(text));
  return beam_utf8_valid_prefix(result->data, result->size) == result->size ||
         beam_fail(cx, "an extern fn returned %s, which is not valid UTF-8", beam_quoted(cx, *result));
}
