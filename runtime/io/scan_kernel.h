// The scanning loops, written once. Each kernel includes this after defining:
//   KERNEL                                   the attributes of its functions
//   Block, load_block(text)                  64 bytes
//   equal(block, c), either(a, b)            0xff in each byte that is `c`; the bits of two blocks
//   high_bits(block)                         a bit for each byte
//   prefix_parity(mask)                      bit i is the parity of bits 0 to i
//   put_positions(out, mask, base)           may write up to 64 entries
#pragma once

#include "io/scan.h"

KERNEL static inline uint64_t bits_within(size_t size) {
  return size < 64 ? ((uint64_t)1 << size) - 1 : UINT64_MAX;
}

KERNEL static inline uint64_t matching(Block block, char c) { return high_bits(equal(block, c)); }

KERNEL static void scan_lines(BeamIndex *index, const char *text, size_t size) {
  uint32_t *ends = index->ends;
  Block seen = {0};
  for (size_t at = 0; at < size; at += 64) {
    Block block = load_block(text + at);
    uint64_t newlines = matching(block, '\n');
    seen = either(seen, block);
    put_positions(ends, newlines, (uint32_t)at);
    ends += __builtin_popcountll(newlines);
  }
  while (ends > index->ends && ends[-1] >= size) ends--;
  index->end_count = (size_t)(ends - index->ends);
  index->has_high_bytes = high_bits(seen) != 0;
}

// A block seldom ends more than two rows, so two are stored with no branch.
KERNEL static inline uint32_t *put_rows(uint32_t *rows, uint64_t row_ends, uint64_t separators,
                                        uint32_t before) {
  uint32_t *end = rows + __builtin_popcountll(row_ends);
  do {
    for (int i = 0; i < 2; i++, row_ends &= row_ends - 1)
      *rows++ = before + (uint32_t)__builtin_popcountll(separators & (row_ends ^ (row_ends - 1)));
  } while (row_ends);
  return end;
}

KERNEL static size_t scan_cells(BeamIndex *index, const char *text, size_t from, size_t size,
                                char delimiter) {
  uint32_t *ends = index->ends, *rows = index->rows + index->row_count;
  size_t count = index->end_count, at = from;
  size_t plain_until = size; // 0 while a quoted cell is open, or has only just closed
  uint64_t inside = 0, closing = 0, edges = UINT64_MAX; // of the block before
  uint64_t inner_lines = 0;
  Block seen = {0};
  for (; at < size; at += 64) {
    Block block = load_block(text + at), newlines = equal(block, '\n');
    uint64_t row_ends = high_bits(newlines),
             separators = high_bits(either(newlines, equal(block, delimiter)));
    uint64_t after_edge = edges >> 63;
    seen = either(seen, block);
    edges = separators;
    if (at + 64 > plain_until || high_bits(either(equal(block, '"'), equal(block, '\r')))) {
      uint64_t within = bits_within(size - at), quotes = matching(block, '"') & within,
               returns = matching(block, '\r'), after_closing = closing >> 63;
      if (returns) row_ends |= returns & ~matching(load_block(text + at + 1), '\n');
      // Counting quotes is exact as long as each opens a cell, closes one, or is half of a doubled quote.
      inside = prefix_parity(quotes) ^ (uint64_t)((int64_t)inside >> 63);
      closing = quotes & ~inside;
      edges |= returns | quotes;
      if (BEAM_UNLIKELY((quotes & inside & ~(edges << 1 | after_edge)) |
                        ((closing << 1 | after_closing) & ~edges & within)))
        break;
      inner_lines |= row_ends & inside & within;
      separators = (separators | returns) & ~inside & within;
      row_ends &= separators;
      plain_until = (inside | closing) >> 63 ? 0 : size;
    }
    put_positions(ends + count, separators, (uint32_t)at);
    rows = put_rows(rows, row_ends, separators, (uint32_t)count);
    count += (size_t)__builtin_popcountll(separators);
  }
  index->end_count = count;
  index->row_count = (size_t)(rows - index->rows);
  index->has_high_bytes |= high_bits(seen) != 0;
  index->has_inner_lines |= inner_lines != 0;
  return BEAM_MIN(at, size);
}
