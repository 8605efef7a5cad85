// Turns a finished shuffle into a view, which every thread may read. `type` describes the view.
#pragma once

#include "keyed/shuffle.h"
#include "value/dict.h"

// A singleton that is given this many elements has failed, and takes no more.
enum { BEAM_MOST_COUNTED = 1000 };

void beam_view_init(BeamShuffle *shuffle, const BeamStep *step, BeamArrangement arrangement);

// These take records that are in order and have no key.
void beam_view_list(BeamShuffle *shuffle, const BeamType *type, BeamList *view);
// `item` describes the elements, which the view may hold as optionals. `fallback` may be NULL.
void beam_view_singleton(BeamShuffle *shuffle, const BeamType *type, const BeamType *item, void *view,
                         const void *fallback);
// False if another process is to do the checking. The caller frees the items, and `arena`, which holds what
// they point to.
bool beam_collect_for_check(BeamShuffle *shuffle, const BeamType *item, BeamArena *arena, BeamList *items);
// PAssert.ContainsInAnyOrder. `type` describes `expected`.
void beam_assert_contents(BeamShuffle *shuffle, const BeamType *type, BeamList expected);

// These take grouped records.
void beam_view_dict(BeamShuffle *shuffle, const BeamType *type, BeamDict *view);
void beam_view_multimap(BeamShuffle *shuffle, const BeamType *type, BeamDict *view);

// A dict whose keys are the items of a list view.
void beam_view_set(const BeamShuffle *shuffle, const BeamType *type, BeamList items, BeamDict *view);
