// Takes the rows that a stage makes to their files.
#include "io/write.h"

#include "io/output.h"
#include "io/settings.h"
#include "value/text.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STALE_FILES_NAMED = 3, RECENT_BITS = 15 };

// One file of a writer.
typedef struct BeamTarget {
  BeamString key;
  BeamOutput *output; // with `by=`, opened when its first row is committed
  const BeamRowHeader *header;
  bool is_started;
} BeamTarget;

typedef struct {
  BeamTarget *target;
  const BeamRowHeader *header;
  size_t size; // of the rows that follow
} Segment;

// A key of up to 15 bytes, padded with zeros, and then its size.
typedef struct {
  uint64_t words[2];
  BeamTarget *target;
} Recent;

typedef struct {
  Recent *recent; // a cache in front of `targets`
  BeamContext memory;
  BeamDict targets;
  size_t open_at; // where the segment that is being filled starts, in a buffer that is not empty
} Local;

static BeamWriter *writers;
static BeamMonitor targets_lock;

static char *encode_key(BeamString key) {
  if (key.size == 0 || beam_string_equal(key, BEAM_NULL_KEY))
    return beam_sprintf("%%%s", key.size ? "null" : "");
  BeamBuffer name = {0};
  for (size_t i = 0; i < key.size; i++) {
    unsigned char c = (unsigned char)key.data[i];
    if (isalnum(c) || c == '-' || c == '_' || c == '~' || (c == '.' && i > 0))
      beam_append_char(&name, (char)c);
    else
      beam_append_printf(&name, "%%%02X", c);
  }
  return (char *)beam_buffer_cstring(&name);
}

static char *pattern_of(const BeamWriter *writer) {
  return beam_sprintf("%.*s", (int)writer->settings.path.size, writer->settings.path.data);
}

static BeamOutput *open_output(const BeamWriter *writer, const char *path, const char *pattern) {
  const BeamWriteSettings *settings = &writer->settings;
  return beam_output_open(writer->sink.step, path,
                          settings->compressor_for ? settings->compressor_for(pattern) : NULL);
}

static void open_keyed(BeamWriter *writer, BeamTarget *target) {
  char *pattern = pattern_of(writer), *name = encode_key(target->key);
  const char *star = strchr(pattern, '*'), *part = star;
  while (part > pattern && part[-1] != '/') part--;
  if (strcspn(part, "/") - 1 + strlen(name) > NAME_MAX)
    beam_step_die(writer->sink.step, "the key %s makes a file name that is too long: over 255 bytes",
                  beam_quoted(&(BeamContext){0}, target->key));
  char *path = beam_sprintf("%s%.*s%s%s", strcmp(pattern, "*") == 0 ? "./" : "", (int)(star - pattern),
                            pattern, name, star + 1);
  target->output = open_output(writer, path, pattern);
  free(pattern);
  free(name);
  free(path);
}

static void start_target(BeamWriter *writer, BeamWorker *worker, BeamTarget *target, BeamString header) {
  if (!target->output) open_keyed(writer, target);
  target->is_started = true;
  BeamString start = writer->settings.has_header && header.size
                         ? beam_arena_concat(&worker->cx.arena, writer->preamble, header)
                         : writer->preamble;
  if (!writer->omits_header && !beam_output_is_continued(target->output, worker, start) && start.size)
    beam_output_append(target->output, worker, start.data, start.size);
}

static void flush_files(BeamSink *sink, BeamWorker *worker) {
  (void)sink;
  beam_outputs_flush(worker);
}

static void start_now(BeamWriter *writer, BeamString header) {
  BeamWorker worker = {0};
  start_target(writer, &worker, writer->target, header);
  beam_run_jobs(&worker);
  beam_outputs_flush(&worker);
  beam_worker_free(&worker);
}

static void begin_plain(BeamSink *sink) {
  if (!((BeamWriter *)sink)->target->is_started) start_now((BeamWriter *)sink, BEAM_STRING(""));
}

// A failure can leave half a row, which a pipe must not get.
static void seal_plain(BeamSink *sink, BeamWorker *worker, BeamBuffer *rows) {
  (void)sink;
  while (worker->has_failed && rows->size && rows->data[rows->size - 1] != '\n') rows->size--;
}

