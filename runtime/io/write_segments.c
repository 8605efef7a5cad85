// Writers with `by=` or open records, whose buffers are in segments, each for one file and under one header.
//
// Commits run one at a time, so they should handle long segments and not single rows. Each of the first keys
// therefore has a tray on each thread, where its rows gather. All later keys share one.
#include "io/write_target.h"

#include "value/text.h"

#include <stdlib.h>

enum { RECENT_BITS = 15, OWN_TRAYS = 256, FULL_TRAY = 16 << 10 };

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
  BeamBuffer segments;
  size_t open_at; // where the last one starts
} Tray;

typedef struct {
  Recent *recent; // a cache in front of `targets`
  BeamContext memory;
  BeamDict targets;
  size_t tray_count;
  Tray trays[];
} Local;

static BeamMonitor targets_lock;

static BeamTarget **slot_for(BeamContext *memory, BeamDict *targets, BeamString key) {
  BeamTarget **slot = beam_dict_find(&beam_type_names, *targets, &key);
  if (slot) return slot;
  beam_own(&memory->arena, &beam_type_string, &key);
  return beam_dict_insert(memory, &beam_type_names, targets, &key);
}

// The first ones lie in an array, so that their addresses say which trays they have.
static BeamTarget *new_target(BeamWriter *writer, BeamString key) {
  int64_t number = beam_dict_length(writer->targets) - 1;
  BeamTarget *target = number < OWN_TRAYS ? &writer->first_targets[number]
                                          : beam_allocate(&writer->target_memory, sizeof *target);
  char *text =
      beam_allocate(&writer->target_memory, key.size + BEAM_SLACK); // no other thread writes on its slack
  *target = (BeamTarget){.key = {memcpy(text, key.data, key.size), key.size}};
  return target;
}

static BeamTarget *look_up_target(BeamWriter *writer, Local *local, BeamString key) {
  BeamTarget **cached = slot_for(&local->memory, &local->targets, key);
  if (*cached) return *cached;
  beam_lock(&targets_lock);
  BeamTarget **shared = slot_for(&writer->target_memory, &writer->targets, key);
  if (!*shared) *shared = new_target(writer, key);
  *cached = *shared;
  beam_unlock(&targets_lock);
  return *cached;
}

static BeamTarget *find_target(BeamWriter *writer, Local *local, BeamString key) {
  if (key.size > 15) return look_up_target(writer, local, key);
  BeamBytes bytes = beam_load_bytes(key.data) & beam_first_bytes(key.size);
  uint64_t first = beam_load64(&bytes);
  uint64_t second = beam_load64((char *)&bytes + 8) | (uint64_t)(key.size + 1) << 56;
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

static void close_segment(Tray *tray) {
  BeamBuffer *segments = &tray->segments;
  if (segments->size)
    beam_store64(segments->data + tray->open_at + offsetof(Segment, size),
                 segments->size - tray->open_at - sizeof(Segment));
}

static void empty_tray(Tray *tray, BeamBuffer *out) {
  close_segment(tray);
  beam_append_bytes(out, tray->segments.data, tray->segments.size);
  tray->segments.size = 0;
  if (tray->segments.capacity > (size_t)4 * FULL_TRAY) beam_buffer_free(&tray->segments);
}

BeamBuffer *beam_segment(BeamContext *cx, BeamWriter *writer, BeamString key, const BeamRowHeader *header) {
  Local *local = cx->locals[writer->sink.slot];
  Segment wanted = {writer->target ? writer->target : find_target(writer, local, key), header, 0};
  size_t number =
      writer->target
          ? 0
          : BEAM_MIN(((uintptr_t)wanted.target - (uintptr_t)writer->first_targets) / sizeof(BeamTarget),
                     OWN_TRAYS);
  Tray *tray = &local->trays[number];
  BeamBuffer *segments = &tray->segments;
  if (BEAM_UNLIKELY(segments->size >= FULL_TRAY && !writer->target)) {
    empty_tray(tray, beam_rows(cx, writer));
    beam_wrote(cx, beam_rows(cx, writer));
  }
  if (number < OWN_TRAYS && segments->size && segment_at(segments, tray->open_at).header == header)
    return segments;
  close_segment(tray);
  tray->open_at = segments->size;
  memcpy(beam_buffer_reserve(segments, sizeof wanted), &wanted, sizeof wanted);
  segments->size += sizeof wanted;
  return segments;
}

// A failure can leave half a row, which a stream must not append.
static void drop_half_row(Tray *tray) {
  BeamBuffer *segments = &tray->segments;
  while (segments->size > tray->open_at + sizeof(Segment) && segments->data[segments->size - 1] != '\n')
    segments->size--;
}

static void seal_segments(BeamSink *sink, BeamWorker *worker, BeamBuffer *out) {
  Local *local = worker->cx.locals[sink->slot];
  for (Tray *tray = local->trays; tray < local->trays + local->tray_count; tray++) {
    if (tray->segments.size == 0) continue;
    if (worker->has_failed) drop_half_row(tray);
    if (local->tray_count > 1) {
      empty_tray(tray, out);
      continue;
    }
    close_segment(tray); // a lone tray is not copied
    BeamBuffer empty = *out;
    *out = tray->segments;
    tray->segments = empty;
  }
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
      beam_target_start(writer, worker, target, segment.header ? segment.header->line : BEAM_STRING(""));
    } else if (target->header != segment.header) {
      check_header(writer, target->header, segment.header);
    }
    beam_output_append(target->output, worker, rows->data + at + sizeof segment, segment.size);
    at += sizeof segment + segment.size;
  }
}

static void begin_segments(BeamSink *sink) {
  BeamWriter *writer = (BeamWriter *)sink;
  if (!writer->target && !writer->first_targets)
    writer->first_targets = beam_calloc(OWN_TRAYS, sizeof(BeamTarget));
}

static void new_local(BeamSink *sink, BeamWorker *worker) {
  bool is_keyed = !((BeamWriter *)sink)->target;
  size_t tray_count = is_keyed ? OWN_TRAYS + 1 : 1;
  Local *local = worker->cx.locals[sink->slot] = beam_calloc(1, sizeof(Local) + tray_count * sizeof(Tray));
  local->tray_count = tray_count;
  if (is_keyed) local->recent = beam_calloc(1 << RECENT_BITS, sizeof(Recent));
}

static void free_local(BeamSink *sink, BeamWorker *worker) {
  Local *local = worker->cx.locals[sink->slot];
  for (size_t i = 0; i < local->tray_count; i++) beam_buffer_free(&local->trays[i].segments);
  beam_context_free(&local->memory);
  free(local->recent);
  free(local);
}

const BeamSinkOps beam_segmented_ops = {.role = BEAM_SINK_WRITER,
                                        .begin = begin_segments,
                                        .enter = new_local,
                                        .seal = seal_segments,
                                        .commit = commit_segments,
                                        .leave = free_local,
                                        .pause = beam_writer_pause};
