// Searching text, and cutting it into pieces without building a list.
//
// The iterators find all the boundaries in a block at once, as bits of a word, and then pop one per piece.
#pragma once

#include "value/context.h"

enum { BEAM_SPLIT_BLOCK = 64 };

// The first place where `part` occurs, or NULL.
const char *beam_search(BeamString text, BeamString part) __attribute__((pure));

size_t beam_wide_space_size(const char *character) __attribute__((pure));

// The size of the character if Python counts it as white space, or else 0.
BEAM_INLINE size_t beam_space_size(const char *character) {
  uint8_t c = (uint8_t)*character;
  return c < 0x80 ? (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= ' ') : beam_wide_space_size(character);
}

// Which bytes of the block at `offset` are `separator`, or the one just past the text.
uint64_t beam_separator_bits(BeamString text, size_t offset, char separator) __attribute__((pure));
// Which are white space, or anywhere past the text.
uint64_t beam_space_bits(BeamString text, size_t offset) __attribute__((pure));

BEAM_INLINE size_t beam_pop_bit(uint64_t *bits) {
  size_t index = (size_t)__builtin_ctzll(*bits);
  *bits &= *bits - 1;
  return index;
}

BEAM_INLINE bool beam_check_separator(BeamContext *cx, BeamString separator) {
  return separator.size > 0 || beam_fail(cx, "cannot split on an empty separator");
}

typedef struct {
  BeamString text, separator;
  size_t start, block; // offsets of the next piece and of the block that `ends` covers
  uint64_t ends;
} BeamSplit;

// `separator` is not empty.
BEAM_INLINE BeamSplit beam_split_begin(BeamString text, BeamString separator) {
  return (BeamSplit){.text = text, .separator = separator, .block = -(size_t)BEAM_SPLIT_BLOCK};
}

BEAM_INLINE size_t beam_split_piece_end(BeamSplit *split) {
  BeamString text = split->text;
  if (split->separator.size > 1) {
    const char *found =
        beam_search((BeamString){text.data + split->start, text.size - split->start}, split->separator);
    return found ? (size_t)(found - text.data) : text.size;
  }
  while (BEAM_UNLIKELY(!split->ends))
    split->ends = beam_separator_bits(text, split->block += BEAM_SPLIT_BLOCK, split->separator.data[0]);
  return split->block + beam_pop_bit(&split->ends);
}

BEAM_INLINE bool beam_split_next(BeamSplit *split, BeamString *piece) {
  if (split->start > split->text.size) return false;
  size_t end = beam_split_piece_end(split);
  *piece = (BeamString){split->text.data + split->start, end - split->start};
  split->start = end + split->separator.size;
  return true;
}

// Python's `split()`: the runs between white space.
typedef struct {
  BeamString text;
  size_t block;
  uint64_t spaces, edges; // an edge is where a word starts or ends
} BeamWords;

BEAM_INLINE BeamWords beam_words_begin(BeamString text) {
  return (BeamWords){.text = text, .block = -(size_t)BEAM_SPLIT_BLOCK, .spaces = UINT64_MAX};
}

BEAM_INLINE bool beam_words_next_edge(BeamWords *words, size_t *edge) {
  while (BEAM_UNLIKELY(!words->edges)) {
    if (words->block + BEAM_SPLIT_BLOCK > words->text.size) return false;
    uint64_t space_before = words->spaces >> 63;
    words->spaces = beam_space_bits(words->text, words->block += BEAM_SPLIT_BLOCK);
    words->edges = words->spaces ^ (words->spaces << 1 | space_before);
  }
  *edge = words->block + beam_pop_bit(&words->edges);
  return true;
}

BEAM_INLINE bool beam_words_next(BeamWords *words, BeamString *word) {
  size_t start, end;
  if (!beam_words_next_edge(words, &start) || !beam_words_next_edge(words, &end)) return false;
  *word = (BeamString){words->text.data + start, end - start};
  return true;
}
