// Prints a value by walking its type.
#include "value/print.h"

#include "value/dict.h"
#include "value/rest.h"
#include "value/text.h"

#include <ctype.h>

enum { LONGEST_DESCRIPTION = 1000 };

typedef struct {
  BeamBuffer *out;
  BeamContext *json; // NULL when printing text
  bool failed;
} Printer;

static void print_value(Printer *p, const BeamType *type, const void *value);

static void print_mark(Printer *p, char mark) {
  beam_append_char(p->out, mark);
  if (!p->json) beam_append_char(p->out, ' ');
}

static bool is_word(BeamString name) {
  for (size_t i = 0; i < name.size; i++) {
    unsigned char c = (unsigned char)name.data[i];
    if (!(isalpha(c) || c == '_' || c >= 0x80 || (i > 0 && isdigit(c)))) return false;
  }
  return name.size > 0;
}

static void print_name(Printer *p, BeamString name, int *printed) {
  if ((*printed)++) print_mark(p, ',');
  if (p->json)
    beam_append_quoted(p->out, name);
  else if (is_word(name))
    beam_append_string(p->out, name);
  else
    beam_append_printf(p->out, "`%.*s`", (int)name.size, name.data);
  print_mark(p, ':');
}

static void print_open_record(Printer *p, const BeamType *type, const void *value) {
  int printed = 0;
  BeamMembers members;
  beam_members_begin(&members, type, value);
  for (BeamMember member; beam_members_next(&members, &member);) {
    print_name(p, member.name, &printed);
    if (member.field >= 0)
      print_value(p, type->fields[member.field].type, beam_field(type, value, member.field));
    else if (member.is_json)
      beam_append_string(p->out, member.text);
    else
      beam_append_quoted(p->out, member.text);
  }
}

static void print_record(Printer *p, const BeamType *type, const void *value) {
  beam_append_char(p->out, '{');
  if (type->is_open) print_open_record(p, type, value);
  for (int i = 0, printed = 0; !type->is_open && i < type->field_count; i++) {
    print_name(p, type->fields[i].name, &printed);
    print_value(p, type->fields[i].type, beam_field(type, value, i));
  }
  beam_append_char(p->out, '}');
}

static void print_tuple(Printer *p, const BeamType *type, const void *value) {
  beam_append_char(p->out, p->json ? '[' : '(');
  for (int i = 0; i < type->field_count; i++) {
    if (i) print_mark(p, ',');
    print_value(p, type->fields[i].type, beam_field(type, value, i));
  }
  if (!p->json && type->field_count == 1) beam_append_char(p->out, ',');
  beam_append_char(p->out, p->json ? ']' : ')');
}

static void print_entry(Printer *p, const BeamType *pair_type, const void *pair) {
  const BeamType *key_type = pair_type->fields[0].type;
  if (p->json && key_type->kind != BEAM_KIND_STRING) {
    BeamBuffer key = {0};
    beam_append_text(&key, key_type, pair);
    beam_append_quoted(p->out, beam_buffer_string(&key));
    beam_buffer_free(&key);
  } else {
    print_value(p, key_type, pair);
  }
  print_mark(p, ':');
  print_value(p, pair_type->fields[1].type, beam_field(pair_type, pair, 1));
}

static void print_items(Printer *p, const BeamType *type, const void *value) {
  bool is_dict = type->kind == BEAM_KIND_DICT;
  BeamList items = beam_items(type, value);
  beam_append_char(p->out, is_dict ? '{' : '[');
  for (int64_t i = 0; i < items.count; i++) {
    if (i) print_mark(p, ',');
    (is_dict ? print_entry : print_value)(p, type->item, beam_item(type, items, i));
  }
  beam_append_char(p->out, is_dict ? '}' : ']');
}

static void print_time(Printer *p, const BeamType *type, int64_t value) {
  if (p->json) beam_append_char(p->out, '"');
  if (type->kind == BEAM_KIND_TIMESTAMP)
    beam_append_timestamp(p->out, value);
  else
    beam_append_duration(p->out, value);
  if (p->json) beam_append_char(p->out, '"');
}

static void print_value(Printer *p, const BeamType *type, const void *value) {
  if (!type) {
    beam_append_char(p->out, '_');
    return;
  }
  switch (type->kind) {
  case BEAM_KIND_INT: beam_append_int(p->out, *(const int64_t *)value); break;
  case BEAM_KIND_FLOAT:
    if (p->json)
      p->failed |= !beam_append_json_float(p->json, p->out, *(const double *)value);
    else
      beam_append_float(p->out, *(const double *)value);
    break;
  case BEAM_KIND_BOOL: beam_append_bool(p->out, *(const bool *)value); break;
  case BEAM_KIND_STRING: beam_append_quoted(p->out, *(const BeamString *)value); break;
  case BEAM_KIND_TIMESTAMP:
  case BEAM_KIND_DURATION: print_time(p, type, *(const int64_t *)value); break;
  case BEAM_KIND_TUPLE: print_tuple(p, type, value); break;
  case BEAM_KIND_RECORD: print_record(p, type, value); break;
  case BEAM_KIND_LIST:
  case BEAM_KIND_DICT: print_items(p, type, value); break;
  case BEAM_KIND_OPTIONAL:
    if (beam_is_present(type, value))
      print_value(p, type->item, value);
    else
      beam_append_string(p->out, BEAM_STRING("null"));
    break;
  }
}

void beam_append_text(BeamBuffer *out, const BeamType *type, const void *value) {
  if (type->kind == BEAM_KIND_OPTIONAL && beam_is_present(type, value)) type = type->item;
  if (type->kind == BEAM_KIND_STRING)
    beam_append_string(out, *(const BeamString *)value);
  else
    print_value(&(Printer){.out = out}, type, value);
}

bool beam_append_json(BeamContext *cx, BeamBuffer *out, const BeamType *type, const void *value) {
  Printer printer = {.out = out, .json = cx};
  print_value(&printer, type, value);
  return !printer.failed;
}

const char *beam_describe(BeamContext *cx, const BeamType *type, const void *value) {
  BeamBuffer text = {0};
  print_value(&(Printer){.out = &text}, type, value);
  if (text.size > LONGEST_DESCRIPTION) {
    text.size = beam_string_slice(beam_buffer_string(&text), 0, LONGEST_DESCRIPTION).size;
    beam_append_cstring(&text, "...");
  }
  const char *copy = beam_arena_string(&cx->arena, beam_buffer_cstring(&text), text.size + 1).data;
  beam_buffer_free(&text);
  return copy;
}
