// Joins one key's records a piece at a time.
#include "keyed/hot_key.h"

#include <stdlib.h>

typedef struct {
  BeamPile *pile;
  BeamBuffer pieces; // BeamSlices; one empty one if the side has no records
  size_t piece_count;
} Side;

struct BeamHotKey {
  Side left, right;
  // If the right side is in several pieces, a bundle takes just one left record. These are the numbers of
  // the records that the left pieces start with, and then how many there are.
  size_t *firsts;
};

static const BeamSlice *piece_of(const Side *side, size_t index) {
  return (const BeamSlice *)side->pieces.data + index;
}

static void part_sides(const BeamSlice *whole, BeamPile *const piles[2]) {
  BeamBuffer pieces = {0}, mixed = {0}, parted[2] = {0};
  beam_slice_cut(whole, &pieces);
  for (size_t i = 0; i < pieces.size / sizeof(BeamSlice); i++) {
    mixed.size = parted[0].size = parted[1].size = 0;
    beam_slice_read((const BeamSlice *)pieces.data + i, &mixed);
    for (size_t at = 0; at < mixed.size; at += beam_record_at(&mixed, at)->size) {
      const BeamRecord *record = beam_record_at(&mixed, at);
      beam_append_bytes(&parted[beam_record_side(record, 0)], record, record->size);
    }
    for (int side = 0; side < 2; side++) beam_pile_write(piles[side], parted[side].data, parted[side].size);
  }
  beam_buffer_free(&pieces);
  beam_buffer_free(&mixed);
  beam_buffer_free(&parted[0]);
  beam_buffer_free(&parted[1]);
}

static void cut_side(Side *side) {
  BeamSlice whole = beam_whole_pile(side->pile);
  beam_slice_cut(&whole, &side->pieces);
  if (whole.size == 0) beam_append_bytes(&side->pieces, &whole, sizeof whole);
  side->piece_count = side->pieces.size / sizeof whole;
}

static size_t *number_records(const Side *side) {
  size_t *firsts = beam_calloc(side->piece_count + 1, sizeof(size_t));
  BeamBuffer data = {0};
  for (size_t i = 0; i < side->piece_count; i++, data.size = 0) {
    beam_slice_read(piece_of(side, i), &data);
    firsts[i + 1] = firsts[i];
    for (size_t at = 0; at < data.size; at += beam_record_at(&data, at)->size) firsts[i + 1]++;
  }
  beam_buffer_free(&data);
  return firsts;
}

BeamHotKey *beam_hot_key_new(const BeamSlice *whole) {
  BeamHotKey *key = beam_calloc(1, sizeof *key);
  key->left.pile = beam_pile_child(whole->pile, false);
  key->right.pile = beam_pile_child(whole->pile, false);
  part_sides(whole, (BeamPile *[]){key->left.pile, key->right.pile});
  cut_side(&key->left);
  cut_side(&key->right);
  if (key->right.piece_count > 1 && key->left.pile->size) key->firsts = number_records(&key->left);
  return key;
}

void beam_hot_key_free(BeamHotKey *key) {
  if (!key) return;
  beam_buffer_free(&key->left.pieces);
  beam_buffer_free(&key->right.pieces);
  free(key->firsts);
  free(key);
}

size_t beam_hot_key_bundles(const BeamHotKey *key) {
  return (key->firsts ? key->firsts[key->left.piece_count] : key->left.piece_count) * key->right.piece_count;
}

static void read_left_record(const BeamHotKey *key, size_t number, BeamBuffer *out) {
  size_t piece = 0, start = out->size, at = start;
  while (key->firsts[piece + 1] <= number) piece++;
  beam_slice_read(piece_of(&key->left, piece), out);
  for (size_t i = key->firsts[piece]; i < number; i++) at += beam_record_at(out, at)->size;
  out->size = start + beam_record_at(out, at)->size;
  memmove(out->data + start, out->data + at, out->size - start);
}

void beam_hot_key_read(const BeamHotKey *key, size_t bundle, BeamBuffer *out) {
  size_t left = bundle / key->right.piece_count;
  if (key->firsts)
    read_left_record(key, left, out);
  else
    beam_slice_read(piece_of(&key->left, left), out);
  beam_slice_read(piece_of(&key->right, bundle % key->right.piece_count), out);
}
