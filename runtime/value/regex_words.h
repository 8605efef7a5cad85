// Plain words that every match of a regex holds. Looking for them with vectors spares PCRE2 most of a text.
// Only simple patterns are understood, and any other has no words. Every `pattern` is valid.
#pragma once

#include "value/simd.h"

enum { BEAM_MOST_OPENINGS = 12, BEAM_OPENING_SIZE = 3 };

// The choice of words that opens a pattern such as `(GET|POST) /`.
typedef struct {
  int count;         // 0 if the pattern is of any other form
  bool ignores_case; // then the words say nothing of text that is not ASCII, where `K` has a third form
  BeamBytes bytes[BEAM_MOST_OPENINGS][BEAM_OPENING_SIZE]; // the first of each word, each in every lane
} BeamOpenings;

void beam_find_openings(BeamString pattern, BeamOpenings *openings);

// No match starts between `start` and the result, which is the text's size if there can be none.
size_t beam_skip_to_opening(const BeamOpenings *openings, BeamString text, size_t start);

// The longest word that is in every match, such as `@example` for `\w+@example\.com`. It may be empty.
BeamString beam_required_word(BeamString pattern);
