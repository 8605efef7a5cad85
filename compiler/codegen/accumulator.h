// The code for one combiner's part of an accumulator.
#pragma once

#include "codegen/gen.h"

// The members that a combiner has in the accumulator's struct. Most need only `value`.
typedef struct {
  const Combiner *combiner;
  const char *value, *count;
  const char *c_type; // of `value`
  Type *type;         // likewise, unless it is a sum
} Part;

// Where an accumulator is, and where what it points to must live.
typedef struct {
  const char *prefix; // that leads to a member: "acc->" or "acc."
  const char *home;   // the arena for wide sums
  const char *heap;   // the arena for everything else; NULL if the element's will do
} Site;

// What a combiner takes from one element. `rank` and `position` are NULL unless it needs them.
typedef struct {
  const char *value, *rank, *position;
} Input;

Part part_new(Gen *g, const Combiner *combiner, int number);
// Whether it needs every value at once, and so cannot be computed before the shuffle.
bool part_is_holistic(const Part *part);
// Whether ties between values must be broken by their positions.
bool part_is_ranked(const Part *part);
Type *position_type(void);

// Makes room for `count` values, which a holistic part needs before any is added.
void gen_reserve(Gen *g, const Part *part, Site site, const char *count);
void gen_add(Gen *g, const Part *part, Site site, Input input);
void gen_merge(Gen *g, const Part *part, Site site, const char *other_prefix);
// Gives the combiner's `result` its value.
void gen_result(Gen *g, const Part *part, Site site);
