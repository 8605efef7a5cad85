// A thread's context and the causes of failures.
#include "value/context.h"

void beam_context_free(BeamContext *cx) {
  beam_arena_free(&cx->arena);
  beam_buffer_free(&cx->scratch);
  beam_buffer_free(&cx->cause);
}

void beam_set_cause(BeamContext *cx, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  cx->cause.size = 0;
  beam_append_vprintf(&cx->cause, format, arguments);
  va_end(arguments);
}
