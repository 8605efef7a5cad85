// Makes a reader, and hands out the bundles of its files.
#include "io/lane.h"

#include "io/settings.h"
#include "value/utf8.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const BeamChunk *beam_chunk(BeamContext *cx) { return &((BeamReading *)beam_worker(cx)->input)->chunk; }

BeamFilePart beam_reader_part_read(const BeamSource *source) {
  const BeamLane *lane = ((const BeamReader *)source)->lanes;
  return (BeamFilePart){lane->part.path, lane->base, lane->offset, lane->line - 1};
}

// These are called with the reader's lock held.

static bool is_finished(const BeamLane *lane) { return lane->state == BEAM_LANE_TAKEN && !lane->ready; }

static bool may_cut(const BeamLane *lane, const BeamWorker *worker) {
  return lane->state == BEAM_LANE_STREAMING && (!lane->owner || lane->owner == worker);
}

// The earliest file with a bundle to give, or NULL when all are taken.
static BeamLane *find_lane(BeamReader *reader, const BeamWorker *worker) {
  for (BeamLane *end = reader->lanes + reader->lane_count;; beam_wait(&reader->monitor)) {
    while (reader->first_open < reader->lane_count && is_finished(&reader->lanes[reader->first_open]))
      reader->first_open++;
    if (reader->first_open == reader->lane_count || reader->source.is_stopped) return NULL;
    for (BeamLane *lane = reader->lanes + reader->first_open; lane < end; lane++)
      if (lane->ready || lane->state == BEAM_LANE_SPLIT || may_cut(lane, worker)) return lane;
  }
}

static BeamReading *begin_reading(BeamReader *reader, BeamLane *lane) {
  BeamReading *reading = reader->spare ? reader->spare : beam_calloc(1, sizeof *reading);
  reader->spare = reading->next;
  reading->next = NULL;
  reading->chunk.input = &lane->input;
  reading->place = (BeamPlace){lane - reader->lanes, lane->next_index++, false};
  return reading;
}

static void give_back(BeamReader *reader, BeamWorker *worker) {
  BeamReading *reading = worker->input;
  if (!reading) return;
  reading->next = reader->spare;
  reader->spare = reading;
  worker->input = NULL;
}

static BeamReading *take_piece(BeamReader *reader, BeamLane *lane) {
  BeamReading *reading = begin_reading(reader, lane);
  reading->place.ends_lane = beam_lane_piece_start(lane, lane->next_index) == lane->part.end;
  if (reading->place.ends_lane) lane->state = BEAM_LANE_TAKEN;
  return reading;
}

// A decompressor stays with one thread: it runs at half speed if its window keeps moving between cores.
static void cut_bundle(BeamReader *reader, BeamLane *lane, BeamWorker *worker) {
  BeamReading *reading = worker->input = begin_reading(reader, lane); // for `beam_chunk`
  lane->state = BEAM_LANE_BUSY;
  beam_unlock(&reader->monitor);
  BeamLaneState state = beam_lane_cut(&worker->cx, lane, reading);
  beam_lock(&reader->monitor);
  lane->state = state;
  reading->place.ends_lane = state == BEAM_LANE_TAKEN;
  if (state == BEAM_LANE_STREAMING && lane->stream->below && lane->file->size >= 0 && !beam_is_streaming)
    lane->owner = worker;
  *(lane->ready ? &lane->last_ready->next : &lane->ready) = reading;
  lane->last_ready = reading;
  reader->ready_count++;
  beam_notify(&reader->monitor);
}

// With more threads than files, an owner cuts enough for the others before it runs a bundle itself.
static BeamReading *take_cut(BeamReader *reader, BeamLane *lane, BeamWorker *worker) {
  int ahead =
      reader->lane_count - reader->first_open < (size_t)beam_limits.threads ? 2 * beam_limits.threads : 0;
  while (may_cut(lane, worker) &&
         (!lane->ready || (lane->owner && reader->ready_count < ahead && !reader->source.is_stopped)))
    cut_bundle(reader, lane, worker);
  BeamReading *reading = lane->ready;
  lane->ready = reading->next;
  reader->ready_count--;
  return reading;
}

static BeamNext next_chunk(BeamSource *source, BeamWorker *worker) {
  BeamReader *reader = (BeamReader *)source;
  beam_lock(&reader->monitor);
  BeamLane *lane = find_lane(reader, worker);
  give_back(reader, worker); // only now, so that a thread gets back the memory that is in its cache
  bool is_split = lane && lane->state == BEAM_LANE_SPLIT;
  BeamReading *reading = !lane ? NULL : is_split ? take_piece(reader, lane) : take_cut(reader, lane, worker);
  beam_unlock(&reader->monitor);
  if (!reading) return BEAM_NO_BUNDLE;
  worker->input = reading;
  worker->place = reading->place;
  worker->origin = (BeamOrigin){.path = lane->name, .cr_ends_lines = reader->framing->cr_ends_lines};
  if (!(is_split ? beam_lane_read_piece : beam_lane_finish_cut)(lane, worker, reading))
    return BEAM_BROKEN_BUNDLE;
  worker->origin.counted = worker->cx.record = reading->chunk.text;
  return BEAM_BUNDLE;
}

