// Indexing, trimming, replacing and joining strings.
#include "value/text.h"

#include "value/utf8.h"

#include <inttypes.h>

// Which of the 16 bytes at `data` start a code point.
BEAM_INLINE BeamBytes starts_at(const char *data) {
  return (BeamBytes)((beam_load_bytes(data) & 0xc0) != 0x80);
}

int64_t beam_count_code_points(BeamString text) {
  size_t count = 0, at = 0;
  for (; at + 16 < text.size; at += 16) count += beam_count_passed(starts_at(text.data + at));
  return (int64_t)(count + beam_count_passed(starts_at(text.data + at) & beam_first_bytes(text.size - at)));
}

// Where the text's first `count` code points end.
static size_t offset_from_start(BeamString text, uint64_t count) {
  if (count >= text.size) return text.size;
  if (count <= 16 && !beam_non_ascii(text.data, count)) return count;
  for (size_t at = 0; at < text.size; at += 16) {
    BeamBytes starts = starts_at(text.data + at);
    if (count < beam_count_passed(starts)) {
      unsigned bits = beam_byte_mask(starts);
      while (count--) bits &= bits - 1;
      return BEAM_MIN(at + (size_t)__builtin_ctz(bits), text.size);
    }
    count -= beam_count_passed(starts);
  }
  return text.size;
}

// Where its last `count` start.
static size_t offset_from_end(BeamString text, uint64_t count) {
  if (count >= text.size) return 0;
  size_t at = text.size;
  while (count > 0 && at > 0) count -= !beam_is_continuation(text.data[--at]);
  return at;
}

size_t beam_string_offset(BeamString text, int64_t index) {
  return index < 0 ? offset_from_end(text, -(uint64_t)index) : offset_from_start(text, (uint64_t)index);
}

bool beam_string_at(BeamContext *cx, BeamString text, int64_t index, BeamString *result) {
  // For a negative index, go to the character's end, so that clamping leaves an empty string there too.
  if (index < 0) {
    BeamString before = {text.data, offset_from_end(text, (uint64_t)~index)};
    *result = beam_drop_bytes(before, offset_from_end(before, 1));
  } else {
    *result = beam_drop_bytes(text, offset_from_start(text, (uint64_t)index));
    result->size = offset_from_start(*result, 1);
  }
  return result->size > 0 || beam_fail(cx, "index %" PRId64 " is out of range for %s, of length %" PRId64,
                                       index, beam_quoted(cx, text), beam_string_length(text));
}

BeamString beam_string_slice(BeamString text, int64_t start, int64_t end) {
  size_t from = beam_string_offset(text, start), to = beam_string_offset(text, end);
  return (BeamString){text.data + from, to > from ? to - from : 0};
}

bool beam_find(BeamString text, BeamString part, int64_t *index) {
  const char *found = beam_search(text, part);
  if (found) *index = beam_string_length(beam_string_between(text.data, found));
  return found != NULL;
}

BeamString beam_trim(BeamString text) {
  for (size_t space; text.size && (space = beam_space_size(text.data));) text = beam_drop_bytes(text, space);
  for (size_t last; text.size && beam_space_size(text.data + (last = offset_from_end(text, 1)));)
    text.size = last;
  return text;
}

static BeamString surround_characters(BeamContext *cx, BeamString text, BeamString with) {
  BeamBuffer *out = beam_text_begin(cx);
  beam_append_string(out, with);
  while (text.size) {
    BeamString character = {text.data, offset_from_start(text, 1)};
    beam_append_string(out, character);
    beam_append_string(out, with);
    text = beam_drop_bytes(text, character.size);
  }
  return beam_text_end(cx);
}

BeamString beam_replace(BeamContext *cx, BeamString text, BeamString old, BeamString with) {
  if (old.size == 0) return surround_characters(cx, text, with);
  BeamSplit split = beam_split_begin(text, old);
  BeamString piece;
  if (!beam_split_next(&split, &piece) || piece.size == text.size) return text;
  BeamBuffer *out = beam_text_begin(cx);
  beam_append_string(out, piece);
  while (beam_split_next(&split, &piece)) {
    beam_append_string(out, with);
    beam_append_string(out, piece);
  }
  return beam_text_end(cx);
}

BeamString beam_join(BeamContext *cx, BeamList strings, BeamString separator) {
  if (strings.count == 0) return BEAM_STRING("");
  const BeamString *items = strings.items;
  size_t size = separator.size * (size_t)(strings.count - 1);
  for (int64_t i = 0; i < strings.count; i++) size += items[i].size;
  char *joined = beam_allocate(cx, size), *out = beam_put_string(joined, items[0]);
  for (int64_t i = 1; i < strings.count; i++)
    out = beam_put_string(beam_put_string(out, separator), items[i]);
  return (BeamString){joined, size};
}
