// Windowed groups. In a stream each key and window has a pane, which holds its records or its accumulator
// until a trigger or the watermark fires it.
#include "exec/queue.h"
#include "keyed/pile.h"
#include "time/entries.h"
#include "time/sessions.h"
#include "time/watermark.h"
#include "value/text.h"

#include <search.h>
#include <stdlib.h>

// One key's sessions, which never overlap, in a tree of `tsearch`.
typedef struct {
  BeamEntry entry;
  void *tree;
} Sessions;

typedef struct {
  BeamEntry entry;
  int64_t start, end;
  int64_t due;      // its place in the queue; a session may since have grown
  int64_t deadline; // of AfterProcessingTime; 0 if there is none
  int64_t fresh;    // the elements since it last fired
  bool has_fired_on_time, is_merged;
  Sessions *siblings; // NULL unless it is a session
  BeamBuffer records; // each follows a number that gives its place in the input
} Pane;

typedef struct {
  int64_t time;
  Pane *pane;
} Deadline;

typedef struct {
  BeamTable table; // for a combine
  BeamWaiter waiter;
  const BeamWindowing *windowing;
  const BeamAccumulator *accumulator; // NULL if the panes hold records
  bool is_per_key, is_sorted;
  BeamEntries panes, sessions; // only one is used
  BeamQueue by_due;
  BeamBuffer deadlines; // in order, from `next_deadline` on
  size_t next_deadline;
  Pane *touched;
  int64_t records_taken;
  BeamBuffer firing, scratch;
} Panes;

static Panes *panes_of(BeamWaiter *waiter) { return (Panes *)((char *)waiter - offsetof(Panes, waiter)); }

static bool is_due_first(const void *first, const void *second) {
  const Pane *a = first, *b = second;
  if (a->due != b->due) return a->due < b->due;
  return beam_string_compare(beam_key_of(a->entry.record), beam_key_of(b->entry.record)) < 0;
}

static void enqueue(Panes *p, Pane *pane, int64_t due) {
  pane->due = due;
  pane->entry.references++;
  beam_queue_push(&p->by_due, pane);
}

// Sessions that overlap are equal.
static int by_time(const void *first, const void *second) {
  const Pane *a = first, *b = second;
  return (a->start >= b->end) - (a->end <= b->start);
}

static void expire(Panes *p, Pane *pane) {
  beam_buffer_free(&pane->records);
  Sessions *siblings = pane->siblings;
  if (!siblings) {
    beam_entries_remove(&p->panes, &pane->entry);
    return;
  }
  tdelete(pane, &siblings->tree, by_time);
  beam_entry_discard(&pane->entry);
  if (!siblings->tree) beam_entries_remove(&p->sessions, &siblings->entry);
}

static int by_arrival(const void *a, const void *b) {
  int64_t first = (*(const int64_t *const *)a)[-1], second = (*(const int64_t *const *)b)[-1];
  return (first > second) - (first < second);
}

static void list_records(Panes *p, Pane *pane) {
  for (size_t at = sizeof(int64_t); at < pane->records.size;) {
    BeamRecord *record = (BeamRecord *)(pane->records.data + at);
    if (p->windowing->kind == BEAM_SESSIONS) {
      beam_put_key_int((char *)beam_record_key(record), pane->end);
      beam_put_value_int((char *)beam_record_value(record), pane->start);
    }
    beam_append_bytes(&p->firing, &record, sizeof(BeamRecord *));
    at += record->size + sizeof(int64_t);
  }
  size_t count = p->firing.size / sizeof(BeamRecord *);
  if (pane->is_merged && count) qsort(p->firing.data, count, sizeof(BeamRecord *), by_arrival);
  if (p->is_sorted) beam_sort_records((const BeamRecord **)p->firing.data, count, 0, &p->scratch);
}

static void fire(Panes *p, Pane *pane, BeamPane timing) {
  if (p->windowing->discards && pane->fresh == 0) return;
  p->firing.size = p->scratch.size = 0;
  if (p->accumulator) {
    // A copy, since the stage may change it.
    beam_put_accumulator(&p->scratch, p->accumulator, pane->entry.record);
    beam_append_bytes(&p->firing, &p->scratch.data, sizeof(BeamRecord *));
  } else {
    list_records(p, pane);
  }
  const BeamRecord **records = (const BeamRecord **)p->firing.data;
  beam_live_run(p->waiter.live, &(BeamRecords){records, records + p->firing.size / sizeof(BeamRecord *)},
                timing);
  pane->fresh = pane->deadline = 0;
  if (!p->windowing->discards) return;
  pane->records.size = 0;
  if (p->accumulator) memset((char *)beam_record_value(pane->entry.record), 0, p->accumulator->size);
}

// The global window never closes, so an emptied pane must go at once. Its panes are queued only at the end.
static bool frees_early(const Panes *p) {
  return p->windowing->kind == BEAM_GLOBAL_WINDOWS && p->windowing->discards;
}

