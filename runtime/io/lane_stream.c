// Reads a lane from front to back. Only one thread can, so the scan is left to run in parallel if the format
// can tell without it where to cut.
#include "io/lane.h"

#include <unistd.h>

enum { PIPE_PATIENCE_MILLISECONDS = 20 };

// Reads until the buffer holds `size` bytes. A pipe that falls silent after a line end gives less.
static bool fill(BeamContext *cx, BeamLane *lane, BeamReading *reading, size_t size) {
  BeamBuffer *buffer = &reading->buffer;
  for (size_t seen = buffer->size; !lane->is_drained && buffer->size - BEAM_MARGIN < size;) {
    bool may_wait = lane->stream->used == lane->stream->input.size &&
                    !beam_stream_is_ready(lane->file, beam_is_streaming ? 0 : PIPE_PATIENCE_MILLISECONDS);
    if (may_wait && buffer->size > seen && beam_count_lines(buffer->data + seen, buffer->size - seen, true))
      break;
    size_t room = BEAM_MAX(size - (buffer->size - BEAM_MARGIN), 16);
    ptrdiff_t count =
        lane->stream->read(lane->stream, cx, beam_buffer_reserve(buffer, room + BEAM_MARGIN), room);
    if (count < 0) return false;
    buffer->size += (size_t)count;
    lane->is_drained = count == 0;
  }
  return true;
}

// The records that were read before a fault come first, as they would if a bundle had ended with them.
static void defer_fault(BeamContext *cx, BeamLane *lane) {
  if (!lane->fault.size) beam_append_printf(&lane->fault, "%s", beam_buffer_cstring(&cx->cause));
  lane->is_drained = false;
}

static bool fill_more(BeamContext *cx, BeamLane *lane, BeamReading *reading) {
  if (lane->fault.size) return beam_fail(cx, "%s", beam_buffer_cstring(&lane->fault));
  size_t size = beam_reading_next_size(cx, reading, reading->buffer.size - BEAM_MARGIN);
  if (!size) return false;
  if (!fill(cx, lane, reading, size)) {
    if (lane->file->is_interrupted) return false;
    defer_fault(cx, lane);
  }
  beam_reading_set_text(reading, 0, lane->is_drained);
  return true;
}

static void drop_front(BeamReading *reading, size_t count) {
  count = BEAM_MIN(count, reading->buffer.size - BEAM_MARGIN);
  reading->buffer.size -= count;
  memmove(reading->buffer.data + BEAM_MARGIN, reading->buffer.data + BEAM_MARGIN + count,
          reading->buffer.size - BEAM_MARGIN);
}

static bool open_lane(BeamContext *cx, BeamLane *lane, BeamReading *reading) {
  BeamReader *reader = lane->input.reader;
  if (!(lane->file = beam_stream_open(cx, lane->input.path, &reader->source.is_stopped))) return false;
  lane->stream = &lane->file->stream;
  lane->file->bytes_read = &reader->source.bytes_read;
  if (reader->settings.decompressed) lane->stream = reader->settings.decompressed(lane->stream);
  if (reader->encoding) lane->stream = beam_stream_decode(lane->stream, reader->encoding);
  do {
    if (!fill_more(cx, lane, reading)) return false;
  } while (!lane->is_drained && reading->chunk.size < 3 &&
           memcmp(reading->chunk.text, "\xef\xbb\xbf", reading->chunk.size) == 0);
  if (memcmp(reading->chunk.text, "\xef\xbb\xbf", 3) == 0) drop_front(reading, 3);
  for (;;) {
    beam_reading_set_text(reading, 0, lane->is_drained);
    BeamProgress progress = reader->framing->begin(cx, &reading->chunk);
    lane->line +=
        beam_count_lines(reading->chunk.text, reading->chunk.consumed, reader->framing->cr_ends_lines);
    drop_front(reading, reading->chunk.consumed);
    if (progress != BEAM_WANTS_MORE) return progress == BEAM_DONE;
    if (!fill_more(cx, lane, reading)) return false;
  }
}

