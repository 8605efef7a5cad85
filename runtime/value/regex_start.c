// Reads the words that open a pattern, and looks for them with vectors.
#include "value/regex_start.h"

#include "value/text.h"

static bool take(BeamString *text, BeamString part) {
  if (!beam_starts_with(*text, part)) return false;
  *text = beam_drop_bytes(*text, part.size);
  return true;
}

static bool take_word(BeamString *pattern, BeamBytes *first_bytes) {
  size_t size = 0;
  while (size < pattern->size && !strchr("\\^$.[|()?*+{", pattern->data[size])) size++;
  if (size < BEAM_OPENING_SIZE) return false;
  for (int i = 0; i < BEAM_OPENING_SIZE; i++) first_bytes[i] = (BeamBytes){0} + (uint8_t)pattern->data[i];
  *pattern = beam_drop_bytes(*pattern, size);
  return true;
}

// Whether what follows the group surely leaves it required, and does not care where the search starts. A
// comment or a `\E` can hide a quantifier.
static bool is_harmless(BeamString rest) {
  static const BeamString risks[] = {BEAM_STRING_INIT("|"), BEAM_STRING_INIT("\\G"), BEAM_STRING_INIT("\\E"),
                                     BEAM_STRING_INIT("(?#")};
  for (size_t i = 0; i < sizeof risks / sizeof *risks; i++)
    if (beam_contains(rest, risks[i])) return false;
  return rest.size == 0 || !strchr("?*{", *rest.data);
}

void beam_find_openings(BeamString pattern, BeamOpenings *openings) {
  take(&pattern, BEAM_STRING("\\b"));
  bool is_group = take(&pattern, BEAM_STRING("(?:")) || take(&pattern, BEAM_STRING("("));
  int count = openings->count = 0;
  do {
    if (count == BEAM_MOST_OPENINGS || !take_word(&pattern, openings->bytes[count++])) return;
  } while (take(&pattern, BEAM_STRING("|")));
  bool is_required = is_group ? take(&pattern, BEAM_STRING(")")) && is_harmless(pattern) : pattern.size == 0;
  if (is_required && count > 1) openings->count = count;
}

size_t beam_skip_to_opening(const BeamOpenings *openings, BeamString text, size_t start) {
  for (size_t at = start; at < text.size; at += sizeof(BeamBytes)) {
    BeamBytes first = beam_load_bytes(text.data + at), second = beam_load_bytes(text.data + at + 1),
              third = beam_load_bytes(text.data + at + 2), found = {0};
    for (int i = 0; i < openings->count; i++) {
      const BeamBytes *word = openings->bytes[i];
      found |= (BeamBytes)((first == word[0]) & (second == word[1]) & (third == word[2]));
    }
    unsigned places = beam_byte_mask(found);
    if (places) return BEAM_MIN(at + (size_t)__builtin_ctz(places), text.size);
  }
  return text.size;
}
