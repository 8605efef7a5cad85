// Finding substrings, separators and white space with vectors.
#include "value/split.h"

#include "value/text.h"
#include "value/utf8.h"

// A longer part could make the vector search quadratic, which memmem never is.
enum { LONGEST_VECTOR_PART = 32 };

const char *beam_search(BeamString text, BeamString part) {
  if (part.size == 0) return text.data;
  if (part.size > text.size) return NULL;
  if (part.size > LONGEST_VECTOR_PART) return memmem(text.data, text.size, part.data, part.size);
  size_t last = part.size - 1, places = text.size - last;
  for (size_t i = 0; i < places; i += 16) {
    const char *at = text.data + i;
    uint64_t candidates =
        beam_byte_mask((BeamBytes)((beam_load_bytes(at) == (uint8_t)part.data[0]) &
                                   (beam_load_bytes(at + last) == (uint8_t)part.data[last])));
    while (candidates) {
      size_t offset = beam_pop_bit(&candidates);
      if (i + offset >= places) return NULL;
      if (beam_bytes_equal(at + offset, part.data, part.size)) return at + offset;
    }
  }
  return NULL;
}

size_t beam_wide_space_size(const char *character) {
  uint32_t c = beam_take_code_point(&character);
  if (c == 0x85 || c == 0xa0) return 2;
  bool is_space = c == 0x1680 || (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f ||
                  c == 0x205f || c == 0x3000;
  return is_space ? 3 : 0;
}

typedef struct {
  BeamBytes first, second, third, fourth;
  uint64_t past_end;
} Block;

BEAM_INLINE Block load_block(BeamString text, size_t offset) {
  size_t left = text.size - offset;
  // The slack covers only half a block. Where the second half is past the end, any bytes will do.
  const char *low = text.data + offset, *high = low + (left > BEAM_SLACK ? 32 : 0);
  return (Block){beam_load_bytes(low), beam_load_bytes(low + 16), beam_load_bytes(high),
                 beam_load_bytes(high + 16), -(uint64_t)(left < BEAM_SPLIT_BLOCK) << left % BEAM_SPLIT_BLOCK};
}

BEAM_INLINE uint64_t range_mask(BeamBytes bytes, uint8_t lowest, uint8_t highest) {
  if (lowest == highest) return beam_byte_mask((BeamBytes)(bytes == lowest));
  return beam_byte_mask((BeamBytes)(bytes - lowest <= (uint8_t)(highest - lowest)));
}

// Which bytes of the text are from `lowest` to `highest`.
BEAM_INLINE uint64_t bits_in_range(const Block *block, uint8_t lowest, uint8_t highest) {
  uint64_t bits =
      range_mask(block->first, lowest, highest) | range_mask(block->second, lowest, highest) << 16 |
      range_mask(block->third, lowest, highest) << 32 | range_mask(block->fourth, lowest, highest) << 48;
  return bits & ~block->past_end;
}

uint64_t beam_separator_bits(BeamString text, size_t offset, char separator) {
  Block block = load_block(text, offset);
  return bits_in_range(&block, (uint8_t)separator, (uint8_t)separator) | (block.past_end & -block.past_end);
}

BEAM_INLINE uint64_t wide_space_bits(BeamString text, size_t offset, const Block *block) {
  const char *start = text.data + offset;
  size_t before = 0; // the block may start inside a character
  while (offset < text.size && before < offset && beam_is_continuation(*(start - before))) before++;
  uint64_t bits = before ? ((UINT64_C(1) << beam_space_size(start - before)) - 1) >> before : 0;
  for (uint64_t leads = bits_in_range(block, 0xc2, 0xc2) | bits_in_range(block, 0xe1, 0xe3); leads;) {
    size_t i = beam_pop_bit(&leads);
    bits |= ((UINT64_C(1) << beam_wide_space_size(start + i)) - 1) << i;
  }
  return bits;
}

uint64_t beam_space_bits(BeamString text, size_t offset) {
  Block block = load_block(text, offset);
  uint64_t bits = bits_in_range(&block, '\t', '\r') | bits_in_range(&block, 0x1c, ' ') | block.past_end;
  if (beam_byte_mask(block.first | block.second | block.third | block.fourth))
    bits |= wide_space_bits(text, offset, &block);
  return bits;
}
