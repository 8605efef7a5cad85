// The form in which elements cross from one stage to the next, in memory and on disk alike.
//
// A record is a header, a key and a value, each padded with zeros to whole words. Keys are encoded so that
// their bytes sort as their values do, and no key is a prefix of another, so the code that sorts, splits and
// hashes them knows nothing of types. Values are encoded to be read back fast.
//
// A `put` function returns the end of what it wrote, and may write on the slack. A `take` moves `*at`.
#pragma once

#include "exec/stage.h"
#include "value/simd.h"

typedef struct {
  uint32_t key_size, size; // `size` counts the header
} BeamRecord;

BEAM_INLINE const char *beam_record_key(const BeamRecord *record) { return (const char *)(record + 1); }
BEAM_INLINE BeamString beam_key_of(const BeamRecord *record) {
  return (BeamString){beam_record_key(record), record->key_size};
}
BEAM_INLINE const char *beam_record_value(const BeamRecord *record) {
  return beam_record_key(record) + record->key_size;
}
BEAM_INLINE const BeamRecord *beam_record_after(const BeamRecord *record) {
  return (const BeamRecord *)((const char *)record + record->size);
}

BEAM_INLINE const BeamRecord *beam_record_at(const BeamBuffer *records, size_t offset) {
  return (const BeamRecord *)(records->data + offset);
}

typedef struct {
  const BeamRecord *const *next, *const *end;
} BeamRecords;

// Lists the records in `data`, keeping the pointers in `list`.
BeamRecords beam_list_records(const BeamBuffer *data, BeamBuffer *list);

// For keys that are not empty. Most are one word or two, and that takes no branch.
BEAM_INLINE bool beam_same_key(const BeamRecord *a, const BeamRecord *b) {
  const char *x = beam_record_key(a), *y = beam_record_key(b);
  size_t last = BEAM_MIN(a->key_size, b->key_size) - 8;
  uint64_t difference = (beam_load64(x) ^ beam_load64(y)) | (beam_load64(x + last) ^ beam_load64(y + last));
  for (size_t at = 8; at < last; at += 8) difference |= beam_load64(x + at) ^ beam_load64(y + at);
  return difference == 0; // no key is a prefix of another
}

_Noreturn void beam_record_too_large(void) BEAM_COLD;

// A record is written with these three in turn. `room` is for its key and its value together.
BEAM_INLINE char *beam_record_begin(BeamBuffer *out, size_t room) {
  if (BEAM_UNLIKELY(room > INT32_MAX)) beam_record_too_large();
  return beam_buffer_reserve(out, room + 3 * sizeof(BeamRecord)) + sizeof(BeamRecord);
}

BEAM_INLINE char *beam_pad(char *at) {
  beam_store64(at, 0);
  return at + (-(uintptr_t)at & 7);
}

BEAM_INLINE char *beam_record_end_key(BeamBuffer *out, char *at) {
  BeamRecord *record = (BeamRecord *)(out->data + out->size);
  at = beam_pad(at);
  record->key_size = (uint32_t)(at - beam_record_key(record));
  return at;
}

BEAM_INLINE void beam_record_end(BeamBuffer *out, char *at) {
  BeamRecord *record = (BeamRecord *)(out->data + out->size);
  size_t size = (size_t)(beam_pad(at) - (char *)record);
  record->size = (uint32_t)size;
  out->size += size;
}

// Inverts the key bytes from `start` to `end`, which reverses their order.
BEAM_INLINE void beam_reverse_key(char *start, const char *end) {
  for (; start < end; start += 8) beam_store64(start, ~beam_load64(start));
}

#define BEAM_SIGN_BIT (UINT64_C(1) << 63)

BEAM_INLINE char *beam_put_key_int(char *at, int64_t value) {
  beam_store64(at, __builtin_bswap64((uint64_t)value ^ BEAM_SIGN_BIT));
  return at + 8;
}

BEAM_INLINE int64_t beam_take_key_int(const char **at) {
  return (int64_t)(__builtin_bswap64(beam_load64((*at += 8) - 8)) ^ BEAM_SIGN_BIT);
}

// An int that sorts as the float does, with -0.0 just before 0.0 and every NaN last.
BEAM_INLINE int64_t beam_float_rank(double value) {
  int64_t bits = value != value ? INT64_C(0x7ff8) << 48 : (int64_t)beam_load64(&value);
  return bits ^ (int64_t)((uint64_t)(bits >> 63) >> 1);
}