static BeamCut cut_stream(BeamContext *cx, BeamLane *lane, BeamReading *reading) {
  BeamChunk *chunk = &reading->chunk;
  beam_reading_clear(reading);
  beam_append_bytes(&reading->buffer, lane->carry.data, lane->carry.size);
  if (!(lane->stream ? fill_more(cx, lane, reading) : open_lane(cx, lane, reading))) return BEAM_CUT_FAILED;
  size_t sure_end;
  for (;;) {
    beam_reading_set_text(reading, 0, lane->is_drained);
    sure_end = lane->is_drained ? 0 : lane->input.reader->framing->cut(chunk);
    if (sure_end)
      chunk->size = chunk->consumed = sure_end;
    else if (!beam_reading_scan(cx, reading, SIZE_MAX))
      defer_fault(cx, lane);
    if (chunk->consumed || lane->is_drained) break;
    if (!fill_more(cx, lane, reading)) return BEAM_CUT_FAILED;
  }
  lane->carry.size = 0;
  if (!lane->is_drained)
    beam_append_bytes(&lane->carry, chunk->text + chunk->consumed,
                      reading->buffer.size - BEAM_MARGIN - chunk->consumed);
  return sure_end ? BEAM_CUT_UNSCANNED : BEAM_CUT_SCANNED;
}

// Reads the header, and goes to the first record of the lane's part. The bundle that this gives is empty.
static BeamCut enter_part(BeamContext *cx, BeamLane *lane, BeamReading *reading) {
  BeamFilePart *part = &lane->part;
  beam_reading_clear(reading);
  if (!open_lane(cx, lane, reading)) return BEAM_CUT_FAILED;
  int64_t start = lane->input.is_serial
                      ? lane->file->size
                      : lseek(lane->file->fd, 0, SEEK_CUR) - (int64_t)(reading->buffer.size - BEAM_MARGIN);
  if (lane->input.is_serial && part->start == 0) { // its first part takes it all
    beam_append_bytes(&lane->carry, reading->buffer.data + BEAM_MARGIN, reading->buffer.size - BEAM_MARGIN);
    lane->offset = start;
    part->end = -1;
    return cut_stream(cx, lane, reading);
  }
  if (part->start) lane->line = BEAM_MAX(part->line, 1);
  if (part->start > start && !part->line && !beam_lane_find_line(cx, lane, reading, &part->start))
    return BEAM_CUT_FAILED;
  lane->base = lane->offset = BEAM_MAX(start, part->start);
  part->end = BEAM_MIN(part->end, lane->file->size);
  beam_reading_clear(reading);
  beam_reading_set_text(reading, 0, false);
  beam_index_reset(&reading->chunk.index, 0);
  return BEAM_CUT_SCANNED;
}

static BeamLaneState state_after_cut(BeamLane *lane) {
  if (lane->part.end >= 0 && !lane->is_broken)
    return lane->base < lane->part.end ? BEAM_LANE_SPLIT : BEAM_LANE_TAKEN;
  if (lane->is_drained || lane->is_broken) return BEAM_LANE_TAKEN;
  if (lane->next_index > 1 || lane->stream->below || lane->input.is_serial || lane->fault.size)
    return BEAM_LANE_STREAMING;
  int64_t position = lane->file->size >= 0 ? lseek(lane->file->fd, 0, SEEK_CUR) : -1;
  if (position < 0 || position >= lane->file->size) return BEAM_LANE_STREAMING;
  lane->base = lane->offset = position - (int64_t)lane->carry.size;
  lane->part.end = lane->file->size;
  return BEAM_LANE_SPLIT;
}

BeamLaneState beam_lane_cut(BeamContext *cx, BeamLane *lane, BeamReading *reading) {
  reading->cut = (lane->part.end >= 0 && !lane->stream ? enter_part : cut_stream)(cx, lane, reading);
  lane->is_broken = reading->cut == BEAM_CUT_FAILED;
  if (lane->is_broken && lane->file && lane->file->is_interrupted) {
    beam_index_reset(&reading->chunk.index, 0); // the record that was on its way is left unread
    reading->cut = BEAM_CUT_SCANNED;
  } else if (lane->is_broken) {
    lane->fault.size = 0;
    defer_fault(cx, lane);
  }
  return state_after_cut(lane);
}

bool beam_lane_finish_cut(BeamLane *lane, BeamWorker *worker, BeamReading *reading) {
  if (reading->cut == BEAM_CUT_UNSCANNED) beam_reading_scan(&worker->cx, reading, SIZE_MAX);
  if (reading->cut == BEAM_CUT_FAILED) beam_set_cause(&worker->cx, "%s", beam_buffer_cstring(&lane->fault));
  beam_lane_await_turn(lane, worker);
  beam_lane_end_turn(lane, worker, &reading->chunk);
  return reading->cut != BEAM_CUT_FAILED;
}
