// Encodes and decodes a value by walking its type.
#include "keyed/record.h"

#include "exec/worker.h"
#include "value/dict.h"

void beam_record_too_large(void) {
  beam_die("an element that is grouped or sorted is over 2 GiB, which is the limit");
}

BeamRecords beam_list_records(const BeamBuffer *data, BeamBuffer *list) {
  const BeamRecord **first = (const BeamRecord **)beam_buffer_reserve(list, data->size + sizeof(void *)),
                   **end = first;
  for (size_t at = 0, size = data->size; at < size; at += (*end++)->size) *end = beam_record_at(data, at);
  return (BeamRecords){first, end};
}

// A dict that is a value is rebuilt when it is read, so it need not be sorted first.
static BeamList items_of(BeamEncoding encoding, const BeamType *type, const void *value) {
  if (type->kind == BEAM_KIND_LIST || encoding == BEAM_AS_KEY) return beam_items(type, value);
  BeamDict dict = *(const BeamDict *)value;
  return dict ? dict->pairs : (BeamList){0};
}

size_t beam_encoded_room(const BeamType *type, const void *value) {
  if (type->is_flat) return type->size;
  if (type->kind == BEAM_KIND_STRING) return ((const BeamString *)value)->size + BEAM_STRING_OVERHEAD;
  if (type->kind == BEAM_KIND_OPTIONAL)
    return 1 + (beam_is_present(type, value) ? beam_encoded_room(type->item, value) : 0);
  size_t room = 8;
  for (int i = 0; i < type->field_count; i++)
    room += beam_encoded_room(type->fields[i].type, beam_field(type, value, i));
  BeamList items = type->item ? items_of(BEAM_AS_VALUE, type, value) : (BeamList){0};
  for (int64_t i = 0; i < items.count; i++)
    room += 1 + beam_encoded_room(type->item, beam_item(type, items, i));
  return room;
}

// In a key, a flag comes before each item and the end, so that a shorter list sorts first.
static char *encode_items(char *at, BeamEncoding encoding, const BeamType *type, BeamList items) {
  if (encoding == BEAM_AS_VALUE) at = beam_put_value_int(at, items.count);
  for (int64_t i = 0; i < items.count; i++)
    at = beam_encode(encoding == BEAM_AS_KEY ? beam_put_flag(at, true) : at, encoding, type->item,
                     beam_item(type, items, i));
  return encoding == BEAM_AS_KEY ? beam_put_flag(at, false) : at;
}

char *beam_encode(char *at, BeamEncoding encoding, const BeamType *type, const void *value) {
  bool is_key = encoding == BEAM_AS_KEY;
  switch (type->kind) {
  case BEAM_KIND_INT:
  case BEAM_KIND_TIMESTAMP:
  case BEAM_KIND_DURATION:
    return is_key ? beam_put_key_int(at, *(const int64_t *)value)
                  : beam_put_value_int(at, *(const int64_t *)value);
  case BEAM_KIND_FLOAT:
    return is_key ? beam_put_key_float(at, *(const double *)value)
                  : beam_put_value_float(at, *(const double *)value);
  case BEAM_KIND_BOOL: return beam_put_flag(at, *(const bool *)value);
  case BEAM_KIND_STRING:
    return is_key ? beam_put_key_string(at, *(const BeamString *)value)
                  : beam_put_value_string(at, *(const BeamString *)value);
  case BEAM_KIND_TUPLE:
  case BEAM_KIND_RECORD:
    for (int i = 0; i < type->field_count; i++)
      at = beam_encode(at, encoding, type->fields[i].type, beam_field(type, value, i));
    return at;
  case BEAM_KIND_LIST:
  case BEAM_KIND_DICT: return encode_items(at, encoding, type, items_of(encoding, type, value));
  case BEAM_KIND_OPTIONAL:
    at = beam_put_flag(at, beam_is_present(type, value));
    return beam_is_present(type, value) ? beam_encode(at, encoding, type->item, value) : at;
  }
  __builtin_unreachable();
}

static const char *decode_items(BeamContext *cx, const char *at, BeamEncoding encoding, const BeamType *type,
                                void *value) {
  BeamList items = {0};
  if (encoding == BEAM_AS_VALUE) items = beam_list_new(cx, type->item->size, beam_take_value_int(&at));
  for (int64_t i = 0; i < items.count; i++)
    at = beam_decode(cx, at, encoding, type->item, beam_item(type, items, i));
  while (encoding == BEAM_AS_KEY && beam_take_flag(&at))
    at = beam_decode(cx, at, encoding, type->item, beam_list_extend(cx, &items, type->item->size, 1));
  if (type->kind == BEAM_KIND_DICT)
    *(BeamDict *)value = beam_dict_from_pairs(cx, type, items);
  else
    *(BeamList *)value = items;
  return at;
}

const char *beam_decode(BeamContext *cx, const char *at, BeamEncoding encoding, const BeamType *type,
                        void *value) {
  bool is_key = encoding == BEAM_AS_KEY;
  switch (type->kind) {
  case BEAM_KIND_INT:
  case BEAM_KIND_TIMESTAMP:
  case BEAM_KIND_DURATION:
    *(int64_t *)value = is_key ? beam_take_key_int(&at) : beam_take_value_int(&at);
    break;
  case BEAM_KIND_FLOAT:
    *(double *)value = is_key ? beam_take_key_float(&at) : beam_take_value_float(&at);
    break;
  case BEAM_KIND_BOOL: *(bool *)value = beam_take_flag(&at); break;
  case BEAM_KIND_STRING:
    *(BeamString *)value = is_key ? beam_take_key_string(cx, &at) : beam_take_value_string(&at);
    break;
  case BEAM_KIND_TUPLE:
  case BEAM_KIND_RECORD:
    for (int i = 0; i < type->field_count; i++)
      at = beam_decode(cx, at, encoding, type->fields[i].type, beam_field(type, value, i));
    break;
  case BEAM_KIND_LIST:
  case BEAM_KIND_DICT: return decode_items(cx, at, encoding, type, value);
  case BEAM_KIND_OPTIONAL:
    memset(value, 0, type->size);
    if ((((bool *)value)[type->item->size] = beam_take_flag(&at)))
      return beam_decode(cx, at, encoding, type->item, value);
  }
  return at;
}

char *beam_put_origin(BeamContext *cx, char *at) {
  BeamString path = beam_source_file(cx);
  return beam_put_value_int(beam_put_value_string(at, path.data ? path : BEAM_STRING("")),
                            beam_source_line(cx));
}

const char *beam_take_origin(BeamContext *cx, const char *at) {
  BeamOrigin *origin = &beam_worker(cx)->origin;
  origin->path = beam_take_value_string(&at);
  if (origin->path.size == 0) origin->path.data = NULL;
  origin->line = beam_take_value_int(&at);
  return at;
}
