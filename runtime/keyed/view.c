// Builds views.
#include "keyed/view.h"

#include "keyed/pile.h"
#include "value/print.h"

#include <stdlib.h>

enum { MEMORY_PER_BUILDER = 128 << 20, PAIRS_PER_SHARE = 16 << 10 };

// Views last for the rest of the run.
static _Atomic size_t view_memory;

// What one bundle of records gives.
typedef struct {
  const BeamType *type;
  BeamContext *cx;  // for temporaries
  BeamArena *arena; // for what the items point to
  BeamBuffer items;
  int64_t count;
  char *failure;
} Part;

typedef struct {
  const BeamType *type;
  void (*add)(Part *, BeamRecords);
  BeamArena *arena; // for what is not to last; one thread then does all the work
  BeamSource *source;
  BeamMonitor monitor; // over the rest
  int64_t parts_done, count;
  BeamBuffer items;
} Builder;

// `--memory`, of which `beam_limits.memory` is only what the views have left.
static size_t given_memory(void) {
  static size_t given;
  return given ? given : (given = beam_limits.memory);
}

// With the piles, views may pass `--memory` by a quarter.
static void add_memory(const BeamStep *step, size_t more) {
  if ((view_memory += more) + beam_piles_memory() > given_memory() + given_memory() / 4)
    beam_step_die(step, "this view does not fit in memory: raise --memory, or use Join");
}

// Later stages spill sooner. Those of a stream never do.
static void charge_for_views(void) {
  size_t given = given_memory(), taken = view_memory;
  if (!beam_is_streaming) beam_limits.memory = BEAM_MAX(given - BEAM_MIN(taken, given), given / 8);
}

void beam_view_init(BeamShuffle *shuffle, const BeamStep *step, BeamArrangement arrangement) {
  beam_shuffle_init(shuffle, step, arrangement);
  shuffle->pile->spills_early = true;
}

// False if this process has no use for the view. Otherwise its shuffle is now full.
static bool await(BeamShuffle *shuffle, bool is_check) {
  beam_await(&shuffle->sink);
  return !beam_cluster || beam_cluster->await(&shuffle->sink, is_check);
}

static void add_part_in_turn(Builder *builder, const Part *part, int64_t number) {
  beam_lock(&builder->monitor);
  while (builder->parts_done < number) beam_wait(&builder->monitor);
  if (part->failure) beam_step_die(builder->source->step, "%s", part->failure);
  beam_append_bytes(&builder->items, part->items.data, part->items.size);
  builder->count += part->count;
  builder->parts_done++;
  beam_notify(&builder->monitor);
  beam_unlock(&builder->monitor);
}

static void build_parts(void *shared) {
  Builder *builder = shared;
  BeamSource *source = builder->source;
  BeamWorker worker = {0};
  Part part = {builder->type, &worker.cx, builder->arena ? builder->arena : &(BeamArena){0}};
  for (; source->next(source, &worker); part.count = 0, part.items.size = 0) {
    size_t before = beam_arena_size(part.arena);
    builder->add(&part, beam_records(&worker.cx));
    beam_arena_release(&worker.cx.arena, (BeamMark){0});
    add_memory(source->step, beam_arena_size(part.arena) - before + part.items.size);
    add_part_in_turn(builder, &part, worker.place.index);
  }
  source->leave(source, &worker);
  beam_worker_free(&worker);
  beam_buffer_free(&part.items);
}

// The caller frees the items.
static BeamList build(BeamShuffle *shuffle, Builder builder) {
  BeamSource *source = builder.source = beam_shuffle_source(shuffle);
  source->open(source);
  int64_t affordable = 1 + (int64_t)(given_memory() / MEMORY_PER_BUILDER);
  beam_parallel(builder.arena ? 1 : BEAM_MIN(source->most_bundles, affordable), build_parts, &builder);
  source->close(source);
  beam_buffer_reserve(&builder.items, 1);
  return (BeamList){builder.items.data, builder.count, NULL};
}

static void *add_item(Part *part, const BeamType *type) {
  void *item = beam_buffer_reserve(&part->items, type->size);
  part->items.size += type->size;
  part->count++;
  return item;
}

static void take_value(Part *part, const BeamRecord *record, const BeamType *type, void *value) {
  beam_decode(part->cx, beam_record_value(record), BEAM_AS_VALUE, type, value);
  beam_own(part->arena, type, value);
}

