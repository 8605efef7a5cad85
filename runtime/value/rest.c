// Headers shared between files, and the walk over an open record's members.
#include "value/rest.h"

#include "value/text.h"

#include <pthread.h>

enum { BUCKET_BITS = 12 };

static pthread_mutex_t known_lock = PTHREAD_MUTEX_INITIALIZER;
static BeamColumns *_Atomic known[1 << BUCKET_BITS];
static BeamArena known_memory;

static BeamColumns *_Atomic *bucket_of(int64_t id) { return &known[id >> (63 - BUCKET_BITS)]; }

const BeamColumns *beam_columns_after(const BeamColumns *columns) {
  if (columns && columns->next) return columns->next;
  for (size_t i = columns ? (size_t)(bucket_of(columns->id) - known) + 1 : 0; i < 1 << BUCKET_BITS; i++)
    if (known[i]) return known[i];
  return NULL;
}

const BeamColumns *beam_columns_find(int64_t id) {
  const BeamColumns *columns = *bucket_of(id);
  while (columns && columns->id != id) columns = columns->next;
  return columns;
}

static BeamString keep(BeamString text) {
  return text.data ? beam_arena_string(&known_memory, text.data, text.size) : text;
}

const BeamColumns *beam_columns_intern(const BeamColumns *columns) {
  uint64_t hash = (unsigned char)columns->delimiter;
  for (int i = 0; i < columns->count; i++) {
    hash = beam_hash_bytes(columns->items[i].name.data, columns->items[i].name.size, hash);
    hash = beam_hash_bytes(columns->items[i].field.data, columns->items[i].field.size, hash);
  }
  int64_t id = (int64_t)(hash >> 1 | 1);
  pthread_mutex_lock(&known_lock);
  if (!beam_columns_find(id)) {
    BeamColumns *copy = beam_calloc(1, sizeof *copy);
    BeamColumn *items = beam_calloc((size_t)columns->count, sizeof *items);
    for (int i = 0; i < columns->count; i++)
      items[i] = (BeamColumn){keep(columns->items[i].name), keep(columns->items[i].field)};
    *copy = (BeamColumns){id, columns->delimiter, columns->count, items, columns->path, *bucket_of(id)};
    *bucket_of(id) = copy;
  }
  pthread_mutex_unlock(&known_lock);
  return beam_columns_find(id);
}

BeamString beam_take_cell(BeamString *run, char delimiter) {
  const char *at = run->data, *end = at + run->size;
  while (at < end && *at == '"') {
    const char *closing = memchr(at + 1, '"', (size_t)(end - at - 1));
    at = closing ? closing + 1 : end;
  }
  while (at < end && *at != delimiter) at++;
  BeamString cell = beam_string_between(run->data, at);
  *run = beam_string_between(at + (at < end), end);
  return cell;
}

BeamString beam_unquote_cell(BeamString cell, char *out) {
  const char *at = cell.data, *end = at + cell.size;
  if (cell.size < 2 || *at != '"') {
    while (at < end && *at == ' ') at++;
    while (at < end && end[-1] == ' ') end--;
    return beam_string_between(at, end);
  }
  if (!memchr(at + 1, '"', cell.size - 2)) return beam_string_between(at + 1, end - 1);
  const char *start = out;
  for (at++, end--; at < end;) {
    bool is_quote;
    size_t size = beam_copy_through(out, beam_string_between(at, end), '"', &is_quote);
    out += size;
    at += size + is_quote;
  }
  return beam_string_between(start, out);
}

static int declared_count(const BeamType *type) { return type->field_count - 1; }

static int find_field(const BeamType *type, BeamString name) {
  for (int i = 0; i < declared_count(type); i++)
    if (beam_string_equal(type->fields[i].name, name)) return i;
  return -1;
}

static bool is_declared(const BeamMembers *m, int source) {
  return m->columns ? m->columns->items[source].field.data != NULL
                    : m->pieces[2 * (size_t)source + 1].size == 0;
}

// The field whose value belongs in the file's column `source`, or -1.
static int field_at_source(const BeamMembers *m, int source) {
  if (!m->columns) return find_field(m->type, m->pieces[2 * (size_t)source]);
  const BeamColumn *column = &m->columns->items[source];
  return find_field(m->type, column->field.data ? column->field : column->name);
}

static void begin(BeamMembers *m, const BeamType *type, const BeamColumns *columns, BeamList pieces) {
  m->type = type;
  m->columns = columns;
  m->pieces = pieces.items;
  m->source_count = columns ? columns->count : (int)(pieces.count / 2);
  m->source_at = m->field_at = 0;
  m->run = BEAM_STRING("");
  m->cell = (BeamBuffer){0};
  memset(m->done, 0, sizeof m->done[0] * (size_t)((declared_count(type) + 63) / 64));
  int first = INT32_MAX;
  for (int source = 0; source < m->source_count && first > 0; source++) {
    int field = is_declared(m, source) ? field_at_source(m, source) : -1;
    if (field >= 0) first = BEAM_MIN(first, field);
  }
  m->leading_count = first == INT32_MAX ? 0 : first;
}

void beam_members_begin(BeamMembers *members, const BeamType *type, const void *record) {
  const BeamRest *rest = beam_field(type, record, declared_count(type));
  begin(members, type, rest->columns ? beam_columns_find(rest->columns) : NULL, rest->pieces);
}

void beam_members_begin_blank(BeamMembers *members, const BeamType *type, const BeamColumns *columns) {
  begin(members, type, columns, (BeamList){0});
}

// True the first time only.
static bool claim_field(BeamMembers *m, int field) {
  uint64_t bit = (uint64_t)1 << (field % 64);
  bool is_new = !(m->done[field / 64] & bit);
  m->done[field / 64] |= bit;
  return is_new;
}

static BeamString next_cell(BeamMembers *m, int source) {
  if (m->pieces && (source == 0 || is_declared(m, source - 1))) m->run = *m->pieces++;
  BeamString cell = beam_take_cell(&m->run, m->columns->delimiter);
  bool is_quoted = cell.size && cell.data[0] == '"';
  return beam_unquote_cell(cell, is_quoted ? beam_buffer_reserve(&m->cell, cell.size) : NULL);
}

// The file's spelling, unless the program has since added another field of that very name.
static BeamString column_name(const BeamMembers *m, int source) {
  const BeamColumn *column = &m->columns->items[source];
  bool is_respelled = column->field.data && !beam_string_equal(column->name, column->field);
  return is_respelled && find_field(m->type, column->name) >= 0 ? column->field : column->name;
}

static bool next_from_source(BeamMembers *m, BeamMember *member) {
  int source = m->source_at++;
  *member = (BeamMember){.field = field_at_source(m, source), .column = source, .is_json = !m->columns};
  member->name = m->columns ? column_name(m, source) : m->pieces[2 * (size_t)source];
  if (!is_declared(m, source))
    member->text = m->columns ? next_cell(m, source) : m->pieces[2 * (size_t)source + 1];
  return member->field >= 0 ? claim_field(m, member->field) : !is_declared(m, source);
}

bool beam_members_next(BeamMembers *m, BeamMember *member) {
  while (m->field_at < declared_count(m->type) || m->source_at < m->source_count) {
    if (m->field_at >= m->leading_count && m->source_at < m->source_count) {
      if (next_from_source(m, member)) return true;
      continue;
    }
    int field = m->field_at++;
    *member = (BeamMember){.name = m->type->fields[field].name, .field = field, .column = -1};
    if (claim_field(m, field)) return true;
  }
  if (m->cell.data) beam_buffer_free(&m->cell);
  return false;
}
