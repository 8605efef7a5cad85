// Takes the rows that a stage makes to their files.
#include "io/write_target.h"

#include "io/settings.h"
#include "value/text.h"

#include <ctype.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STALE_FILES_NAMED = 3 };

static BeamWriter *writers;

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

void beam_target_start(BeamWriter *writer, BeamWorker *worker, BeamTarget *target, BeamString header) {
  if (!target->output) open_keyed(writer, target);
  target->is_started = true;
  BeamString start = writer->settings.has_header && header.size
                         ? beam_arena_concat(&worker->cx.arena, writer->preamble, header)
                         : writer->preamble;
  if (!writer->omits_header && !beam_output_is_continued(target->output, worker, start) && start.size)
    beam_output_append(target->output, worker, start.data, start.size);
}

void beam_writer_pause(BeamSink *sink, BeamWorker *worker) {
  (void)sink;
  beam_outputs_flush(worker);
}

static void start_now(BeamWriter *writer, BeamString header) {
  BeamWorker worker = {0};
  beam_target_start(writer, &worker, writer->target, header);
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

// Writers to standard output share one buffer, so that their rows interleave as their elements do.
static void share_standard_slot(BeamWriter *writer) {
  static const BeamSink *first;
  if (!first) first = &writer->sink;
  writer->sink.slot = first->slot;
}

void beam_writer_init(BeamWriter *writer, const BeamStep *step, BeamWriteSettings settings) {
  static const BeamSinkOps plain = {BEAM_SINK_WRITER, .begin = begin_plain, .seal = seal_plain,
                                    .commit = commit_plain, .pause = beam_writer_pause};
  const char *problem = beam_output_path_problem(settings.path.data, settings.path.size, settings.is_keyed);
  if (problem)
    beam_step_die(step, "cannot write \"%.*s\": %s", (int)settings.path.size, settings.path.data, problem);
  writer->settings = settings;
  writer->preamble = BEAM_STRING("");
  writer->is_segmented |= settings.is_keyed;
  if (settings.header.data)
    writer->preamble = beam_arena_concat(&writer->memory.arena, settings.header, BEAM_STRING("\n"));
  beam_sink_init(&writer->sink, writer->is_segmented ? &beam_segmented_ops : &plain, step);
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
