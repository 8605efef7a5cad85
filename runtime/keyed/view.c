// Builds views and checks assertions.
#include "keyed/view.h"

#include "keyed/pile.h"
#include "value/print.h"

#include <stdlib.h>

enum { MOST_SHOWN = 20 };

// Holds every view, for the rest of the run.
static BeamContext lasting;
static size_t list_memory; // of the views' items, which are not in its arena

typedef struct Builder {
  const BeamStep *step;
  const BeamType *type;
  void (*add)(struct Builder *, BeamContext *, BeamRecords);
  BeamBuffer items;
  size_t count;
} Builder;

static void check_fit(const BeamStep *step, size_t more, size_t limit) {
  if (beam_arena_size(&lasting.arena) + list_memory + more > limit)
    beam_step_die(step, "this view does not fit in memory: raise --memory, or use Join");
}

// False if this process has no use for the view. Otherwise its shuffle is now full.
static bool await(BeamShuffle *shuffle, bool is_check) {
  beam_await(&shuffle->sink);
  return !beam_cluster || beam_cluster->await(&shuffle->sink, is_check);
}

static void build(BeamShuffle *shuffle, Builder *builder) {
  builder->step = shuffle->sink.step;

  BeamSource *source = beam_shuffle_source(shuffle);
  source->open(source);
  BeamWorker worker = {0};
  while (source->next(source, &worker)) {
    builder->add(builder, &worker.cx, beam_records(&worker.cx));
    beam_arena_release(&worker.cx.arena, (BeamMark){0});
    check_fit(builder->step, builder->items.size, beam_limits.memory);
  }
  source->leave(source, &worker);
  source->close(source);
  beam_worker_free(&worker);
}

static void take_value(BeamContext *cx, const BeamRecord *record, const BeamType *type, void *value) {
  beam_decode(cx, beam_record_value(record), BEAM_AS_VALUE, type, value);
  beam_own(&lasting.arena, type, value);
}

static void add_items(Builder *builder, BeamContext *cx, BeamRecords records) {
  for (; records.next < records.end;
       records.next++, builder->count++, builder->items.size += builder->type->size)
    take_value(cx, *records.next, builder->type, beam_buffer_reserve(&builder->items, builder->type->size));
}

// The caller frees the items.
static BeamList collect(BeamShuffle *shuffle, const BeamType *item) {
  Builder builder = {.type = item, .add = add_items};
  build(shuffle, &builder);
  beam_buffer_reserve(&builder.items, 1);
  return (BeamList){builder.items.data, (int64_t)builder.count, NULL};
}

void beam_view_list(BeamShuffle *shuffle, const BeamType *type, BeamList *view) {
  if (!await(shuffle, false)) return;
  *view = collect(shuffle, type->item);
  list_memory += type->item->size * (size_t)view->count;
}

void beam_view_singleton(BeamShuffle *shuffle, const BeamType *type, const BeamType *item, void *view,
                         const void *fallback) {
  if (!await(shuffle, false)) return;
  BeamList items = collect(shuffle, item);
  if (items.count > 1 || (items.count == 0 && !fallback))
    beam_step_die(shuffle->sink.step, "AsSingleton needs exactly one element, but there are %lld%s",
                  (long long)items.count,
                  items.count == 0                  ? "; to allow none, give default="
                  : items.count < BEAM_MOST_COUNTED ? ""
                                                    : " or more");
  memcpy(view, items.count ? items.items : fallback, items.count ? item->size : type->size);
  if (items.count && type->kind != item->kind) ((bool *)view)[item->size] = true;
  free(items.items);
}

// Adds a pair with the record's key, and returns it for its value to be filled in.
static void *add_pair(Builder *builder, BeamContext *cx, const BeamRecord *record) {
  const BeamType *type = builder->type->item, *key = type->fields[0].type;
  void *pair = beam_buffer_reserve(&builder->items, type->size);
  builder->items.size += type->size;
  builder->count++;
  beam_decode(cx, beam_record_key(record), BEAM_AS_KEY, key, pair);
  beam_own(&lasting.arena, key, pair);
  return pair;
}

static void add_entries(Builder *builder, BeamContext *cx, BeamRecords records) {
  const BeamField *halves = builder->type->item->fields;
  for (BeamRecords group; beam_next_group(&records, &group);) {
    void *pair = add_pair(builder, cx, *group.next);
    take_value(cx, *group.next, halves[1].type, beam_field(builder->type->item, pair, 1));
    if (group.end - group.next > 1)
      beam_step_die(builder->step, "AsDict is given the key %s %td times; AsMultiMap keeps every value",
                    beam_describe(cx, halves[0].type, pair), group.end - group.next);
  }
}

