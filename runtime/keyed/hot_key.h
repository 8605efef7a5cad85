// A key of a join that has too many records for one bundle.
//
// Its two sides are parted, and each bundle takes a piece of both. The pieces are chosen so that the pairs
// come out as they would from the whole group: by left record, and then by right.
#pragma once

#include "keyed/pile.h"

typedef struct BeamHotKey BeamHotKey;

// `whole` holds the key's records.
BeamHotKey *beam_hot_key_new(const BeamSlice *whole);
void beam_hot_key_free(BeamHotKey *key);

size_t beam_hot_key_bundles(const BeamHotKey *key);
// Appends the records of one bundle.
void beam_hot_key_read(const BeamHotKey *key, size_t bundle, BeamBuffer *out);
