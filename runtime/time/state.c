// Stateful dofns. In a batch a key's records are sorted by time and run in one go. In a stream they wait in a
// queue, with the timers, until the watermark reaches them, and each key's state is kept between its turns.
#include "exec/queue.h"
#include "keyed/pile.h"
#include "time/entries.h"
#include "time/watermark.h"

#include <stdlib.h>

// Its record's value is its state fields, one after another.
typedef struct {
  BeamEntry entry;
  int64_t timer, queued; // a timer that is put off keeps its earlier place in the queue
  bool has_expired, awaits_expiry, is_holding;
} Key;

typedef enum { EVENT_TIMER, EVENT_ELEMENT, EVENT_EXPIRY } EventKind; // in the order that they take on a tie

typedef struct {
  int64_t time, number;
  EventKind kind;
  Key *key; // NULL for an element
  BeamRecord record[];
} Event;

typedef struct {
  BeamWaiter waiter;
  const BeamWindows *windows; // NULL if state never expires
  BeamEntries keys;
  BeamQueue events;
  bool timers_hold;
  BeamQueue holding; // the keys that have had a timer, by the end of their window
  int64_t events_added, now;
  Key *running;
  BeamRoot *fields;
  int field_count;
  BeamBuffer first_values;
} States;

static bool happens_first(const void *first, const void *second) {
  const Event *a = first, *b = second;
  if (a->time != b->time) return a->time < b->time;
  return a->kind != b->kind ? a->kind < b->kind : a->number < b->number;
}

static void add_event(States *s, int64_t time, EventKind kind, Key *key, const BeamRecord *record) {
  Event *event = beam_malloc(sizeof *event + (key ? 0 : record->size + BEAM_SLACK));
  *event = (Event){time, s->events_added++, kind, key};
  if (key)
    key->entry.references++;
  else
    memcpy(event->record, record, record->size);
  beam_queue_push(&s->events, event);
}

static int64_t window_end(const Key *key) { return beam_window_end(key->entry.record); }
static bool ends_first(const void *a, const void *b) { return window_end(a) < window_end(b); }

static void hold_window(States *s, Key *key) {
  key->is_holding = true;
  key->entry.references++;
  beam_queue_push(&s->holding, key);
}

static int64_t held_watermark(States *s, int64_t watermark) {
  for (Key *key; (key = beam_queue_first(&s->holding));) {
    if (key->timer != BEAM_NO_TIMER) return BEAM_MIN(watermark, window_end(key) - 1);
    beam_queue_pop(&s->holding);
    key->is_holding = false;
    beam_entry_release(&key->entry);
  }
  return watermark;
}

static size_t padded_size(const BeamRoot *field) { return (field->type->size + 7) & ~(size_t)7; }

static void copy_fields(const States *s, char *saved, bool is_saving) {
  for (const BeamRoot *field = s->fields; field < s->fields + s->field_count; saved += padded_size(field++))
    memcpy(is_saving ? saved : field->value, is_saving ? field->value : saved, field->type->size);
}

static void learn_fields(States *s, const BeamRoot *state, int count) {
  s->fields = beam_calloc((size_t)count, sizeof *state);
  s->field_count = count;
  for (int i = 0; i < count; i++) {
    s->fields[i] = state[i];
    s->first_values.size += padded_size(&state[i]);
  }
  s->first_values.data = beam_calloc(1, s->first_values.size);
  copy_fields(s, s->first_values.data, true);
}

static bool has_first_values(const States *s) {
  const char *first = s->first_values.data;
  for (const BeamRoot *field = s->fields; field < s->fields + s->field_count; first += padded_size(field++))
    if (beam_order(field->type, first, field->value) != 0) return false;
  return true;
}

BeamTimeline beam_timeline_begin(BeamContext *cx, const BeamShuffle *shuffle, BeamRecords group,
                                 const BeamRoot *state, int count) {
  States *s = (States *)shuffle->waiter;
  const BeamRecord *first = *group.next;
  cx->timer = BEAM_NO_TIMER;
  if (!s) {
    beam_sort_records((const BeamRecord **)group.next, (size_t)(group.end - group.next), first->key_size / 8,
                      beam_text_begin(cx));
    return (BeamTimeline){group, BEAM_LAST_TIME};
  }
  if (!s->fields) learn_fields(s, state, count);
  s->running = (Key *)beam_entries_find(&s->keys, beam_key_of(first));
  if (s->running) {
    cx->timer = s->running->timer;
    copy_fields(s, (char *)beam_record_value(s->running->entry.record), false);
    group.next += first == s->running->entry.record; // which stands for its timer
  } else {
    s->running = (Key *)beam_entries_add(&s->keys, beam_key_of(first), s->first_values.size);
    s->running->queued = BEAM_NO_TIMER;
  }
  return (BeamTimeline){group, s->now};
}

