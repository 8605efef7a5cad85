// The parts of JSON parsing that are not inline: escapes, unusual numbers, skipping, and errors.
#include "io/json_read.h"

#include "value/print.h"
#include "value/utf8.h"

#include <ctype.h>

enum { LONGEST_SHOWN = 24 };

BeamJson beam_json_begin_string(BeamContext *cx, BeamString text) {
  char *copy = beam_allocate(cx, text.size + 1);
  *beam_put_string(copy, text) = '\n';
  return beam_json_begin(cx, (BeamString){copy, text.size});
}

const char *beam_json_expected(const BeamJson *json, const char *at, const char *what) {
  if (at >= json->end) {
    beam_set_cause(json->cx,
                   "expected %s, but the JSON ends; each record must be whole, on one line or in one array",
                   what);
    return NULL;
  }
  BeamString found = beam_string_slice(beam_string_between(at, json->end), 0, LONGEST_SHOWN);
  beam_set_cause(json->cx, "expected %s at byte %td of the JSON, but found `%.*s`", what,
                 at - json->start + 1, (int)found.size, found.data);
  for (size_t i = 0; i < json->cx->cause.size; i++)
    if (iscntrl((unsigned char)json->cx->cause.data[i])) json->cx->cause.data[i] = ' ';
  return NULL;
}

const char *beam_json_missing(const BeamJson *json, const char *field) {
  beam_set_cause(json->cx, "the key \"%s\" is missing; to allow that, end the field's type with `?`", field);
  return NULL;
}

const char *beam_json_in_field(const BeamJson *json, BeamString key) {
  BeamContext *cx = json->cx;
  BeamString cause = beam_arena_string(&cx->arena, cx->cause.data, cx->cause.size);
  beam_set_cause(cx, "in %s: %.*s", beam_quoted(cx, key), (int)cause.size, cause.data);
  return NULL;
}

// The four hex digits of the `\u` at `at`, or -1.
static int32_t read_code_unit(const char *at) {
  int32_t unit = at[0] == '\\' && at[1] == 'u' ? 0 : -1;
  for (int i = 2; i < 6 && unit >= 0; i++)
    unit = !isxdigit((unsigned char)at[i])
               ? -1
               : 16 * unit + (at[i] <= '9' ? at[i] - '0' : (at[i] | ' ') - 'a' + 10);
  return unit;
}

// Half a surrogate pair is valid JSON, so it may be skipped, but no string can hold it.
static const char *read_escape(const BeamJson *json, const char *at, BeamBuffer *out) {
  static const char names[] = "\"\\/bfnrt", characters[] = "\"\\/\b\f\n\r\t";
  const char *name = at[1] ? strchr(names, at[1]) : NULL;
  int32_t code_point = name ? characters[name - names] : read_code_unit(at), size = name ? 2 : 6;
  if (code_point < 0) return beam_json_expected(json, at, "a valid escape");
  if (!out) return at + size;
  if (code_point >> 11 == 0xd800 >> 11) {
    int32_t low = read_code_unit(at + 6);
    if (code_point >= 0xdc00 || low >> 10 != 0xdc00 >> 10)
      return beam_json_expected(json, at, "both halves of a surrogate pair");
    code_point = 0x10000 + ((code_point & 0x3ff) << 10 | (low & 0x3ff));
    size = 12;
  }
  beam_buffer_advance(
      out, beam_put_code_point(beam_buffer_reserve(out, BEAM_CODE_POINT_TEXT), (uint32_t)code_point));
  return at + size;
}

const char *beam_json_unescape(const BeamJson *json, const char *at, BeamString *value) {
  if (*at != '"') return beam_json_expected(json, at, "a string");
  BeamBuffer *out = value ? beam_text_begin(json->cx) : NULL;
  for (at++; at;) {
    const char *stop = beam_json_plain_end(at);
    if (out) beam_append_string(out, beam_string_between(at, stop));
    if (*stop == '"' && value) *value = beam_text_end(json->cx);
    if (*stop == '"') return stop + 1;
    at = *stop == '\\'
             ? read_escape(json, stop, out)
             : beam_json_expected(json, stop, "a closing quote, or an escape for a control character");
  }
  return NULL;
}

static const char *skip_digits(const char *at) {
  const char *end = at;
  while (isdigit((unsigned char)*end)) end++;
  return end > at ? end : NULL;
}

// NULL if no number starts at `at`.
static const char *skip_number(const char *at) {
  at += *at == '-';
  at = *at == '0' ? at + 1 : skip_digits(at);
  if (at && *at == '.') at = skip_digits(at + 1);
  if (at && (*at == 'e' || *at == 'E')) at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
  return at;
}

static bool parse_scalar(BeamKind kind, BeamString text, void *value) {
  if (kind == BEAM_KIND_INT) return beam_parse_whole_number(text, value);
  if (kind == BEAM_KIND_FLOAT)
    return beam_parse_float_strict(text, value) && __builtin_isfinite(*(double *)value);
  if (kind == BEAM_KIND_BOOL) return beam_try_bool(text, value);
  return (kind == BEAM_KIND_TIMESTAMP ? beam_try_timestamp : beam_try_duration)(text, value);
}