// An owner that leaves early, since the run has stopped, must wake those who wait for its bundles.
static void leave_reader(BeamSource *source, BeamWorker *worker) {
  BeamReader *reader = (BeamReader *)source;
  beam_lock(&reader->monitor);
  give_back(reader, worker);
  beam_notify(&reader->monitor);
  beam_unlock(&reader->monitor);
}

static void free_readings(BeamReading *reading) {
  for (BeamReading *next; reading; reading = next) {
    next = reading->next;
    beam_index_free(&reading->chunk.index);
    beam_buffer_free(&reading->buffer);
    free(reading);
  }
}

// Paths stay, since headers and spooled elements point to them.
static void close_reader(BeamSource *source) {
  BeamReader *reader = (BeamReader *)source;
  for (size_t i = 0; i < reader->lane_count; i++) {
    beam_lane_close(&reader->lanes[i]);
    free_readings(reader->lanes[i].ready);
    free(reader->lanes[i].input.layout);
  }
  free_readings(reader->spare);
}

const struct BeamColumns *beam_reader_columns(const BeamSource *source) {
  const BeamReader *reader = (const BeamReader *)source;
  for (size_t i = 0; i < reader->lane_count; i++)
    if (reader->lanes[i].input.columns) return reader->lanes[i].input.columns;
  return NULL;
}

void beam_check_setting(const BeamStep *step, const char *name, BeamString value) {
  const char *problem = value.data ? beam_setting_problem(name, value.data, value.size) : NULL;
  if (problem) beam_step_die(step, "`%s=` %s, not \"%.*s\"", name, problem, (int)value.size, value.data);
}

static void measure_input(BeamReader *reader) {
  BeamSource *source = &reader->source;
  for (const BeamLane *lane = reader->lanes; lane < reader->lanes + reader->lane_count; lane++) {
    struct stat status;
    bool is_standard = strcmp(lane->part.path, "-") == 0;
    bool is_regular = (is_standard ? fstat(STDIN_FILENO, &status) : stat(lane->part.path, &status)) == 0 &&
                      S_ISREG(status.st_mode);
    source->may_block |= !is_regular;
    source->total_bytes += is_regular ? status.st_size : 0;
  }
  bool is_small = reader->lane_count == 1 && beam_codec_of(reader->lanes->part.path) == BEAM_PLAIN &&
                  (size_t)source->total_bytes < beam_limits.bundle_size;
  source->most_bundles = is_small && !source->may_block ? 1 : INT64_MAX;
  if (source->may_block) source->total_bytes = 0;
}

static void add_lanes(BeamReader *reader, BeamBuffer parts) {
  static BeamContext names;
  reader->lane_count = parts.size / sizeof(BeamFilePart);
  reader->lanes = beam_calloc(reader->lane_count, sizeof(BeamLane));
  for (size_t i = 0; i < reader->lane_count; i++) {
    BeamFilePart part = ((const BeamFilePart *)parts.data)[i];
    BeamString name = beam_utf8_repair(&names, beam_arena_string(&names.arena, part.path, strlen(part.path)));
    reader->lanes[i] = (BeamLane){.input = {.reader = reader, .path = part.path},
                                  .name = name,
                                  .part = part,
                                  .line = 1,
                                  .overlap = BEAM_LEAST_OVERLAP};
  }
  beam_buffer_free(&parts);
  measure_input(reader);
}

BeamReader *beam_reader_new(const BeamStep *step, const BeamFraming *framing, const BeamType *type,
                            BeamReadSettings settings) {
  beam_check_setting(step, "encoding", settings.encoding);
  BeamReader *reader = beam_malloc(sizeof *reader);
  *reader = (BeamReader){{next_chunk, leave_reader, close_reader, step, 0, false},
                         .framing = framing,
                         .type = type,
                         .settings = settings};
  BeamString encoding = settings.encoding;
  if (encoding.data && (encoding.size != 5 || strncasecmp(encoding.data, "UTF-8", 5) != 0))
    reader->encoding = beam_sprintf("%.*s", (int)encoding.size, encoding.data);
  add_lanes(reader,
            beam_cluster ? beam_cluster->choose_files(reader) : beam_expand_paths(step, settings.paths));
  return reader;
}
