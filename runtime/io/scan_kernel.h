// The scanning loops, written once. Each kernel includes this after defining:
//   KERNEL                                   the attributes of its functions
//   Block, load_block(text)                  64 bytes
//   matching(block, c), high_bits(block)     a bit for each byte
//   prefix_parity(mask)                      bit i is the parity of bits 0 to i
//   put_positions(out, mask, base)           may write up to 64 entries
#pragma once

#include "io/scan.h"

KERNEL static inline uint64_t bits_within(size_t size) {
  return size < 64 ? ((uint64_t)1 << size) - 1 : UINT64_MAX;
}

KERNEL static void scan_lines(BeamIndex *index, const char *text, size_t size) {
  uint32_t *ends = index->ends;
  uint64_t high = 0;
  for (size_t at = 0; at < size; at += 64) {
    Block block = load_block(text + at);
    uint64_t within = bits_within(size - at), newlines = matching(block, '\n') & within;
    high |= high_bits(block) & within;
    put_positions(ends, newlines, (uint32_t)at);
    ends += __builtin_popcountll(newlines);
  }
  index->end_count = (size_t)(ends - index->ends);
  index->has_high_bytes = high != 0;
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
  uint64_t high = 0, inner_lines = 0;
  uint64_t in_quotes = 0, after_edge = 1, after_closing = 0; // carried from the last byte of the block before
  for (; at < size; at += 64) {
    Block block = load_block(text + at);
    uint64_t within = bits_within(size - at), quotes = matching(block, '"') & within,
             returns = matching(block, '\r') & within;
    uint64_t row_ends = matching(block, '\n') & within,
             separators = (matching(block, delimiter) & within) | row_ends | returns;
    if (returns) row_ends |= returns & ~matching(load_block(text + at + 1), '\n');
    high |= high_bits(block) & within;
    // Counting quotes is exact as long as each opens a cell, closes one, or is half of a doubled quote.
    uint64_t inside = prefix_parity(quotes) ^ in_quotes, edges = separators | quotes,
             closing = quotes & ~inside;
    if (BEAM_UNLIKELY((quotes & inside & ~(edges << 1 | after_edge)) |
                      ((closing << 1 | after_closing) & ~edges & within)))
      break;
    in_quotes = (uint64_t)((int64_t)inside >> 63);
    after_edge = edges >> 63;
    after_closing = closing >> 63;
    inner_lines |= row_ends & inside;
    separators &= ~inside;
    put_positions(ends + count, separators, (uint32_t)at);
    rows = put_rows(rows, row_ends & ~inside, separators, (uint32_t)count);
    count += (size_t)__builtin_popcountll(separators);
  }
  index->end_count = count;
  index->row_count = (size_t)(rows - index->rows);
  index->has_high_bytes |= high != 0;
  index->has_inner_lines |= inner_lines != 0;
  return BEAM_MIN(at, size);
}
