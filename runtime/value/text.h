// The string built-ins. Lengths and indexes count code points, as in Python.
#pragma once

#include "value/list.h"
#include "value/simd.h"
#include "value/split.h"

BEAM_INLINE BeamString beam_drop_bytes(BeamString text, size_t count) {
  return (BeamString){text.data + count, text.size - count};
}

// Which of the first `size` bytes differ, looking at no more than 16.
BEAM_INLINE unsigned beam_differences(const char *a, const char *b, size_t size) {
  return ~beam_byte_mask((BeamBytes)(beam_load_bytes(a) == beam_load_bytes(b))) & beam_first_bits(size);
}

BEAM_INLINE bool beam_bytes_equal(const char *a, const char *b, size_t size) {
  return BEAM_LIKELY(size <= 16) ? !beam_differences(a, b, size) : memcmp(a, b, size) == 0;
}

BEAM_INLINE bool beam_string_equal(BeamString a, BeamString b) {
  // Against a short constant, a branch on the sizes would cost more than the comparison that it saves.
  if (__builtin_constant_p(b.size) && b.size <= 16)
    return ((a.size ^ b.size) | beam_differences(a.data, b.data, b.size)) == 0;
  return a.size == b.size && beam_bytes_equal(a.data, b.data, b.size);
}

// Negative, zero or positive.
BEAM_INLINE int beam_string_compare(BeamString a, BeamString b) {
  size_t common = BEAM_MIN(a.size, b.size);
  unsigned differences = beam_differences(a.data, b.data, common);
  if (differences)
    return (uint8_t)a.data[__builtin_ctz(differences)] < (uint8_t)b.data[__builtin_ctz(differences)] ? -1 : 1;
  int order = common > 16 ? memcmp(a.data, b.data, common) : 0;
  return order ? (order > 0) - (order < 0) : (a.size > b.size) - (a.size < b.size);
}

BEAM_INLINE bool beam_starts_with(BeamString text, BeamString part) {
  return text.size >= part.size && beam_bytes_equal(text.data, part.data, part.size);
}

BEAM_INLINE bool beam_ends_with(BeamString text, BeamString part) {
  return text.size >= part.size && beam_bytes_equal(text.data + text.size - part.size, part.data, part.size);
}

// Copies up to 16 bytes of `text` to `out`, which has slack, stopping after any `mark`. Returns how many.
BEAM_INLINE size_t beam_copy_through(char *out, BeamString text, char mark, bool *found) {
  BeamBytes bytes = beam_load_bytes(text.data);
  beam_store_bytes(out, bytes);
  unsigned marks = beam_byte_mask((BeamBytes)(bytes == (uint8_t)mark)) & beam_first_bits(text.size);
  *found = marks != 0;
  return BEAM_MIN((size_t)__builtin_ctz(marks | 1u << 15) + 1, text.size);
}

// Flips the case of the ASCII letters in the alphabet that starts at `a`, which is 'a' or 'A'.
BEAM_INLINE BeamBytes beam_flip_case(BeamBytes bytes, uint8_t a) {
  return bytes ^ ((BeamBytes)(bytes - a < 26) & ('a' ^ 'A'));
}

// Ignores the case of ASCII letters. `word` has at most 16 bytes.
BEAM_INLINE bool beam_starts_with_any_case(BeamString text, BeamString word) {
  BeamBytes a = beam_flip_case(beam_load_bytes(text.data), 'A'),
            b = beam_flip_case(beam_load_bytes(word.data), 'A');
  return text.size >= word.size && !(beam_byte_mask((BeamBytes)(a != b)) & beam_first_bits(word.size));
}

// Which of the first `size` bytes are not ASCII, looking at no more than 16.
BEAM_INLINE unsigned beam_non_ascii(const char *data, size_t size) {
  return beam_byte_mask(beam_load_bytes(data)) & beam_first_bits(size);
}

int64_t beam_count_code_points(BeamString text) __attribute__((pure));

BEAM_INLINE int64_t beam_string_length(BeamString text) {
  bool is_short_ascii = text.size <= 16 && !beam_non_ascii(text.data, text.size);
  return BEAM_LIKELY(is_short_ascii) ? (int64_t)text.size : beam_count_code_points(text);
}

// A number that compares with `other` as the length does. A code point has one to four bytes, so a long text
// seldom needs counting.
BEAM_INLINE int64_t beam_string_length_against(BeamString text, int64_t other) {
  int64_t size = (int64_t)text.size;
  return size > 16 && (size < other || size / 4 > other) ? size : beam_string_length(text);
}

// The byte at which the code point at `index` starts, clamped to the text.
size_t beam_string_offset(BeamString text, int64_t index) __attribute__((pure));
bool beam_string_at(BeamContext *cx, BeamString text, int64_t index, BeamString *result);
// Negative bounds count from the end, and both are clamped.
BeamString beam_string_slice(BeamString text, int64_t start, int64_t end) __attribute__((pure));

BEAM_INLINE bool beam_contains(BeamString text, BeamString part) { return beam_search(text, part) != NULL; }
bool beam_find(BeamString text, BeamString part, int64_t *index);

BeamString beam_trim(BeamString text) __attribute__((pure));
BeamString beam_replace(BeamContext *cx, BeamString text, BeamString old, BeamString with);
BeamString beam_join(BeamContext *cx, BeamList strings, BeamString separator);

BeamString beam_lower(BeamContext *cx, BeamString text);
BeamString beam_upper(BeamContext *cx, BeamString text);
