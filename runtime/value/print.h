// Values as text and as JSON.
#pragma once

#include "value/number_text.h"
#include "value/quote.h"
#include "value/time.h"
#include "value/type.h"

BEAM_INLINE void beam_append_int(BeamBuffer *out, int64_t value) {
  beam_buffer_advance(out, beam_put_int(beam_buffer_reserve(out, BEAM_INT_TEXT), value));
}

BEAM_INLINE void beam_append_float(BeamBuffer *out, double value) {
  beam_buffer_advance(out, beam_put_float(beam_buffer_reserve(out, BEAM_FLOAT_TEXT), value));
}

BEAM_INLINE void beam_append_bool(BeamBuffer *out, bool value) {
  beam_buffer_advance(out, beam_put_bool(beam_buffer_reserve(out, sizeof "false"), value));
}

BEAM_INLINE void beam_append_timestamp(BeamBuffer *out, int64_t value) {
  beam_buffer_advance(out, beam_put_timestamp(beam_buffer_reserve(out, BEAM_TIMESTAMP_TEXT), value));
}

BEAM_INLINE void beam_append_duration(BeamBuffer *out, int64_t value) {
  beam_buffer_advance(out, beam_put_duration(beam_buffer_reserve(out, BEAM_DURATION_TEXT), value));
}

// The value's text: its literal, except that a string on its own is bare.
void beam_append_text(BeamBuffer *out, const BeamType *type, const void *value);

// The value's literal for a message, cut short if it is long. It lives in the arena.
const char *beam_describe(BeamContext *cx, const BeamType *type, const void *value) BEAM_COLD;

// These fail on NaN and infinity.
bool beam_append_json(BeamContext *cx, BeamBuffer *out, const BeamType *type, const void *value);

BEAM_INLINE bool beam_append_json_float(BeamContext *cx, BeamBuffer *out, double value) {
  if (BEAM_UNLIKELY(!__builtin_isfinite(value)))
    return beam_fail(cx, "JSON cannot hold %s", value > 0 ? "inf" : value < 0 ? "-inf" : "nan");
  beam_append_float(out, value);
  return true;
}