const char *beam_json_number(const BeamJson *json, const char *at, BeamKind kind, void *value) {
  BeamString text = {at, 0};
  const char *end = *at == '"' ? beam_json_string(json, at, &text) : skip_number(at);
  if (end && *at != '"') text = beam_string_between(at, end);
  if (end && parse_scalar(kind, text, value)) return end;
  return beam_json_expected(json, at,
                            kind == BEAM_KIND_INT ? "a whole number that fits in an int"
                                                  : "a number that fits in a float");
}

static const char *read_quoted(const BeamJson *json, const char *at, BeamKind kind, int64_t *value,
                               const char *what) {
  BeamString text;
  const char *end = *at == '"' ? beam_json_string(json, at, &text) : NULL;
  return end && parse_scalar(kind, text, value) ? end : beam_json_expected(json, at, what);
}

const char *beam_json_timestamp(const BeamJson *json, const char *at, int64_t *value) {
  return read_quoted(json, at, BEAM_KIND_TIMESTAMP, value, "a real ISO 8601 time in the years 1 to 9999");
}

const char *beam_json_duration(const BeamJson *json, const char *at, int64_t *value) {
  return read_quoted(json, at, BEAM_KIND_DURATION, value, "a duration such as \"90s\"");
}

BEAM_INLINE const char *skip_container(const BeamJson *json, const char *at, int depth, char opener) {
  if (depth > BEAM_DEEPEST_JSON) {
    beam_set_cause(json->cx, "the JSON's nesting is deeper than 1,000, which is the limit");
    return NULL;
  }
  for (bool more = beam_json_first(json, &at, opener); more; more = beam_json_next(json, &at, opener)) {
    if (opener == '{' && !(at = beam_json_key(json, at, NULL))) return NULL;
    if (!(at = beam_json_skip(json, at, depth))) return NULL;
  }
  return at;
}

const char *beam_json_skip_any(const BeamJson *json, const char *at, int depth) {
  if (*at == '{') return skip_container(json, at, depth + 1, '{');
  if (*at == '[') return skip_container(json, at, depth + 1, '[');
  if (memcmp(at, "true", 4) == 0 || beam_json_is_null(at)) return at + 4;
  const char *end = memcmp(at, "false", 5) == 0 ? at + 5 : skip_number(at);
  return end ? end : beam_json_expected(json, at, "a value");
}

const char *beam_json_overridden(const BeamJson *json, const char *at, int depth, BeamString key) {
  BeamContext *cx = json->cx;
  BeamString cause = beam_arena_string(&cx->arena, cx->cause.data, cx->cause.size), later;
  const char *end = at = beam_json_skip(json, at, depth);
  while (at && beam_json_next(json, &at, '{') && (at = beam_json_key(json, at, &later))) {
    if (beam_string_equal(later, key)) return end;
    at = beam_json_skip(json, at, depth);
  }
  cx->cause.size = 0;
  beam_append_string(&cx->cause, cause);
  return NULL;
}

// A valid value without the white space between its tokens.
static BeamString minified(BeamContext *cx, BeamString text) {
  unsigned spaces = 0;
  for (size_t at = 0; at < text.size && (*text.data | ' ') == '{'; at += 16)
    spaces |=
        beam_byte_mask((BeamBytes)(beam_load_bytes(text.data + at) <= ' ')) & beam_first_bits(text.size - at);
  if (!spaces) return text;
  char *start = beam_allocate(cx, text.size), *out = start;
  bool in_string = false;
  for (const char *at = text.data; at < text.data + text.size; at++) {
    if (in_string || (uint8_t)*at > ' ') *out++ = *at;
    if (*at == '\\')
      *out++ = *++at;
    else if (*at == '"')
      in_string = !in_string;
  }
  return beam_string_between(start, out);
}

static void add_member(BeamContext *cx, BeamList *pieces, BeamString key, BeamString value) {
  BeamString *member = beam_list_extend(cx, pieces, sizeof(BeamString), 2);
  member[0] = key;
  member[1] = value;
}

const char *beam_json_keep(const BeamJson *json, const char *at, int depth, BeamString key,
                           BeamList *pieces) {
  const char *end = beam_json_skip(json, at, depth);
  if (end) add_member(json->cx, pieces, key, minified(json->cx, beam_string_between(at, end)));
  return end;
}

void beam_json_keep_place(const BeamJson *json, BeamString key, BeamList *pieces) {
  add_member(json->cx, pieces, key, BEAM_STRING(""));
}

void *beam_json_entry(const BeamJson *json, const BeamType *type, BeamDict *dict, BeamString key) {
  BeamKind kind = type->item->fields[0].type->kind;
  int64_t scalar = 0;
  if (kind == BEAM_KIND_STRING) return beam_dict_insert(json->cx, type, dict, &key);
  if (parse_scalar(kind, key, &scalar)) return beam_dict_insert(json->cx, type, dict, &scalar);
  beam_set_cause(json->cx, "this key is not of the dict's key type");
  return NULL;
}
