// ReadFromText and the lines that ReadFromJson parses, as generated code uses them.
#pragma once

#include "exec/stage.h"
#include "io/scan.h"

// The arguments of a reader. A string whose `data` is NULL was not given.
typedef struct {
  BeamList paths;
  BeamString encoding;
  int64_t skip_header_lines;
  BeamString delimiter, decimal, time_format;
  bool has_header, has_nulls;
  BeamList nulls;
  // `beam_decompressed`, or NULL if no path can need it, which keeps its libraries out of the program.
  struct BeamStream *(*decompressed)(struct BeamStream *);
} BeamReadSettings;

struct BeamStream *beam_decompressed(struct BeamStream *file);

// These check their arguments and find their files at once, so that a mistake shows before any work is done.
BeamSource *beam_text_source(const BeamStep *step, BeamReadSettings settings);
BeamSource *beam_json_source(const BeamStep *step, const BeamType *type, BeamReadSettings settings);

typedef struct {
  const char *text;
  const uint32_t *end, *last;
  bool are_items;  // of a JSON array
  BeamString line; // the current one
  bool is_sound;   // if not, the context says why
} BeamLines;

BeamLines beam_lines(BeamContext *cx);
void beam_bad_encoding(BeamContext *cx, BeamString record) BEAM_COLD;

BEAM_INLINE bool beam_next_line(BeamContext *cx, BeamLines *lines) {
  if (lines->end == lines->last) return false;
  const char *start = lines->text + ((lines->end[-1] + 1) & ~BEAM_FLAWED),
             *end = lines->text + (*lines->end & ~BEAM_FLAWED);
  lines->is_sound = !(*lines->end++ & BEAM_FLAWED);
  lines->line = beam_string_between(cx->record = start, end - (end[-1] == '\r' && end > start));
  if (BEAM_UNLIKELY(!lines->is_sound)) beam_bad_encoding(cx, lines->line);
  return true;
}

BeamString beam_trim_json(BeamString text);

// The next line of a JSON file that is not blank, or the next item of its array.
BEAM_INLINE bool beam_next_json(BeamContext *cx, BeamLines *lines) {
  while (beam_next_line(cx, lines)) {
    if (BEAM_LIKELY(*lines->line.data == '{' && !lines->are_items)) return true;
    BeamString trimmed = beam_trim_json(lines->line);
    if (lines->are_items) {
      lines->line = trimmed;
      cx->record = trimmed.data;
    }
    if (lines->are_items || trimmed.size) return true;
  }
  return false;
}
