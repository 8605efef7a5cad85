// Reads the plain words out of a pattern, and looks for those that open it.
#include "value/regex_words.h"

#include "value/text.h"
#include "value/utf8.h"

#include <ctype.h>

static bool take(BeamString *text, BeamString part) {
  if (!beam_starts_with(*text, part)) return false;
  *text = beam_drop_bytes(*text, part.size);
  return true;
}

static BeamString take_plain(BeamString *pattern) {
  BeamString word = {pattern->data, 0};
  while (word.size < pattern->size && !strchr("\\^$.[|()?*+{", word.data[word.size])) word.size++;
  *pattern = beam_drop_bytes(*pattern, word.size);
  return word;
}

static bool may_quantify_to_none(BeamString rest) { return rest.size && strchr("?*{", *rest.data); }

static bool contains_any(BeamString pattern, const char *const *parts) {
  for (; *parts; parts++)
    if (memmem(pattern.data, pattern.size, *parts, strlen(*parts))) return true;
  return false;
}

// Setting this bit in both text and words makes the cases of a letter equal.
static uint8_t case_bit(const BeamOpenings *openings) { return openings->ignores_case ? 'a' ^ 'A' : 0; }

static bool take_word(BeamString *pattern, uint8_t ignored, BeamBytes *first_bytes) {
  BeamString word = take_plain(pattern);
  if (word.size < BEAM_OPENING_SIZE) return false;
  for (int i = 0; i < BEAM_OPENING_SIZE; i++)
    first_bytes[i] = (BeamBytes){0} + (uint8_t)(word.data[i] | ignored);
  return true;
}

// Whether what follows the group surely leaves it required, and does not care where the search starts. A
// comment or a `\E` can hide a quantifier.
static bool is_harmless(BeamString rest) {
  return !may_quantify_to_none(rest) && !contains_any(rest, (const char *[]){"|", "\\G", "\\E", "(?#", NULL});
}

void beam_find_openings(BeamString pattern, BeamOpenings *openings) {
  openings->ignores_case = take(&pattern, BEAM_STRING("(?i)"));
  take(&pattern, BEAM_STRING("\\b"));
  bool is_group = take(&pattern, BEAM_STRING("(?:")) || take(&pattern, BEAM_STRING("("));
  int count = openings->count = 0;
  do {
    if (count == BEAM_MOST_OPENINGS || !take_word(&pattern, case_bit(openings), openings->bytes[count++]))
      return;
  } while (take(&pattern, BEAM_STRING("|")));
  bool is_required = is_group ? take(&pattern, BEAM_STRING(")")) && is_harmless(pattern) : pattern.size == 0;
  if (is_required && count > 1) openings->count = count;
}

size_t beam_skip_to_opening(const BeamOpenings *openings, BeamString text, size_t start) {
  uint8_t ignored = case_bit(openings);
  for (size_t at = start; at < text.size; at += sizeof(BeamBytes)) {
    BeamBytes first = beam_load_bytes(text.data + at) | ignored,
              second = beam_load_bytes(text.data + at + 1) | ignored,
              third = beam_load_bytes(text.data + at + 2) | ignored, found = {0};
    for (int i = 0; i < openings->count; i++) {
      const BeamBytes *word = openings->bytes[i];
      found |= (BeamBytes)((first == word[0]) & (second == word[1]) & (third == word[2]));
    }
    unsigned places = beam_byte_mask(found);
    if (places) return BEAM_MIN(at + (size_t)__builtin_ctz(places), text.size);
  }
  return text.size;
}

// Moves past the next `closer` that is not escaped.
static void skip_past(BeamString *pattern, char closer) {
  size_t at = 0;
  while (at < pattern->size && pattern->data[at] != closer) at += pattern->data[at] == '\\' ? 2 : 1;
  *pattern = beam_drop_bytes(*pattern, BEAM_MIN(at + 1, pattern->size));
}

static char take_byte(BeamString *pattern) {
  if (pattern->size == 0) return '\0';
  *pattern = beam_drop_bytes(*pattern, 1);
  return pattern->data[-1];
}

// False if it is not known how far the escape reaches.
static bool skip_escape(BeamString *pattern) {
  uint8_t c = (uint8_t)take_byte(pattern);
  if (c != 'p' && c != 'P') return ispunct(c) || strchr("bBdDsSwWnrt", c);
  if (take_byte(pattern) == '{') skip_past(pattern, '}');
  return true;
}

BeamString beam_required_word(BeamString pattern) {
  const BeamString none = BEAM_STRING("");
  if (contains_any(pattern, (const char *[]){"|", "(?", "(*", "[:", "[]", "[^]", "\\Q", "\\E", "\\c", NULL}))
    return none;
  BeamString longest = none;
  for (int depth = 0; pattern.size;) {
    BeamString word = take_plain(&pattern);
    if (may_quantify_to_none(pattern))
      while (word.size && beam_is_continuation(word.data[--word.size])) continue;
    if (depth == 0 && word.size > longest.size) longest = word;
    char c = take_byte(&pattern);
    depth += (c == '(') - (c == ')');
    if (c == '[') skip_past(&pattern, ']');
    if (c == '{') take_plain(&pattern); // its bounds, and whatever follows them
    if (c == '\\' && !skip_escape(&pattern)) return none;
  }
  return longest;
}
