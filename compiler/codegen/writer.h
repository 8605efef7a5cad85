// Writes C. This alone deals with braces, indentation, fresh names and the escaping of users' text.
#pragma once

#include "support/map.h"
#include "support/source.h"

// The parts of the file, in order.
typedef enum {
  SECTION_INCLUDES,
  SECTION_TYPES,
  SECTION_STATE,
  SECTION_DATA,
  SECTION_FUNCTIONS,
  SECTION_COUNT
} Section;

typedef struct {
  Builder sections[SECTION_COUNT];
  Map names;       // at file scope
  Map local_names; // that any function has used
  Map functions;   // the text of a shared helper to its name
  int nesting;
  bool is_huge; // a C optimiser's time grows with the square of a function's or a struct's size
  bool maps_lines;
} CFile;

// A place for a line whose text is settled later, if ever.
typedef struct {
  int depth;
  const char *text;
  const char *declares; // if nothing reads this name, the line becomes `(void)name;`
  Span origin;
} Line;

// One function, while it is being written.
typedef struct {
  CFile *file;
  Vec(Line *) lines;
  int depth;
  Map names;
  Strings parameters;
  Span origin; // of the lines that are being written
} Out;

Out *out_new(CFile *file);
void out_line(Out *out, const char *template, ...) PRINTF_LIKE(2, 3);
// A line followed by ` {`, or a bare `{`.
void out_open(Out *out, const char *template, ...) PRINTF_LIKE(2, 3);
void out_else(Out *out);
void out_close(Out *out);
Line *out_reserve(Out *out);
// Says what in the source the next lines come from.
void out_locate(Out *out, Span origin);
void out_comment(Out *out, const char *text);

// A name that nothing else in the function has.
const char *out_name(Out *out, const char *hint);
// These declare a name and return it. `value` may be NULL.
const char *out_declare(Out *out, const char *type, const char *hint, const char *value);
const char *out_parameter(Out *out, const char *type, const char *hint);
// For a name declared in a loop's head.
void out_note_declared(Out *out, const char *name);

// Adds the function to the file. `result` is all that comes before its name.
void out_finish(Out *out, const char *comment, const char *result, const char *name);
// The same for a helper, unless one with the same text exists. Returns its name.
const char *out_finish_shared(Out *out, const char *result, const char *hint);

// A name that nothing else in the file has.
const char *file_name(CFile *file, const char *hint);
void file_add(CFile *file, Section section, const char *template, ...) PRINTF_LIKE(3, 4);
void file_include(CFile *file, const char *header);

// A name that is safe for a variable or a member; it may not be unique.
const char *c_identifier(const char *name);
// `name`, or `name_2` and so on if `taken` has it already. It is then taken.
const char *unique_name(Map *taken, const char *name);
const char *c_string(Text text);
const char *c_comment(const char *text);
// Without any parentheses around the whole of it.
const char *bare(const char *expression);
bool is_identifier(const char *expression);
