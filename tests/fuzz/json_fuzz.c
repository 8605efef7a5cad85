// The JSON reader: lines and arrays, and the pieces that generated parsers are made of.
#include "fuzz.h"

#include "io/json_read.h"
#include "value/utf8.h"

static BeamSource *open_json(BeamReadSettings settings) {
  static const BeamStep step = {"ReadFromJson", "fuzz"};
  static const BeamType type = {.kind = BEAM_KIND_RECORD};
  return beam_json_source(&step, &type, settings);
}

// Whatever a typed parser accepts, skipping accepts too, and to the same end.
static const char *parse_every_way(const BeamJson *json, const char *at) {
  BeamList kept = {0};
  BeamString text = BEAM_STRING("");
  const char *end = beam_json_keep(json, at, 1, BEAM_STRING("key"), &kept);
  const char *typed[] = {
      beam_json_int(json, at, &(int64_t){0}),       beam_json_float(json, at, &(double){0}),
      beam_json_timestamp(json, at, &(int64_t){0}), beam_json_bool(json, at, &(bool){0}),
      beam_json_duration(json, at, &(int64_t){0}),  beam_json_string(json, at, &text)};
  for (size_t i = 0; i < sizeof typed / sizeof *typed; i++) assert(!typed[i] || typed[i] == end);
  assert(end <= json->end && beam_utf8_valid_prefix(text.data, text.size) == text.size);
  return end;
}

// A guess that is taken gives what reading the key does.
static const char *parse_key(const BeamJson *json, const char *start, BeamJsonGuess *guess) {
  BeamString key = BEAM_STRING(""), guessed;
  const char *value = beam_json_key(json, start, &key), *at = start;
  if (beam_json_guessed_key(json, &at, guess, &guessed))
    assert(at == value && beam_string_equal(key, guessed));
  if (!value) return beam_json_key(json, start, NULL); // half a surrogate pair can be skipped, but not read
  *guess = beam_json_guess(start, key, 0);
  return value;
}

static bool parse_object(const BeamJson *json) {
  const char *at = json->start;
  BeamJsonGuess guess = {0};
  for (bool more = beam_json_first(json, &at, '{'); more; more = beam_json_next(json, &at, '{'))
    if (!(at = parse_key(json, at, &guess)) || !(at = parse_every_way(json, at))) return false;
  return beam_json_ends(json, at);
}

static void describe_records(BeamContext *cx, BeamBuffer *out) {
  for (BeamLines lines = beam_lines(cx); beam_next_json(cx, &lines);) {
    BeamJson json = beam_json_begin(cx, lines.line);
    bool is_object = lines.is_sound && parse_object(&json);
    if (lines.is_sound && *json.start == '{')
      assert(is_object == beam_json_ends(&json, beam_json_skip(&json, json.start, 0)));
    beam_append_printf(out, "\n%lld %d ", (long long)beam_source_line(cx), is_object);
    beam_append_string(out, lines.line);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_reader((FuzzReader){open_json, describe_records}, data, size);
  return 0;
}
