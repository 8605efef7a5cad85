// The parsers of timestamps and durations. An input is a text, then perhaps a line end and a format.
#include "fuzz.h"

#include "value/text.h"
#include "value/time.h"
#include "value/utf8.h"

#include <stdlib.h>

// In a block of its own, so that a read past the slack is caught.
static BeamString copy(const uint8_t *start, const uint8_t *end) {
  size_t size = beam_utf8_valid_prefix((const char *)start, (size_t)(end - start));
  return (BeamString){memcpy(beam_calloc(1, size + BEAM_SLACK), start, size), size};
}

static void check_reads_back(int64_t value, char *(*put)(char *, int64_t),
                             bool (*parse)(BeamString, int64_t *)) {
  char text[BEAM_TIMESTAMP_TEXT + BEAM_SLACK] = "";
  int64_t again;
  assert(parse(beam_string_between(text, put(text, value)), &again) && again == value);
}

static bool parse_iso(BeamString text, int64_t *time) { return beam_try_timestamp(text, time); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const uint8_t *end = data + size, *line_end = memchr(data, '\n', size);
  BeamString text = copy(data, line_end ? line_end : end), format = copy(line_end ? line_end + 1 : end, end);
  BeamContext cx = {0};
  int64_t value;
  if (parse_iso(text, &value)) {
    assert(value == beam_iso_value(text));
    check_reads_back(value, beam_put_timestamp, parse_iso);
    beam_format_time(&cx, value, format, &(BeamString){0});
  }
  if (beam_string_to_timestamp_as(&cx, text, format, &value))
    check_reads_back(value, beam_put_timestamp, parse_iso);
  if (beam_try_duration(text, &value)) check_reads_back(value, beam_put_duration, beam_try_duration);
  beam_context_free(&cx);
  free((void *)text.data);
  free((void *)format.data);
  return 0;
}