static void fire_early(Panes *p, Pane *pane) {
  fire(p, pane, BEAM_EARLY);
  if (frees_early(p)) expire(p, pane);
}

static void enqueue_all(Panes *p) {
  for (BeamEntry *entry = NULL; (entry = beam_entries_next(&p->panes, entry));)
    enqueue(p, (Pane *)entry, BEAM_LAST_TIME);
}

static void meet_deadlines(Panes *p) {
  if (p->next_deadline == p->deadlines.size) return;
  for (int64_t now = beam_wall_clock(); p->next_deadline < p->deadlines.size;
       p->next_deadline += sizeof(Deadline)) {
    Deadline next = *(const Deadline *)(p->deadlines.data + p->next_deadline);
    if (next.time > now && !next.pane->entry.is_discarded) break;
    if (beam_entry_release(&next.pane->entry) && next.pane->deadline == next.time) fire_early(p, next.pane);
  }
  if (p->next_deadline < p->deadlines.size / 2) return;
  p->deadlines.size -= p->next_deadline;
  memmove(p->deadlines.data, p->deadlines.data + p->next_deadline, p->deadlines.size);
  p->next_deadline = 0;
}

static void set_deadline(Panes *p, Pane *pane, int64_t time) {
  pane->deadline = time;
  pane->entry.references++;
  beam_append_bytes(&p->deadlines, &(Deadline){time, pane}, sizeof(Deadline));
}

static int64_t advance(BeamWaiter *waiter, int64_t watermark) {
  Panes *p = panes_of(waiter);
  if (watermark == INT64_MAX && frees_early(p)) enqueue_all(p);
  for (Pane *pane; (pane = beam_queue_first(&p->by_due)) && pane->due <= watermark;) {
    beam_queue_pop(&p->by_due);
    if (!beam_entry_release(&pane->entry)) continue;
    if (pane->due == pane->end && !pane->has_fired_on_time) {
      fire(p, pane, BEAM_ON_TIME);
      pane->has_fired_on_time = true;
    }
    int64_t next = pane->end + (pane->has_fired_on_time ? p->windowing->lateness : 0);
    if (pane->has_fired_on_time && next <= watermark)
      expire(p, pane);
    else
      enqueue(p, pane, next);
  }
  meet_deadlines(p);
  return watermark;
}

static Pane *find_pane(Panes *p, const BeamRecord *record) {
  BeamString key = {beam_record_key(record), p->is_per_key ? record->key_size : sizeof(int64_t)};
  Pane *pane = (Pane *)beam_entries_find(&p->panes, key);
  if (pane) return pane;
  pane = (Pane *)beam_entries_add(&p->panes, key, p->accumulator ? p->accumulator->size : 0);
  pane->end = beam_window_end(record);
  if (!frees_early(p)) enqueue(p, pane, pane->end);
  return pane;
}

static Pane *new_session(Panes *p, Sessions *siblings, const Pane *window) {
  Pane *session = (Pane *)beam_entry_new(sizeof(Pane), beam_key_of(siblings->entry.record), 0);
  session->start = window->start;
  session->end = window->end;
  session->siblings = siblings;
  enqueue(p, session, session->end);
  return session;
}

static void widen(Pane *session, const Pane *other) {
  session->has_fired_on_time &= other->end <= session->end;
  session->start = BEAM_MIN(session->start, other->start);
  session->end = BEAM_MAX(session->end, other->end);
}

// The one that is due first absorbs the other, and keeps its place in the queue.
static Pane *merge(Pane *first, Pane *second) {
  Pane *session = first->due <= second->due ? first : second, *other = session == first ? second : first;
  if (other->records.size > session->records.size) {
    BeamBuffer smaller = session->records;
    session->records = other->records;
    other->records = smaller;
  }
  beam_append_bytes(&session->records, other->records.data, other->records.size);
  widen(session, other);
  session->fresh += other->fresh;
  session->is_merged = true;
  beam_buffer_free(&other->records);
  beam_entry_discard(&other->entry);
  return session;
}

// Takes the sessions that overlap `window` out of the tree, as one. NULL if there are none.
static Pane *take_overlapping(Sessions *sessions, const Pane *window) {
  Pane *merged = NULL;
  for (Pane **node; (node = tfind(window, &sessions->tree, by_time));) {
    Pane *session = *node;
    tdelete(session, &sessions->tree, by_time);
    merged = merged ? merge(merged, session) : session;
  }
  return merged;
}

