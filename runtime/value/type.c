// The scalar types, and comparing and hashing values.
#include "value/type.h"

#include "value/dict.h"
#include "value/text.h"

#include <math.h>
#include <xxhash.h>

const BeamType beam_type_int = {.kind = BEAM_KIND_INT, .size = sizeof(int64_t), .is_flat = true};
const BeamType beam_type_float = {.kind = BEAM_KIND_FLOAT, .size = sizeof(double), .is_flat = true};
const BeamType beam_type_bool = {.kind = BEAM_KIND_BOOL, .size = sizeof(bool), .is_flat = true};
const BeamType beam_type_string = {.kind = BEAM_KIND_STRING, .size = sizeof(BeamString)};
const BeamType beam_type_timestamp = {.kind = BEAM_KIND_TIMESTAMP, .size = sizeof(int64_t), .is_flat = true};
const BeamType beam_type_duration = {.kind = BEAM_KIND_DURATION, .size = sizeof(int64_t), .is_flat = true};

uint64_t beam_seed;

#define SIGN(a, b) (((a) > (b)) - ((a) < (b)))

static int compare(const BeamType *type, const void *a, const void *b, bool is_total);

static int compare_floats(double a, double b, bool is_total) {
  if (!isnan(a) && !isnan(b)) return SIGN(a, b);
  return is_total ? !!isnan(a) - !!isnan(b) : BEAM_UNORDERED;
}

static int compare_fields(const BeamType *type, const void *a, const void *b, bool is_total) {
  int sign = 0;
  for (int i = 0; i < type->field_count && sign == 0; i++)
    sign = compare(type->fields[i].type, beam_field(type, a, i), beam_field(type, b, i), is_total);
  return sign;
}

static int compare_items(const BeamType *type, BeamList a, BeamList b, bool is_total) {
  for (int64_t i = 0; i < a.count && i < b.count; i++) {
    int sign = compare(type->item, beam_item(type, a, i), beam_item(type, b, i), is_total);
    if (sign) return sign;
  }
  return SIGN(a.count, b.count);
}

static int compare(const BeamType *type, const void *a, const void *b, bool is_total) {
  switch (type->kind) {
  case BEAM_KIND_INT:
  case BEAM_KIND_TIMESTAMP:
  case BEAM_KIND_DURATION: return SIGN(*(const int64_t *)a, *(const int64_t *)b);
  case BEAM_KIND_FLOAT: return compare_floats(*(const double *)a, *(const double *)b, is_total);
  case BEAM_KIND_BOOL: return *(const bool *)a - *(const bool *)b;
  case BEAM_KIND_STRING: {
    int difference = beam_string_compare(*(const BeamString *)a, *(const BeamString *)b);
    return SIGN(difference, 0);
  }
  case BEAM_KIND_TUPLE:
  case BEAM_KIND_RECORD: return compare_fields(type, a, b, is_total);
  case BEAM_KIND_LIST:
  case BEAM_KIND_DICT: return compare_items(type, beam_items(type, a), beam_items(type, b), is_total);
  case BEAM_KIND_OPTIONAL:
    if (beam_is_present(type, a) && beam_is_present(type, b)) return compare(type->item, a, b, is_total);
    return beam_is_present(type, a) - beam_is_present(type, b);
  }
  __builtin_unreachable();
}

int beam_order(const BeamType *type, const void *a, const void *b) { return compare(type, a, b, true); }
int beam_compare(const BeamType *type, const void *a, const void *b) { return compare(type, a, b, false); }

uint64_t beam_hash_bytes(const void *data, size_t size, uint64_t seed) {
  return XXH3_64bits_withSeed(data, size, seed);
}

static uint64_t hash_word(uint64_t word, uint64_t seed) {
  return XXH3_64bits_withSeed(&word, sizeof word, seed);
}

uint64_t beam_hash_seeded(const BeamType *type, const void *value, uint64_t seed) {
  switch (type->kind) {
  case BEAM_KIND_INT:
  case BEAM_KIND_TIMESTAMP:
  case BEAM_KIND_DURATION: return hash_word(beam_load64(value), seed);
  case BEAM_KIND_FLOAT: {
    double real = *(const double *)value + 0.0; // -0.0 becomes 0.0
    return hash_word(isnan(real) ? UINT64_MAX : beam_load64(&real), seed);
  }
  case BEAM_KIND_BOOL: return hash_word(*(const bool *)value, seed);
  case BEAM_KIND_STRING: {
    const BeamString *text = value;
    return beam_hash_bytes(text->data, text->size, seed);
  }
  case BEAM_KIND_TUPLE:
  case BEAM_KIND_RECORD:
    for (int i = 0; i < type->field_count; i++)
      seed = beam_hash_seeded(type->fields[i].type, beam_field(type, value, i), seed);
    return seed;
  case BEAM_KIND_LIST:
  case BEAM_KIND_DICT: {
    BeamList items = beam_items(type, value);
    for (int64_t i = 0; i < items.count; i++)
      seed = beam_hash_seeded(type->item, beam_item(type, items, i), seed);
    return hash_word((uint64_t)items.count, seed);
  }
  case BEAM_KIND_OPTIONAL:
    return beam_is_present(type, value) ? beam_hash_seeded(type->item, value, seed) : hash_word(0, ~seed);
  }
  __builtin_unreachable();
}

int64_t beam_hash(const BeamType *type, const void *value) {
  return (int64_t)(beam_hash_seeded(type, value, 0) >> 1);
}
