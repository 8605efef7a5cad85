// Finds where a regex that opens with a choice of words, such as `(GET|POST) /`, could first match. PCRE2 has
// vector searches for one word, but tries a choice at nearly every position.
#pragma once

#include "value/simd.h"

enum { BEAM_MOST_OPENINGS = 12, BEAM_OPENING_SIZE = 3 };

typedef struct {
  int count;                                              // 0 if the pattern is of any other form
  BeamBytes bytes[BEAM_MOST_OPENINGS][BEAM_OPENING_SIZE]; // the first of each word, each in every lane
} BeamOpenings;

// `pattern` is valid.
void beam_find_openings(BeamString pattern, BeamOpenings *openings);

// No match starts between `start` and the result, which is the text's size if there can be none.
size_t beam_skip_to_opening(const BeamOpenings *openings, BeamString text, size_t start);