static Pane *find_session(Panes *p, const BeamRecord *record) {
  const char *at = beam_record_key(record);
  Pane window = {.start = beam_session_start(record), .end = beam_take_key_int(&at)};
  BeamString key = {at, p->is_per_key ? record->key_size - sizeof window.end : 0};
  Sessions *siblings = (Sessions *)beam_entries_find(&p->sessions, key);
  if (!siblings) siblings = (Sessions *)beam_entries_add(&p->sessions, key, 0);
  Pane *session = take_overlapping(siblings, &window);
  if (!session) session = new_session(p, siblings, &window);
  widen(session, &window);
  // One that was queued for its expiry may now have to fire before that.
  if (!session->has_fired_on_time && session->due > session->end)
    session = merge(session, new_session(p, siblings, session));
  if (!tsearch(session, &siblings->tree, by_time)) beam_die("out of memory");
  return session;
}

static void take(BeamWaiter *waiter, const BeamRecord *record) {
  Panes *p = panes_of(waiter);
  Pane *pane = p->touched;
  if (record) {
    if (waiter->live) meet_deadlines(p);
    pane = p->windowing->kind == BEAM_SESSIONS ? find_session(p, record) : find_pane(p, record);
    p->records_taken++;
    beam_append_bytes(&pane->records, &p->records_taken, sizeof p->records_taken);
    beam_append_bytes(&pane->records, record, record->size);
  }
  pane->fresh++;
  if (!waiter->live) return;
  if (pane->end <= waiter->shuffle->watermark) {
    fire(p, pane, BEAM_LATE);
    pane->has_fired_on_time = true;
  } else if (p->windowing->trigger == BEAM_AFTER_COUNT && pane->fresh >= p->windowing->early) {
    fire_early(p, pane);
  } else if (p->windowing->trigger == BEAM_AFTER_DELAY && !pane->deadline) {
    set_deadline(p, pane, BEAM_MAX(beam_wall_clock() + p->windowing->early, 1));
  }
}

static void compact_table(BeamTable *table) {
  Panes *p = (Panes *)table;
  BeamArena heap = {0}, home = {0};
  for (BeamEntry *entry = NULL; (entry = beam_entries_next(&p->panes, entry));)
    beam_move_accumulator(p->accumulator, (void *)beam_record_value(entry->record), &heap, &home);
  beam_table_adopt(table, heap, home, 64 * p->panes.mask);
}

static int find_accumulator(BeamTable *table) {
  Panes *p = (Panes *)table;
  if (table->home.top.chunk && beam_arena_size(&table->home) > table->live.limit) compact_table(table);
  if (p->waiter.live) meet_deadlines(p); // first, so that the element is not in a pane that was already due
  p->touched = find_pane(p, (const BeamRecord *)table->keys.data);
  table->accumulators[0] = (void *)beam_record_value(p->touched->entry.record);
  table->keys.size = 0;
  table->count = 0;
  return 1;
}

static void share_table(BeamSink *sink, BeamWorker *worker) {
  worker->cx.locals[sink->slot] = &panes_of(((BeamShuffle *)sink)->waiter)->table;
}

static Panes *add_panes(BeamShuffle *shuffle, const BeamWindows *windows, BeamWatermarks marks,
                        bool is_per_key) {
  static const BeamSinkOps ops = {.enter = share_table};
  Panes *p = beam_malloc(sizeof *p);
  *p = (Panes){.waiter = {.shuffle = shuffle, .marks = marks, .take = take, .advance = advance},
               .windowing = &windows->is,
               .is_per_key = is_per_key,
               .is_sorted = shuffle->arrangement == BEAM_SORTED,
               .panes.entry_size = sizeof(Pane),
               .sessions.entry_size = sizeof(Sessions),
               .by_due.precedes = is_due_first};
  beam_waiter_add(&p->waiter, &ops, windows->is.trigger == BEAM_AFTER_DELAY);
  return p;
}

void beam_shuffle_by_window(BeamShuffle *shuffle, const BeamWindows *windows, BeamWatermarks marks,
                            bool is_per_key) {
  if (beam_is_streaming)
    add_panes(shuffle, windows, marks, is_per_key);
  else if (windows->is.kind == BEAM_SESSIONS)
    beam_sessions_init(shuffle, is_per_key);
}

void beam_combine_by_window(BeamCombine *combine, const BeamWindows *windows, BeamWatermarks marks) {
  if (!beam_is_streaming) return;
  Panes *p = add_panes(&combine->shuffle, windows, marks, true);
  p->accumulator = combine->accumulator;
  p->table = (BeamTable){.batch_size = 1,
                         .find = find_accumulator,
                         .compact = compact_table,
                         .inputs = beam_malloc(combine->accumulator->input_size),
                         .live = beam_heap_begin(&(BeamArena){0})};
}

BeamSource *beam_timed_source(BeamShuffle *shuffle) {
  if (shuffle->waiter) return &shuffle->waiter->source;
  if (shuffle->sessions) beam_sessions_merge(shuffle);
  return beam_shuffle_source(shuffle->sessions ? shuffle->sessions : shuffle);
}