static void add_lists(Builder *builder, BeamContext *cx, BeamRecords records) {
  const BeamType *type = builder->type->item->fields[1].type;
  for (BeamRecords group; beam_next_group(&records, &group);) {
    BeamList values = beam_list_new(&lasting, type->item->size, group.end - group.next);
    for (int64_t i = 0; i < values.count; i++)
      take_value(cx, group.next[i], type->item, beam_item(type, values, i));
    *(BeamList *)beam_field(builder->type->item, add_pair(builder, cx, *group.next), 1) = values;
  }
}

// Keys arrive in order, so the dict is never sorted, and threads can share it as it is.
static BeamDict build_dict(BeamShuffle *shuffle, Builder builder) {
  if (!await(shuffle, false)) return NULL;
  build(shuffle, &builder);
  list_memory += builder.items.size;
  BeamDict dict = beam_dict_of_sorted(&lasting, builder.type,
                                      (BeamList){builder.items.data, (int64_t)builder.count, NULL});
  check_fit(builder.step, 0, beam_limits.memory);
  return dict;
}

void beam_view_dict(BeamShuffle *shuffle, const BeamType *type, BeamDict *view) {
  *view = build_dict(shuffle, (Builder){.type = type, .add = add_entries});
}
void beam_view_multimap(BeamShuffle *shuffle, const BeamType *type, BeamDict *view) {
  *view = build_dict(shuffle, (Builder){.type = type, .add = add_lists});
}

// An empty dict whose pairs will never be copied. Room that they do not use is never touched, so it is free.
static BeamDict dict_with_room(const BeamType *type, int64_t count) {
  BeamDict dict = NULL;
  beam_dict_make_exclusive(&lasting, type, &dict);
  BeamGrowth *growth = beam_malloc(sizeof *growth + type->item->size * (size_t)count + BEAM_SLACK);
  *growth = (BeamGrowth){.capacity = count, .is_exclusive = true};
  dict->pairs = (BeamList){growth + 1, 0, growth};
  return dict;
}

// The shuffle's pile is gone by now, so the set may take some of the memory that it had.
void beam_view_set(const BeamShuffle *shuffle, const BeamType *type, BeamList items, BeamDict *view) {
  const BeamType *item = type->item->fields[0].type;
  *view = dict_with_room(type, items.count);
  size_t pair_memory = 0;
  for (int64_t i = 0; i < items.count; i++) {
    beam_dict_insert(&lasting, type, view, (char *)items.items + item->size * (size_t)i);
    pair_memory = type->item->size * (size_t)(*view)->pairs.count;
    check_fit(shuffle->sink.step, pair_memory, beam_limits.memory + beam_limits.memory / 4);
  }
  list_memory += pair_memory;
  (*view)->pairs.growth = NULL;
}

typedef struct {
  BeamBuffer text;
  int64_t count;
} Differences;

static void note_difference(BeamContext *cx, Differences *side, const BeamType *type, const void *item) {
  if (++side->count <= MOST_SHOWN)
    beam_append_printf(&side->text, "%s%s", side->count > 1 ? ", " : "", beam_describe(cx, type, item));
}

static const char *list_differences(Differences *side) {
  if (side->count > MOST_SHOWN)
    beam_append_printf(&side->text, " and %lld more", (long long)side->count - MOST_SHOWN);
  return side->count ? beam_buffer_cstring(&side->text) : "nothing";
}

void beam_assert_contents(BeamShuffle *shuffle, const BeamType *type, BeamList expected) {
  if (!await(shuffle, true)) return;
  BeamMark mark = lasting.arena.top;
  BeamList given = collect(shuffle, type->item);
  BeamList actual = beam_list_sorted(&lasting, type, given, type, given, false);
  expected = beam_list_sorted(&lasting, type, expected, type, expected, false);
  Differences missing = {0}, unexpected = {0};
  for (int64_t a = 0, e = 0; a < actual.count || e < expected.count;) {
    int sign = a == actual.count ? 1
               : e == expected.count
                   ? -1
                   : beam_order(type->item, beam_item(type, actual, a), beam_item(type, expected, e));
    if (sign < 0) note_difference(&lasting, &unexpected, type->item, beam_item(type, actual, a));
    if (sign > 0) note_difference(&lasting, &missing, type->item, beam_item(type, expected, e));
    a += sign <= 0;
    e += sign >= 0;
  }
  if (missing.count || unexpected.count)
    beam_step_die(shuffle->sink.step, "the collection is not as asserted\n  missing:    %s\n  unexpected: %s",
                  list_differences(&missing), list_differences(&unexpected));
  beam_arena_release(&lasting.arena, mark);
  free(given.items);
}
