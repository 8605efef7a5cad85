// Regular expressions: PCRE2, Unicode-aware. Each thread compiles and keeps its own.
#pragma once

#include "value/list.h"

typedef struct BeamRegex BeamRegex;

// The part of a thread's cache that is read inline.
typedef struct BeamRegexCache {
  BeamRegex **constants; // by slot, and NULL until first used
  int constant_count;
} BeamRegexCache;

// For a pattern that may vary. Old ones are evicted, so use the result before asking for another.
bool beam_regex(BeamContext *cx, BeamString pattern, BeamRegex **result);

BeamRegex *beam_compile_constant_regex(BeamContext *cx, int slot, BeamString pattern) BEAM_COLD;

// For a pattern that is the same at every use of `slot`. Slots are dense from 0.
BEAM_INLINE bool beam_constant_regex(BeamContext *cx, int slot, BeamString pattern, BeamRegex **result) {
  const BeamRegexCache *cache = cx->regexes;
  if (BEAM_LIKELY(cache && slot < cache->constant_count && (*result = cache->constants[slot]))) return true;
  return (*result = beam_compile_constant_regex(cx, slot, pattern)) != NULL;
}

void beam_regex_cache_free(BeamContext *cx);

int beam_regex_groups(const BeamRegex *regex);

// These fail when a match takes too many steps or too much memory.
bool beam_matches(BeamContext *cx, BeamString text, BeamRegex *regex, bool *found);
// Group 1 goes in `groups[0]`, and so on. One that took no part in the match is empty.
bool beam_captures(BeamContext *cx, BeamString text, BeamRegex *regex, BeamString *groups, bool *found);
bool beam_find_all(BeamContext *cx, BeamString text, BeamRegex *regex, BeamList *result);
// In `with`, `$1`, `${1}` and `${name}` are groups and `$$` is a dollar.
bool beam_replace_all(BeamContext *cx, BeamString text, BeamRegex *regex, BeamString with,
                      BeamString *result);