static void add_items(Part *part, BeamRecords records) {
  for (; records.next < records.end; records.next++)
    take_value(part, *records.next, part->type, add_item(part, part->type));
}

static BeamList collect(BeamShuffle *shuffle, const BeamType *item) {
  return build(shuffle, (Builder){item, add_items});
}

void beam_view_list(BeamShuffle *shuffle, const BeamType *type, BeamList *view) {
  if (!await(shuffle, false)) return;
  *view = collect(shuffle, type->item);
  charge_for_views();
}

bool beam_collect_for_check(BeamShuffle *shuffle, const BeamType *item, BeamArena *arena, BeamList *items) {
  if (!await(shuffle, true)) return false;
  size_t before = view_memory;
  *items = build(shuffle, (Builder){item, add_items, arena});
  view_memory = before;
  return true;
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
static void *add_pair(Part *part, const BeamRecord *record) {
  const BeamType *key = part->type->item->fields[0].type;
  void *pair = add_item(part, part->type->item);
  beam_decode(part->cx, beam_record_key(record), BEAM_AS_KEY, key, pair);
  beam_own(part->arena, key, pair);
  return pair;
}

static void add_entries(Part *part, BeamRecords records) {
  const BeamField *halves = part->type->item->fields;
  for (BeamRecords group; !part->failure && beam_next_group(&records, &group);) {
    void *pair = add_pair(part, *group.next);
    take_value(part, *group.next, halves[1].type, beam_field(part->type->item, pair, 1));
    if (group.end - group.next > 1)
      part->failure = beam_sprintf("AsDict is given the key %s %td times; AsMultiMap keeps every value",
                                   beam_describe(part->cx, halves[0].type, pair), group.end - group.next);
  }
}

static void add_lists(Part *part, BeamRecords records) {
  const BeamType *type = part->type->item->fields[1].type;
  for (BeamRecords group; beam_next_group(&records, &group);) {
    int64_t count = group.end - group.next;
    BeamList values = {beam_arena_allocate(part->arena, type->item->size * (size_t)count), count, NULL};
    for (int64_t i = 0; i < count; i++)
      take_value(part, group.next[i], type->item, beam_item(type, values, i));
    *(BeamList *)beam_field(part->type->item, add_pair(part, *group.next), 1) = values;
  }
}

typedef struct {
  const BeamType *type;
  BeamDict dict;
  const char *keys; // if the pairs have yet to be given theirs
} Indexing;

static void index_share(void *shared, size_t number, BeamWorker *worker) {
  (void)worker;
  const Indexing *job = shared;
  BeamList pairs = job->dict->pairs;
  size_t key_size = job->type->item->fields[0].type->size;
  int64_t first = (int64_t)number * PAIRS_PER_SHARE, end = BEAM_MIN(first + PAIRS_PER_SHARE, pairs.count);
  for (int64_t i = first; job->keys && i < end; i++)
    memcpy(beam_item(job->type, pairs, i), job->keys + key_size * (size_t)i, key_size);
  beam_dict_index(job->type, job->dict, first, end);
}

static BeamDict indexed(const BeamStep *step, const BeamType *type, BeamList pairs, const void *keys) {
  add_memory(step, beam_dict_index_size(pairs.count));
  Indexing job = {type, beam_dict_unindexed(pairs), keys};
  beam_for_each((size_t)(pairs.count + PAIRS_PER_SHARE - 1) / PAIRS_PER_SHARE, index_share, &job);
  charge_for_views();
  return job.dict;
}

// Keys arrive in order, so the dict is never sorted, and threads can share it as it is.
static BeamDict build_dict(BeamShuffle *shuffle, Builder builder) {
  return await(shuffle, false) ? indexed(shuffle->sink.step, builder.type, build(shuffle, builder), NULL)
                               : NULL;
}

void beam_view_dict(BeamShuffle *shuffle, const BeamType *type, BeamDict *view) {
  *view = build_dict(shuffle, (Builder){.type = type, .add = add_entries});
}

void beam_view_multimap(BeamShuffle *shuffle, const BeamType *type, BeamDict *view) {
  *view = build_dict(shuffle, (Builder){.type = type, .add = add_lists});
}

void beam_view_set(const BeamShuffle *shuffle, const BeamType *type, BeamList items, BeamDict *view) {
  size_t size = type->item->size * (size_t)items.count;
  add_memory(shuffle->sink.step, size);
  *view = indexed(shuffle->sink.step, type, (BeamList){beam_calloc(1, size + BEAM_SLACK), items.count, NULL},
                  items.items);
}
