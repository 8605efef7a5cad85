// Checking, repairing, reading and writing UTF-8.
#include "value/utf8.h"

#include "value/simd.h"

size_t beam_ascii_prefix(const char *data, size_t size) {
  size_t i = 0;
  for (; i + 16 <= size; i += 16) {
    unsigned others = beam_byte_mask(beam_load_bytes(data + i));
    if (others) return i + (size_t)__builtin_ctz(others);
  }
  if (size >= 16 && !beam_byte_mask(beam_load_bytes(data + size - 16))) return size;
  while (i < size && (uint8_t)data[i] < 0x80) i++;
  return i;
}

// How many bytes, at least one, belong to the non-ASCII sequence that starts `data`, even if it is broken.
BEAM_INLINE size_t measure_sequence(const char *data, size_t size, bool *is_valid) {
  uint8_t lead = (uint8_t)data[0], second = size > 1 ? (uint8_t)data[1] : 0;
  // The second byte rules out overlong forms, surrogates and what is past U+10FFFF.
  uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  size_t found = 1, expected = beam_sequence_size(lead);
  if (lead >= 0xc2 && lead <= 0xf4 && second >= lowest && second <= highest)
    for (found = 2; found < BEAM_MIN(expected, size) && beam_is_continuation(data[found]);) found++;
  *is_valid = found == expected;
  return found;
}

size_t beam_utf8_valid_prefix(const char *data, size_t size) {
  for (size_t i = 0; i < size;) {
    bool is_valid = true;
    size_t step = (uint8_t)data[i] < 0x80 ? beam_ascii_prefix(data + i, size - i)
                                          : measure_sequence(data + i, size - i, &is_valid);
    if (!is_valid) return i;
    i += step;
  }
  return size;
}

BeamString beam_utf8_repair(BeamContext *cx, BeamString bytes) {
  if (beam_utf8_valid_prefix(bytes.data, bytes.size) == bytes.size) return bytes;
  BeamBuffer repaired = {0}; // not the scratch buffer, which may be what holds `bytes`
  for (size_t i = 0; i < bytes.size;) {
    size_t valid = beam_utf8_valid_prefix(bytes.data + i, bytes.size - i);
    beam_append_bytes(&repaired, bytes.data + i, valid);
    if ((i += valid) == bytes.size) break;
    beam_append_cstring(&repaired, "\xef\xbf\xbd");
    i += measure_sequence(bytes.data + i, bytes.size - i, &(bool){false});
  }
  BeamString text = beam_arena_string(&cx->arena, repaired.data, repaired.size);
  beam_buffer_free(&repaired);
  return text;
}

char *beam_put_code_point(char *out, uint32_t code_point) {
  int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  *out++ = (char)((following ? 0xff80 >> following : 0) | code_point >> 6 * following);
  while (following--) *out++ = (char)(0x80 | (code_point >> 6 * following & 0x3f));
  return out;
}