static void commit_plain(BeamSink *sink, BeamWorker *worker, BeamBuffer *rows) {
  beam_output_append(((BeamWriter *)sink)->target->output, worker, rows->data, rows->size);
}

static BeamTarget **slot_for(BeamContext *memory, BeamDict *targets, BeamString key) {
  BeamTarget **slot = beam_dict_find(&beam_type_names, *targets, &key);
  if (slot) return slot;
  beam_own(&memory->arena, &beam_type_string, &key);
  return beam_dict_insert(memory, &beam_type_names, targets, &key);
}

static BeamTarget *look_up_target(BeamWriter *writer, Local *local, BeamString key) {
  BeamTarget **cached = slot_for(&local->memory, &local->targets, key);
  if (*cached) return *cached;
  beam_lock(&targets_lock);
  BeamTarget **shared = slot_for(&writer->target_memory, &writer->targets, key);
  if (!*shared) {
    *shared = beam_allocate(&writer->target_memory, sizeof(BeamTarget) + key.size + BEAM_SLACK);
    **shared = (BeamTarget){.key = {memcpy(*shared + 1, key.data, key.size), key.size}};
    ((char *)(*shared + 1))[key.size] = 0;
  }
  *cached = *shared;
  beam_unlock(&targets_lock);
  return *cached;
}

static BeamTarget *find_target(BeamWriter *writer, Local *local, BeamString key) {
  if (key.size > 15) return look_up_target(writer, local, key);
  BeamBytes bytes = beam_load_bytes(key.data) & (BeamBytes)((BeamBytes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
                                                                        12, 13, 14, 15} < (uint8_t)key.size);
  uint64_t first = beam_load64(&bytes), second = beam_load64((char *)&bytes + 8) | (uint64_t)(key.size + 1)
                                                                                       << 56;
  Recent *recent =
      &local->recent[(first * 0x9e3779b97f4a7c15 ^ second * 0xc2b2ae3d27d4eb4f) >> (64 - RECENT_BITS)];
  if (BEAM_UNLIKELY((recent->words[0] ^ first) | (recent->words[1] ^ second)))
    *recent = (Recent){{first, second}, look_up_target(writer, local, key)};
  return recent->target;
}

static Segment segment_at(const BeamBuffer *rows, size_t at) {
  Segment segment;
  memcpy(&segment, rows->data + at, sizeof segment);
  return segment;
}

static void close_segment(const Local *local, BeamBuffer *rows) {
  if (rows->size)
    beam_store64(rows->data + local->open_at + offsetof(Segment, size),
                 rows->size - local->open_at - sizeof(Segment));
}

BeamBuffer *beam_segment(BeamContext *cx, BeamWriter *writer, BeamString key, const BeamRowHeader *header) {
  Local *local = cx->locals[writer->sink.slot];
  BeamBuffer *rows = beam_output(cx, &writer->sink);
  Segment wanted = {writer->target ? writer->target : find_target(writer, local, key), header, 0};
  // With `by=`, whether a row follows one of the same key is a toss-up, which costs more to test than it
  // saves.
  if (writer->target && rows->size && segment_at(rows, local->open_at).header == header) return rows;
  close_segment(local, rows);
  local->open_at = rows->size;
  memcpy(beam_buffer_reserve(rows, sizeof wanted), &wanted, sizeof wanted);
  rows->size += sizeof wanted;
  return rows;
}

static void seal_segments(BeamSink *sink, BeamWorker *worker, BeamBuffer *rows) {
  close_segment(worker->cx.locals[sink->slot], rows);
}

static void check_header(const BeamWriter *writer, const BeamRowHeader *first, const BeamRowHeader *next) {
  if (beam_string_equal(first->line, next->line)) return;
  beam_step_die(writer->sink.step,
                "rows with different columns cannot go to one CSV file:\n    %s has %.*s    %s has %.*s"
                "  declare the columns that they share, and drop the `...`",
                first->path, (int)first->line.size, first->line.data, next->path, (int)next->line.size,
                next->line.data);
}

static void commit_segments(BeamSink *sink, BeamWorker *worker, BeamBuffer *rows) {
  BeamWriter *writer = (BeamWriter *)sink;
  for (size_t at = 0; at < rows->size;) {
    Segment segment = segment_at(rows, at);
    BeamTarget *target = segment.target;
    if (!target->is_started) {
      target->header = segment.header;
      start_target(writer, worker, target, segment.header ? segment.header->line : BEAM_STRING(""));
    } else if (target->header != segment.header) {
      check_header(writer, target->header, segment.header);
    }
    beam_output_append(target->output, worker, rows->data + at + sizeof segment, segment.size);
    at += sizeof segment + segment.size;
  }
}

