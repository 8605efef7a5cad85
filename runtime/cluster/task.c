// A program that is linked with this file runs one task of a Spark job, or describes the job.
//
// `main` runs as it always does, but every stage other than the task's own is skipped, a view is built only
// if that stage uses it, and files are those that the driver names.
#include "cluster/transfer.h"

#include "exec/stats.h"
#include "io/reader.h"
#include "io/write.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

// A FRAME_FILE or FRAME_WRITER, with its path.
typedef struct {
  BeamFrame frame;
  char *path;
} Assignment;

static struct {
  int64_t stage, number;
  bool is_survey;
  BeamRange range;
  BeamBuffer assignments, readers, views;
  int64_t stages_seen;
} task;

static const Assignment *assignments_end(void) {
  return (const Assignment *)(task.assignments.data + task.assignments.size);
}

static void read_assignments(void) {
  BeamBuffer payload = {0};
  for (BeamFrame frame; (frame = beam_frame_read(&payload)).kind != FRAME_READY;) {
    if (frame.kind == FRAME_RANGE)
      task.range = (BeamRange){frame.a, frame.b};
    else if (frame.kind == FRAME_COLUMNS)
      beam_receive_columns(beam_buffer_string(&payload));
    else if (frame.kind == FRAME_USES)
      beam_append_bytes(&task.views, &frame.id, sizeof frame.id);
    else
      beam_append_bytes(&task.assignments,
                        &(Assignment){frame, beam_sprintf("%s", beam_buffer_cstring(&payload))},
                        sizeof(Assignment));
  }
  beam_buffer_free(&payload);
}

static void start(void) {
  if (beam_is_streaming) beam_die("--streaming does not run on Spark: run the program by itself for that");
  prctl(PR_SET_PDEATHSIG, SIGKILL); // so that a lost executor leaves nothing running
  BeamBuffer payload = {0};
  BeamFrame frame = beam_frame_read(&payload);
  task.stage = frame.a;
  task.number = frame.b;
  task.is_survey = frame.id;
  beam_frames_go_to((int)frame.c);
  beam_buffer_free(&payload);
  beam_buffer_reserve(&task.assignments, 1);
  read_assignments();
}

static void describe_files(const BeamReader *reader, int id) {
  BeamBuffer files = beam_expand_paths(reader->source.step, reader->settings.paths);
  for (size_t at = 0; at < files.size; at += sizeof(BeamFilePart)) {
    const char *path = ((const BeamFilePart *)(files.data + at))->path;
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
      beam_step_die(reader->source.step, "Spark cannot read %s: it needs files that every executor can open",
                    strcmp(path, "-") == 0 ? "standard input" : path);
    bool is_splittable = beam_codec_of(path) == BEAM_PLAIN && !reader->encoding;
    beam_frame_write((BeamFrame){FRAME_FILE, id, status.st_size, is_splittable}, path, strlen(path));
  }
  beam_buffer_free(&files);
}

// Globs are expanded once, in the description, so that every task has the same list.
static BeamBuffer choose_files(BeamReader *reader) {
  int id = (int)(task.readers.size / sizeof(BeamReader *));
  beam_append_bytes(&task.readers, &reader, sizeof(BeamReader *));
  if (task.stage == TASK_DESCRIBE) describe_files(reader, id);
  BeamBuffer parts = {0};
  for (const Assignment *file = (const Assignment *)task.assignments.data; file < assignments_end(); file++)
    if (file->frame.kind == FRAME_FILE && file->frame.id == id)
      beam_append_bytes(&parts, &(BeamFilePart){file->path, file->frame.a, file->frame.b, file->frame.c},
                        sizeof(BeamFilePart));
  return parts;
}

static bool choose_path(BeamWriter *writer) {
  static BeamArena paths;
  BeamString path = writer->settings.path;
  if (task.stage == TASK_DESCRIBE)
    beam_frame_write((BeamFrame){FRAME_WRITER, writer->sink.slot, writer->settings.is_keyed}, path.data,
                     path.size);
  for (const Assignment *file = (const Assignment *)task.assignments.data; file < assignments_end(); file++) {
    if (file->frame.kind != FRAME_WRITER || file->frame.id != writer->sink.slot) continue;
    writer->settings.path = beam_arena_string(&paths, file->path, strlen(file->path));
    writer->omits_header = !file->frame.a;
    return true;
  }
  return false;
}