// A key with nothing to remember is forgotten, so that a stream's memory stays flat.
void beam_timeline_save(BeamContext *cx, const BeamShuffle *shuffle) {
  States *s = (States *)shuffle->waiter;
  Key *key = s->running;
  s->running = NULL;
  key->timer = cx->timer;
  if (key->timer == BEAM_NO_TIMER && (key->has_expired || has_first_values(s))) {
    beam_entries_remove(&s->keys, &key->entry);
    return;
  }
  copy_fields(s, (char *)beam_record_value(key->entry.record), true);
  if (key->timer < key->queued) {
    key->queued = key->timer;
    add_event(s, key->timer, EVENT_TIMER, key, NULL);
  }
  if (s->timers_hold && key->timer != BEAM_NO_TIMER && !key->is_holding) hold_window(s, key);
  if (s->windows && !key->awaits_expiry)
    add_event(s, cx->stamp.end + s->windows->is.lateness, EVENT_EXPIRY, key, NULL);
  key->awaits_expiry = true;
}

void beam_state_compact(const BeamShuffle *shuffle, BeamArena *arena, BeamHeap *heap, const BeamRoot *roots,
                        int count) {
  const States *s = (const States *)shuffle->waiter;
  BeamBuffer all = {0};
  beam_append_bytes(&all, roots, sizeof *roots * (size_t)count);
  for (BeamEntry *entry = NULL; s && (entry = beam_entries_next(&s->keys, entry));) {
    char *saved = (char *)beam_record_value(entry->record);
    for (const BeamRoot *field = s->fields; (Key *)entry != s->running && field < s->fields + s->field_count;
         saved += padded_size(field++))
      if (!field->type->is_flat) beam_append_bytes(&all, &(BeamRoot){field->type, saved}, sizeof(BeamRoot));
  }
  beam_heap_compact(arena, heap, (const BeamRoot *)all.data, (int)(all.size / sizeof(BeamRoot)));
  heap->limit += all.size; // each compaction visits every key
  beam_buffer_free(&all);
}

static void handle_for_key(States *s, const Event *event) {
  Key *key = event->key;
  if (event->kind == EVENT_EXPIRY) {
    key->has_expired = true;
    if (key->timer == BEAM_NO_TIMER) beam_entries_remove(&s->keys, &key->entry);
  } else if (event->time == key->queued) {
    key->queued = key->timer > event->time ? key->timer : BEAM_NO_TIMER;
    if (key->timer <= event->time)
      beam_waiter_run(&s->waiter, key->entry.record);
    else if (key->timer != BEAM_NO_TIMER)
      add_event(s, key->timer, EVENT_TIMER, key, NULL);
  }
}

static int64_t advance(BeamWaiter *waiter, int64_t watermark) {
  States *s = (States *)waiter;
  for (Event *event; (event = beam_queue_first(&s->events)) && event->time <= watermark; free(event)) {
    beam_queue_pop(&s->events);
    s->now = event->time;
    if (!event->key)
      beam_waiter_run(&s->waiter, event->record);
    else if (beam_entry_release(&event->key->entry))
      handle_for_key(s, event);
  }
  return held_watermark(s, watermark);
}

static void take(BeamWaiter *waiter, const BeamRecord *record) {
  add_event((States *)waiter, beam_take_key_int(&(const char *){beam_record_value(record)}), EVENT_ELEMENT,
            NULL, record);
}

void beam_shuffle_by_time(BeamShuffle *shuffle, const BeamWindows *windows, BeamWatermarks marks,
                          bool timers_hold) {
  static const BeamSinkOps ops = {0};
  if (!beam_is_streaming) return;
  States *s = beam_malloc(sizeof *s);
  *s = (States){
      .waiter = {.shuffle = shuffle, .marks = marks, .take = take, .advance = advance, .is_eager = true},
      .windows = windows && windows->is.kind != BEAM_GLOBAL_WINDOWS ? windows : NULL,
      .keys.entry_size = sizeof(Key),
      .events.precedes = happens_first,
      .timers_hold = timers_hold,
      .holding.precedes = ends_first};
  beam_waiter_add(&s->waiter, &ops, false);
}
