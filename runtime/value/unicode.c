// Changing case. This is apart from the other text functions so that only its users link utf8proc's tables.
#include "value/text.h"
#include "value/utf8.h"

#include <utf8proc.h>

enum {
  LONGEST_MAPPING = 3, // in code points
  MOST_GROWTH = 3,     // in bytes, as from ΐ to its capital
  CAPITAL_DOTTED_I = 0x130,
  COMBINING_DOT = 0x307,
  CAPITAL_SIGMA = 0x3a3,
  FINAL_SIGMA = 0x3c2,
};

// Writes the mapping of `c`, the character at `at` in `text`.
typedef char *Mapping(char *out, int32_t c, BeamString text, const char *at);

static int32_t code_point_at(const char *at) { return (int32_t)beam_take_code_point(&at); }

static bool is_case_ignorable(int32_t c) {
  static const int32_t inside_words[] = {'\'',   '.',    ':',    0xb7,   0x387,  0x55f,
                                         0x5f4,  0x2018, 0x2019, 0x2024, 0x2027, 0xfe13,
                                         0xfe52, 0xfe55, 0xff07, 0xff0e, 0xff1a};
  for (size_t i = 0; i < sizeof inside_words / sizeof *inside_words; i++)
    if (c == inside_words[i]) return true;
  utf8proc_category_t category = utf8proc_category(c);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
         category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
         category == UTF8PROC_CATEGORY_SK;
}

static bool is_cased(int32_t c) {
  utf8proc_category_t category = utf8proc_category(c);
  return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
         category == UTF8PROC_CATEGORY_LT || utf8proc_tolower(c) != utf8proc_toupper(c);
}

// Whether the nearest character that matters, going from `at` in steps of 1 or -1, has case.
static bool is_beside_cased(BeamString text, const char *at, int step) {
  for (size_t i = (size_t)(at - text.data + step); i < text.size; i += (size_t)step) {
    if (beam_is_continuation(text.data[i])) continue;
    int32_t c = code_point_at(text.data + i);
    if (!is_case_ignorable(c)) return is_cased(c);
  }
  return false;
}

static char *put_lower(char *out, int32_t c, BeamString text, const char *at) {
  if (c == CAPITAL_DOTTED_I) return beam_put_code_point(beam_put_code_point(out, 'i'), COMBINING_DOT);
  bool is_final_sigma = c == CAPITAL_SIGMA && is_beside_cased(text, at, -1) && !is_beside_cased(text, at, 1);
  return beam_put_code_point(out, is_final_sigma ? FINAL_SIGMA : (uint32_t)utf8proc_tolower(c));
}

// utf8proc maps one character to one. But one whose capital is several, as for ß, folds to as many.
static char *put_upper(char *out, int32_t c, BeamString text, const char *at) {
  (void)text, (void)at;
  int32_t folded[LONGEST_MAPPING];
  utf8proc_ssize_t count = utf8proc_decompose_char(c, folded, LONGEST_MAPPING, UTF8PROC_CASEFOLD, NULL);
  if (count < 2 || count > LONGEST_MAPPING || utf8proc_category(c) == UTF8PROC_CATEGORY_LU)
    return beam_put_code_point(out, (uint32_t)utf8proc_toupper(c));
  for (int i = 0; i < count; i++) out = beam_put_code_point(out, (uint32_t)utf8proc_toupper(folded[i]));
  return out;
}

// A character that was mapped lately. utf8proc takes several look-ups for each.
typedef struct {
  uint32_t from, size;
  char to[8];
} Known;

enum { KNOWN_COUNT = 512 };

__attribute__((noinline)) static BeamString map_unicode(BeamContext *cx, BeamString text, uint8_t a,
                                                        Mapping *put) {
  static _Thread_local Known recent[2][KNOWN_COUNT];
  char *out = beam_buffer_reserve(beam_text_begin(cx), MOST_GROWTH * text.size), *first = out;
  for (const char *at = text.data, *end = at + text.size; at < end;) {
    BeamBytes bytes = beam_load_bytes(at);
    int ascii = __builtin_ctz(beam_byte_mask(bytes) | ~beam_first_bits((size_t)(end - at)));
    beam_store_bytes(out, beam_flip_case(bytes, a));
    out += ascii;
    for (at += ascii; at < end && (*at & 0x80);) {
      const char *start = at;
      uint32_t c = beam_take_code_point(&at);
      Known *known = &recent[a == 'a'][c % KNOWN_COUNT];
      if (known->from != c || c == CAPITAL_SIGMA) {
        known->from = c;
        known->size = (uint32_t)(put(out, (int32_t)c, text, start) - out);
        memcpy(known->to, out, sizeof known->to);
      }
      out = (char *)memcpy(out, known->to, sizeof known->to) + known->size;
    }
  }
  return beam_arena_string(&cx->arena, first, (size_t)(out - first));
}

// `a` starts the ASCII alphabet that changes.
BEAM_INLINE BeamString map_case(BeamContext *cx, BeamString text, uint8_t a, Mapping *put) {
  char *mapped = beam_allocate(cx, text.size);
  for (size_t i = 0; i < text.size; i += sizeof(BeamBytes)) {
    if (beam_non_ascii(text.data + i, text.size - i)) return map_unicode(cx, text, a, put);
    beam_store_bytes(mapped + i, beam_flip_case(beam_load_bytes(text.data + i), a));
  }
  return (BeamString){mapped, text.size};
}

BeamString beam_lower(BeamContext *cx, BeamString text) { return map_case(cx, text, 'A', put_lower); }

BeamString beam_upper(BeamContext *cx, BeamString text) { return map_case(cx, text, 'a', put_upper); }