// Its number, or -1 if the source is not a reader.
static int reader_id(const BeamSource *source) {
  for (size_t i = 0; i < task.readers.size / sizeof(BeamReader *); i++)
    if (&((BeamReader **)task.readers.data)[i]->source == source) return (int)i;
  return -1;
}

static void describe_stage(const BeamStage *stage, BeamSource *source) {
  BeamFrame frame = {FRAME_STAGE, reader_id(source), SOURCE_READER};
  if (source->fed_by)
    frame = (BeamFrame){FRAME_STAGE, source->fed_by->slot, SOURCE_SHUFFLE};
  else if (frame.id < 0)
    frame = (BeamFrame){FRAME_STAGE, 0, SOURCE_RANGE, beam_range_of(source).start, beam_range_of(source).end};
  beam_frame_write(frame, NULL, 0);
  for (BeamSink *const *sink = stage->sinks; *sink; sink++)
    beam_frame_write((BeamFrame){FRAME_FEEDS, (*sink)->slot, beam_sink_kind(*sink)}, NULL, 0);
  for (BeamSink *const *view = stage->views; view && *view; view++)
    beam_frame_write((BeamFrame){FRAME_USES, (*view)->slot}, NULL, 0);
}

static bool skip_bundle(BeamContext *cx) {
  (void)cx;
  return true;
}

// Finds where a part's records really start and end, and counts its lines.
static void survey(BeamSource *source) {
  beam_run_batch(&(BeamStage){.loop = skip_bundle, .sinks = (BeamSink *const[]){NULL}}, source, 0);
  BeamFilePart part = beam_reader_part_read(source);
  beam_frame_write((BeamFrame){FRAME_FILE, 0, part.start, part.end, part.line}, NULL, 0);
  _exit(0);
}

static void run_stage(const BeamStage *stage, BeamSource *source) {
  if (task.stage == TASK_DESCRIBE) describe_stage(stage, source);
  if (task.stages_seen++ != task.stage) return;
  if (task.is_survey) survey(source);
  if (source->fed_by)
    beam_receive_sink((BeamSink *)source->fed_by);
  else if (reader_id(source) < 0)
    source = beam_range_source(task.range.start, task.range.end);
  beam_run_batch(stage, source, task.stage << 22 | task.number);
  for (BeamSink *const *sink = stage->sinks; *sink; sink++) beam_send_sink(*sink);
  beam_send_columns();
}

// A view is built for the stage that uses it. Assertions and handlers are checked once, by the last task.
static bool await(BeamSink *sink, bool is_check) {
  if (task.stage == TASK_DESCRIBE && is_check)
    beam_frame_write((BeamFrame){FRAME_ASSERTS, sink->slot}, NULL, 0);
  bool is_wanted = is_check && task.stage == TASK_CONCLUDE;
  for (size_t i = 0; i < task.views.size / sizeof(int32_t); i++)
    is_wanted |= ((const int32_t *)task.views.data)[i] == sink->slot;
  if (is_wanted) beam_receive_sink(sink);
  return is_wanted;
}

static bool needs_memory(size_t bytes) {
  if (task.stage == TASK_DESCRIBE) beam_frame_write((BeamFrame){FRAME_MEMORY, .a = (int64_t)bytes}, NULL, 0);
  return task.stage >= 0;
}

static bool finish(void) {
  BeamBuffer bytes = {0};
  while (task.stage == TASK_CONCLUDE && beam_frame_read(&bytes).kind == FRAME_STATS)
    beam_stats_import(beam_buffer_string(&bytes));
  if (task.stage >= 0) beam_stats_export(&bytes);
  if (task.stage >= 0 && bytes.size) beam_frame_write((BeamFrame){FRAME_STATS}, bytes.data, bytes.size);
  beam_buffer_free(&bytes);
  return task.stage == TASK_CONCLUDE;
}

// `beamcc spark` asks the linker for this symbol.
void beam_join_cluster(void);

__attribute__((constructor)) void beam_join_cluster(void) {
  static const BeamCluster cluster = {.start = start,
                                      .choose_files = choose_files,
                                      .choose_path = choose_path,
                                      .run_stage = run_stage,
                                      .await = await,
                                      .needs_memory = needs_memory,
                                      .finish = finish};
  beam_cluster = &cluster;
}