BEAM_INLINE char *beam_put_key_float(char *at, double value) {
  return beam_put_key_int(at, beam_float_rank(value + 0.0));
}

BEAM_INLINE double beam_take_key_float(const char **at) {
  int64_t rank = beam_take_key_int(at);
  double value;
  beam_store64(&value, (uint64_t)rank ^ (uint64_t)(rank >> 63) >> 1);
  return value;
}

// UTF-8 has no 0xff, so adding one to each byte frees zero to end the string.
BEAM_INLINE char *beam_put_key_string(char *at, BeamString text) {
  size_t done = 0;
  do beam_store_bytes(at + done, beam_load_bytes(text.data + done) + 1);
  while ((done += 16) < text.size);
  at[text.size] = '\0';
  return at + text.size + 1;
}

BEAM_INLINE BeamString beam_take_key_string(BeamContext *cx, const char **at) {
  const char *from = *at;
  size_t size = 0;
  unsigned zeros;
  while (!(zeros = beam_byte_mask((BeamBytes)(beam_load_bytes(from + size) == 0)))) size += 16;
  size += (size_t)__builtin_ctz(zeros);
  char *text = beam_allocate(cx, size);
  for (size_t done = 0; done < size; done += 16)
    beam_store_bytes(text + done, beam_load_bytes(from + done) - 1);
  *at += size + 1;
  return (BeamString){text, size};
}

// A bool is one byte, in keys and values alike. So is whether an optional is present.
BEAM_INLINE char *beam_put_flag(char *at, bool value) {
  *at = (char)value;
  return at + 1;
}

BEAM_INLINE bool beam_take_flag(const char **at) { return *(*at)++; }

BEAM_INLINE char *beam_put_value_int(char *at, int64_t value) { return (char *)memcpy(at, &value, 8) + 8; }
BEAM_INLINE int64_t beam_take_value_int(const char **at) { return (int64_t)beam_load64((*at += 8) - 8); }
BEAM_INLINE char *beam_put_value_float(char *at, double value) { return (char *)memcpy(at, &value, 8) + 8; }

BEAM_INLINE double beam_take_value_float(const char **at) {
  double value;
  memcpy(&value, (*at += 8) - 8, 8);
  return value;
}

// The most that a string takes besides its bytes.
enum { BEAM_STRING_OVERHEAD = 9 };

BEAM_INLINE char *beam_put_value_string(char *at, BeamString text) {
  *at++ = (char)BEAM_MIN(text.size, UINT8_MAX);
  return beam_put_string(BEAM_LIKELY(text.size < UINT8_MAX) ? at : beam_put_value_int(at, (int64_t)text.size),
                         text);
}

// The string stays in the record.
BEAM_INLINE BeamString beam_take_value_string(const char **at) {
  size_t size = (uint8_t) * (*at)++;
  if (BEAM_UNLIKELY(size == UINT8_MAX)) size = (size_t)beam_take_value_int(at);
  return (BeamString){(*at += size) - size, size};
}

// Any type, by its description. Generated code uses these for lists and dicts.
typedef enum { BEAM_AS_KEY, BEAM_AS_VALUE } BeamEncoding;

size_t beam_encoded_room(const BeamType *type, const void *value);
char *beam_encode(char *at, BeamEncoding encoding, const BeamType *type, const void *value);
const char *beam_decode(BeamContext *cx, const char *at, BeamEncoding encoding, const BeamType *type,
                        void *value);

// With several inputs, a value has the number of the one that it came from, `offset` bytes in.
BEAM_INLINE char *beam_put_side(char *at, int side) {
  return (char *)memcpy(at, &side, sizeof side) + sizeof side;
}

BEAM_INLINE int beam_record_side(const BeamRecord *record, int offset) {
  return (int)beam_load64(beam_record_value(record) + offset);
}

// The current element's file and line.
BEAM_INLINE size_t beam_origin_room(BeamContext *cx) {
  return beam_source_file(cx).size + BEAM_STRING_OVERHEAD + 8;
}
char *beam_put_origin(BeamContext *cx, char *at);
const char *beam_take_origin(BeamContext *cx, const char *at);

BEAM_INLINE char *beam_put_stamp(BeamContext *cx, char *at) {
  return (char *)memcpy(at, &cx->stamp, sizeof cx->stamp) + sizeof cx->stamp;
}

BEAM_INLINE const char *beam_take_stamp(BeamContext *cx, const char *at) {
  memcpy(&cx->stamp, at, sizeof cx->stamp);
  return at + sizeof cx->stamp;
}
