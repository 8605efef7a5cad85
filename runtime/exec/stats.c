// Gathers each thread's counts, and prints them.
#include "exec/stats.h"

#include "exec/worker.h"
#include "value/dict.h"
#include "value/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { WIDEST_NAME = 60 };

// A context's `counts` point to the end of one of these.
typedef struct {
  BeamContext memory;
  BeamDict counters;
  int64_t counts[];
} Counts;

typedef struct {
  BeamString name;
  int64_t total;
} Counter;

static struct {
  bool is_enabled;
  double started;
  const BeamStatsRow *rows;
  size_t collection_count;
  BeamMonitor lock;
  Counts *total;
} stats;

void beam_stats_enable(void) {
  stats.is_enabled = true;
  stats.started = beam_seconds();
}

static Counts *new_counts(void) {
  return beam_calloc(1, sizeof(Counts) + sizeof(int64_t) * stats.collection_count);
}
static Counts *counts_of(BeamContext *cx) {
  return (Counts *)((char *)cx->counts - offsetof(Counts, counts));
}

void beam_stats_init(const BeamStatsRow *rows, int collection_count) {
  stats.rows = rows;
  stats.collection_count = (size_t)collection_count;
  if (stats.is_enabled) stats.total = new_counts();
}

static void add_to(Counts *counts, BeamString name, int64_t amount) {
  int64_t *total = beam_dict_find(&beam_type_names, counts->counters, &name);
  if (!total) {
    beam_own(&counts->memory.arena, &beam_type_string, &name);
    total = beam_dict_insert(&counts->memory, &beam_type_names, &counts->counters, &name);
  }
  if (__builtin_add_overflow(*total, amount, total))
    beam_die("the counter %s overflowed", beam_quoted(&counts->memory, name));
}

void beam_add_to_counter(BeamContext *cx, BeamString name, int64_t amount) {
  add_to(counts_of(cx), name, amount);
}

void beam_stats_enter(BeamContext *cx) {
  if (stats.total) cx->counts = new_counts()->counts;
}

static void export_counts(const Counts *counts, BeamBuffer *out) {
  beam_append_bytes(out, counts->counts, sizeof(int64_t) * stats.collection_count);
  BeamList counters = beam_dict_pairs(&beam_type_names, counts->counters);
  for (int64_t i = 0; i < counters.count; i++) {
    Counter counter = BEAM_ITEMS(Counter, counters)[i];
    beam_append_bytes(out, (int64_t[]){counter.total, (int64_t)counter.name.size}, 2 * sizeof(int64_t));
    beam_append_string(out, counter.name);
  }
}

void beam_stats_export(BeamBuffer *out) {
  if (stats.total) export_counts(stats.total, out);
}

void beam_stats_import(BeamString bytes) {
  const char *at = bytes.data;
  beam_lock(&stats.lock);
  for (size_t i = 0; i < stats.collection_count; i++, at += sizeof(int64_t))
    stats.total->counts[i] += (int64_t)beam_load64(at);
  while (at < bytes.data + bytes.size) {
    BeamString name = {at + 2 * sizeof(int64_t), beam_load64(at + sizeof(int64_t))};
    add_to(stats.total, name, (int64_t)beam_load64(at));
    at = name.data + name.size;
  }
  beam_unlock(&stats.lock);
}

void beam_stats_leave(BeamContext *cx) {
  if (!cx->counts) return;
  Counts *counts = counts_of(cx);
  export_counts(counts, beam_text_begin(cx));
  beam_stats_import(beam_buffer_string(&cx->scratch));
  beam_context_free(&counts->memory);
  free(counts);
  cx->counts = NULL;
}

static void print_name(BeamString name, int width) {
  fprintf(stderr, "%.*s%*s", (int)name.size, name.data, (int)BEAM_MAX(width - beam_string_length(name), 0),
          "");
}

static void print_sum(const int *collections) {
  long long sum = 0;
  for (const int *number = collections; *number >= 0; number++) sum += stats.total->counts[*number];
  if (*collections >= 0)
    fprintf(stderr, " %12lld", sum);
  else
    fprintf(stderr, " %12s", "-");
}

void beam_stats_print(void) {
  if (!stats.total) return;
  int width = (int)strlen("counter");
  for (const BeamStatsRow *row = stats.rows; row->name; row++)
    width = BEAM_MAX(width, (int)BEAM_MIN(strlen(row->name), WIDEST_NAME));
  fprintf(stderr, "%-*s %12s %12s\n", width, "step", "in", "out");
  for (const BeamStatsRow *row = stats.rows; row->name; row++) {
    print_name(beam_arena_string(&stats.total->memory.arena, row->name, strlen(row->name)), width);
    print_sum(row->inputs);
    print_sum(row->outputs);
    fputc('\n', stderr);
  }
  BeamList counters = beam_dict_pairs(&beam_type_names, stats.total->counters);
  if (counters.count) fprintf(stderr, "\n%-*s %12s\n", width, "counter", "total");
  for (int64_t i = 0; i < counters.count; i++) {
    print_name(BEAM_ITEMS(Counter, counters)[i].name, width);
    fprintf(stderr, " %12lld\n", (long long)BEAM_ITEMS(Counter, counters)[i].total);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  if (!beam_cluster)
    fprintf(stderr, "\ntime %.3f s, peak memory %.1f MiB\n", beam_seconds() - stats.started,
            (double)usage.ru_maxrss / 1024);
}