static void new_local(BeamSink *sink, BeamWorker *worker) {
  Local *local = worker->cx.locals[sink->slot] = beam_calloc(1, sizeof(Local));
  if (!((BeamWriter *)sink)->target) local->recent = beam_calloc(1 << RECENT_BITS, sizeof(Recent));
}

static void free_local(BeamSink *sink, BeamWorker *worker) {
  Local *local = worker->cx.locals[sink->slot];
  beam_context_free(&local->memory);
  free(local->recent);
  free(local);
}

// Writers to standard output share one buffer, so that their rows interleave as their elements do.
static void share_standard_slot(BeamWriter *writer) {
  static const BeamSink *first;
  if (!first) first = &writer->sink;
  writer->sink.slot = first->slot;
}

void beam_writer_init(BeamWriter *writer, const BeamStep *step, BeamWriteSettings settings) {
  static const BeamSinkOps plain = {BEAM_SINK_WRITER, .begin = begin_plain, .seal = seal_plain,
                                    .commit = commit_plain, .pause = flush_files};
  static const BeamSinkOps segmented = {BEAM_SINK_WRITER,          .enter = new_local,  .seal = seal_segments,
                                        .commit = commit_segments, .leave = free_local, .pause = flush_files};
  const char *problem = beam_output_path_problem(settings.path.data, settings.path.size, settings.is_keyed);
  if (problem)
    beam_step_die(step, "cannot write \"%.*s\": %s", (int)settings.path.size, settings.path.data, problem);
  writer->settings = settings;
  writer->preamble = BEAM_STRING("");
  writer->is_segmented |= settings.is_keyed;
  if (settings.header.data)
    writer->preamble = beam_arena_concat(&writer->memory.arena, settings.header, BEAM_STRING("\n"));
  beam_sink_init(&writer->sink, writer->is_segmented ? &segmented : &plain, step);
  if (beam_cluster && !beam_cluster->choose_path(writer)) return;
  writer->next = writers;
  writers = writer;
  if (settings.is_keyed) return;
  char *path = pattern_of(writer);
  writer->target = beam_allocate(&writer->memory, sizeof(BeamTarget));
  *writer->target = (BeamTarget){.output = open_output(writer, path, path)};
  if (!writer->is_segmented && beam_output_is_standard(writer->target->output)) share_standard_slot(writer);
  free(path);
}

static void warn_of_stale_files(const BeamWriter *writer) {
  BeamBuffer pattern = {0}, names = {0};
  for (size_t i = 0; i < writer->settings.path.size; i++) {
    if (strchr("?[\\", writer->settings.path.data[i])) beam_append_char(&pattern, '\\');
    beam_append_char(&pattern, writer->settings.path.data[i]);
  }
  glob_t matches;
  size_t count = 0;
  glob(beam_buffer_cstring(&pattern), 0, NULL, &matches);
  for (size_t i = 0; i < matches.gl_pathc; i++)
    if (!beam_output_exists(matches.gl_pathv[i]) && ++count <= STALE_FILES_NAMED)
      beam_append_printf(&names, " %s", matches.gl_pathv[i]);
  if (count)
    fprintf(stderr, "%s: warning: %zu file%s left from an earlier run also match%s %s:%s%s\n",
            writer->sink.step->site, count, count == 1 ? "" : "s", count == 1 ? "es" : "", pattern.data,
            beam_buffer_cstring(&names), count > STALE_FILES_NAMED ? " ..." : "");
  globfree(&matches);
  beam_buffer_free(&pattern);
  beam_buffer_free(&names);
}

void beam_finish_writers(void) {
  beam_await(NULL);
  for (BeamWriter *writer = writers; writer; writer = writer->next) {
    if (writer->target && !writer->target->is_started)
      start_now(writer, writer->empty_header ? writer->empty_header(writer) : BEAM_STRING(""));
    if (writer->settings.is_keyed && !beam_is_streaming) warn_of_stale_files(writer);
  }
  beam_outputs_publish();
}
