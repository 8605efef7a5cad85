// The pieces that generated JSON parsers are made of.
//
// Each takes the position at which a value starts and returns the position after it, or NULL with the cause
// in the context. A record's text is followed by a byte that cannot continue it, so nothing checks for the
// end except the skipping of white space.
#pragma once

#include "value/dict.h"
#include "value/number_text.h"
#include "value/rest.h"
#include "value/text.h"

enum { BEAM_DEEPEST_JSON = 1000 };

typedef struct {
  BeamContext *cx;
  const char *start, *end;
} BeamJson;

// These set the cause and return NULL.
const char *beam_json_expected(const BeamJson *json, const char *at, const char *what) BEAM_COLD;
const char *beam_json_missing(const BeamJson *json, const char *field) BEAM_COLD;
const char *beam_json_in_field(const BeamJson *json, BeamString key) BEAM_COLD;

BEAM_INLINE const char *beam_json_space(const BeamJson *json, const char *at) {
  while (BEAM_UNLIKELY((uint8_t)*at <= ' ') && at < json->end &&
         (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
    at++;
  return at;
}

BEAM_INLINE BeamJson beam_json_begin(BeamContext *cx, BeamString record) {
  BeamJson json = {cx, record.data, record.data + record.size};
  json.start = beam_json_space(&json, json.start);
  return json;
}
// For text that is not a line of a file: it is copied, to put a line end after it.
BeamJson beam_json_begin_string(BeamContext *cx, BeamString text);

// Whether `at`, which a parser returned, is the end of the text.
BEAM_INLINE bool beam_json_ends(const BeamJson *json, const char *at) {
  if (BEAM_UNLIKELY(!at)) return false;
  if (BEAM_LIKELY((at = beam_json_space(json, at)) == json->end)) return true;
  beam_json_expected(json, at,
                     at[-1] == '\r' ? "an LF, as a lone CR ends no line," : "the end of the record");
  return false; // in plain sight, or gcc takes all that follows a record for cold
}

// The first quote, backslash or control character from `at`.
BEAM_INLINE const char *beam_json_plain_end(const char *at) {
  for (;; at += 16) {
    BeamBytes bytes = beam_load_bytes(at);
    unsigned stops = beam_byte_mask((BeamBytes)((bytes == '"') | (bytes == '\\') | (bytes < ' ')));
    if (BEAM_LIKELY(stops)) return at + __builtin_ctz(stops);
  }
}

// Any string. `value` is NULL if it is only to be checked.
const char *beam_json_unescape(const BeamJson *json, const char *at, BeamString *value);

BEAM_INLINE const char *beam_json_string(const BeamJson *json, const char *at, BeamString *value) {
  const char *end = BEAM_LIKELY(*at == '"') ? beam_json_plain_end(at + 1) : at;
  if (BEAM_LIKELY(*end == '"')) {
    if (value) *value = beam_string_between(at + 1, end);
    return end + 1;
  }
  BeamString unescaped = {0};
  at = beam_json_unescape(json, at, value ? &unescaped : NULL);
  if (value) *value = unescaped;
  return at;
}

// The first byte from `at` that is not a digit, looking at no more than 16.
BEAM_INLINE const char *beam_json_digits_end(const char *at) {
  return at + __builtin_ctz(~beam_byte_mask((BeamBytes)(beam_load_bytes(at) - '0' < 10)));
}

// The end of a number with no exponent and at most 15 digits on each side of its point; otherwise NULL.
BEAM_INLINE const char *beam_json_plain_number(const char *at) {
  const char *digits = at + (*at == '-'), *end = beam_json_digits_end(digits);
  if (BEAM_UNLIKELY(end == digits || (*digits == '0' && end > digits + 1))) return NULL;
  if (*end == '.') {
    digits = end + 1;
    if (BEAM_UNLIKELY((end = beam_json_digits_end(digits)) == digits)) return NULL;
  }
  return BEAM_UNLIKELY(end - digits == 16 || (*end | ('e' - 'E')) == 'e') ? NULL : end;
}

// Any number, quoted or not, into an int64_t or a double.
const char *beam_json_number(const BeamJson *json, const char *at, BeamKind kind, void *value);

BEAM_INLINE const char *beam_json_int(const BeamJson *json, const char *at, int64_t *value) {
  const char *end = beam_json_plain_number(at);
  return BEAM_LIKELY(end && beam_scan_int(beam_string_between(at, end), value))
             ? end
             : beam_json_number(json, at, BEAM_KIND_INT, value);
}

BEAM_INLINE const char *beam_json_float(const BeamJson *json, const char *at, double *value) {
  const char *end = beam_json_plain_number(at);
  return BEAM_LIKELY(end && beam_scan_decimal(beam_string_between(at, end), '.', value))
             ? end
             : beam_json_number(json, at, BEAM_KIND_FLOAT, value);
}

BEAM_INLINE const char *beam_json_bool(const BeamJson *json, const char *at, bool *value) {
  *value = memcmp(at, "true", 4) == 0;
  return BEAM_LIKELY(*value | (memcmp(at, "false", 5) == 0)) ? at + 5 - *value
                                                             : beam_json_expected(json, at, "true or false");
}

const char *beam_json_timestamp(const BeamJson *json, const char *at, int64_t *value);
const char *beam_json_duration(const BeamJson *json, const char *at, int64_t *value);

BEAM_INLINE bool beam_json_is_null(const char *at) { return memcmp(at, "null", 4) == 0; }

// Steps through the object or array that `opener` starts: true if `*at` is now at a member or an item. At the
// end `*at` follows the closing bracket, or is NULL on failure.
BEAM_INLINE bool beam_json_first(const BeamJson *json, const char **at, char opener) {
  if (BEAM_UNLIKELY(**at != opener))
    return (*at = beam_json_expected(json, *at, opener == '{' ? "an object" : "an array")), false;
  *at = beam_json_space(json, *at + 1);
  return **at != opener + 2 || (++*at, false); // in ASCII, a closing bracket is two after its opener
}

BEAM_INLINE bool beam_json_next(const BeamJson *json, const char **at, char opener) {
  if (BEAM_UNLIKELY(**at != ',')) *at = beam_json_space(json, *at);
  if (**at == ',') return (*at = beam_json_space(json, *at + 1)), true;
  *at = BEAM_LIKELY(**at == opener + 2)
            ? *at + 1
            : beam_json_expected(json, *at, opener == '{' ? "`,` or `}`" : "`,` or `]`");
  return false;
}

// Reads a member's key and returns where its value starts.
BEAM_INLINE const char *beam_json_key(const BeamJson *json, const char *at, BeamString *key) {
  if (BEAM_UNLIKELY(!(at = beam_json_string(json, at, key)))) return NULL;
  if (BEAM_UNLIKELY(*at != ':') && *(at = beam_json_space(json, at)) != ':')
    return beam_json_expected(json, at, "`:`");
  return beam_json_space(json, at + 1);
}

// Records tend to have the same keys in the same order. So a parser remembers the key that it last saw in
// each place, and while that is right it neither scans the key nor looks it up.
typedef struct {
  BeamBytes text[2]; // from the opening quote to the colon
  uint32_t bits;     // one for each of those bytes; none if there is no guess
  uint32_t size;     // of the key
  int field;
} BeamJsonGuess;

typedef BeamJsonGuess BeamJsonGuesses[UINT8_MAX + 1];

// Like `beam_json_key`, but false with nothing changed if the guess is wrong.
BEAM_INLINE bool beam_json_guessed_key(const BeamJson *json, const char **at, const BeamJsonGuess *guess,
                                       BeamString *key) {
  uint32_t same = beam_byte_mask((BeamBytes)(beam_load_bytes(*at) == guess->text[0])) |
                  beam_byte_mask((BeamBytes)(beam_load_bytes(*at + 16) == guess->text[1])) << 16;
  if (BEAM_UNLIKELY((guess->bits & ~same) || !guess->bits)) return false;
  *key = (BeamString){*at + 1, guess->size};
  *at = beam_json_space(json, *at + guess->size + 3);
  return true;
}

// `key` was read from `start`.
BEAM_INLINE BeamJsonGuess beam_json_guess(const char *start, BeamString key, int field) {
  bool is_plain = key.data == start + 1 && key.size + 3 <= 32 && start[key.size + 2] == ':';
  return (BeamJsonGuess){{beam_load_bytes(start), beam_load_bytes(start + 16)},
                         is_plain ? UINT32_MAX >> (29 - key.size) : 0,
                         (uint32_t)key.size,
                         field};
}

// Checks a value that is inside `depth` brackets.
const char *beam_json_skip_any(const BeamJson *json, const char *at, int depth);

BEAM_INLINE const char *beam_json_skip(const BeamJson *json, const char *at, int depth) {
  if (*at == '"') return beam_json_string(json, at, NULL);
  const char *end = *at <= '9' ? beam_json_plain_number(at) : NULL;
  return end ? end : beam_json_skip_any(json, at, depth);
}

// For a member whose value at `at` was refused. If the key comes again, that one counts, so this returns the
// end of the value; otherwise NULL, with the cause as it was.
const char *beam_json_overridden(const BeamJson *json, const char *at, int depth, BeamString key) BEAM_COLD;

// These add to an open record's BeamRest: an undeclared member, once checked, or a declared one's place.
const char *beam_json_keep(const BeamJson *json, const char *at, int depth, BeamString key, BeamList *pieces);
void beam_json_keep_place(const BeamJson *json, BeamString key, BeamList *pieces);

// The place for the value of a dict's member, or NULL if the key is not of the dict's key type.
void *beam_json_entry(const BeamJson *json, const BeamType *type, BeamDict *dict, BeamString key);
