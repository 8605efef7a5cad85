// The columns or keys that an open record carries without declaring them.
#pragma once

#include "value/type.h"

typedef struct {
  // From CSV: the id of the file's BeamColumns, and in `pieces` each run of undeclared cells as written.
  // From JSON: 0, and in `pieces` each key followed by its value as written, or by "" if it is declared.
  int64_t columns;
  BeamList pieces;
} BeamRest;

typedef struct {
  BeamString name;  // as the file spells it
  BeamString field; // the field that it was read into; `data` is NULL if there is none
} BeamColumn;

// A CSV header. Files with the same header share one, which lasts for the whole run.
typedef struct BeamColumns {
  int64_t id; // a hash of the contents, and so the same in every run
  char delimiter;
  int count;
  BeamColumn *items;
  const char *path; // the first file that had it
  struct BeamColumns *next;
} BeamColumns;

const BeamColumns *beam_columns_intern(const BeamColumns *columns);
const BeamColumns *beam_columns_after(const BeamColumns *columns); // lists all, from NULL to NULL
const BeamColumns *beam_columns_find(int64_t id);

// Removes the first cell from a run of well-formed cells and returns it as written.
BeamString beam_take_cell(BeamString *run, char delimiter);
// A cell as written, without its quotes or outer spaces. `out` has room for the cell and slack.
BeamString beam_unquote_cell(BeamString cell, char *out);

typedef struct {
  BeamString name;
  int field;       // its index in the record's type, or -1 if it is undeclared
  int column;      // its position in the file, or -1 if the program added it
  bool is_json;    // `text` is JSON rather than a cell's text
  BeamString text; // an undeclared value; valid until the next member
} BeamMember;

// Walks an open record in the order that writers use: the fields put before the file's own, then the file's
// columns with their current values, then the fields added.
typedef struct {
  const BeamType *type;
  const BeamColumns *columns;
  const BeamString *pieces;
  int source_count, source_at, leading_count, field_at;
  BeamString run;
  BeamBuffer cell;
  uint64_t done[64]; // a bit for each field
} BeamMembers;

void beam_members_begin(BeamMembers *members, const BeamType *type, const void *record);
// The walk for a record of `columns` whose cells are all empty.
void beam_members_begin_blank(BeamMembers *members, const BeamType *type, const BeamColumns *columns);
bool beam_members_next(BeamMembers *members, BeamMember *member);
