// Reads a lane at fixed offsets, where each piece owns the records that start in it.
//
// A thread guesses that its first record follows the first line end, scans in parallel, and then checks the
// guess against where the piece before really ended. A wrong guess, as inside quotes, costs a second scan.
#include "io/lane.h"

int64_t beam_lane_piece_start(const BeamLane *lane, int64_t index) {
  return BEAM_MIN(lane->base + (index - 1) * (int64_t)beam_limits.bundle_size, lane->part.end);
}

// Makes the file from `start` up to `end` into the chunk.
static bool load(BeamContext *cx, const BeamLane *lane, BeamReading *reading, int64_t start, int64_t end) {
  bool is_last = end > lane->file->size; // as in a stream, so that an unended last line meets the same limit
  end = BEAM_MIN(end, lane->file->size);
  beam_reading_clear(reading);
  size_t size = (size_t)(end - start);
  if (!beam_read_fully(lane->file->fd, beam_buffer_reserve(&reading->buffer, size + BEAM_MARGIN), size,
                       start)) {
    beam_read_failed(cx, lane->input.path);
    return false;
  }
  reading->buffer.size += size;
  beam_reading_set_text(reading, 0, is_last);
  return true;
}

// The size of the first line of a chunk, with its line end; more than the chunk's if it has none.
static size_t first_line_size(const BeamChunk *chunk) {
  bool cr_ends_lines = chunk->input->reader->framing->cr_ends_lines;
  size_t size = 0;
  for (const char *ends = cr_ends_lines ? "\r\n" : "\n";
       (size += strcspn(chunk->text + size, ends)) < chunk->size && !chunk->text[size];)
    size++;
  return size + (chunk->text[size] == '\r' && chunk->text[size + 1] == '\n' ? 2 : 1);
}

bool beam_lane_find_line(BeamContext *cx, const BeamLane *lane, BeamReading *reading, int64_t *offset) {
  for (int64_t at = *offset - 1; at < lane->file->size; at += (int64_t)reading->chunk.size) {
    if (!load(cx, lane, reading, at, at + BEAM_LEAST_OVERLAP)) return false;
    size_t size = first_line_size(&reading->chunk);
    *offset = BEAM_MIN(at + (int64_t)size, lane->file->size);
    if (size <= reading->chunk.size) break;
  }
  return true;
}

// Scans from the first line end at or after `start - 1`. Returns the offset that follows it, or -1.
static int64_t guess_piece(BeamContext *cx, BeamLane *lane, BeamReading *reading, int64_t start,
                           int64_t end) {
  BeamChunk *chunk = &reading->chunk;
  if (!load(cx, lane, reading, start - 1, end + (int64_t)lane->overlap)) return -1;
  size_t skipped = first_line_size(chunk);
  int64_t guess = start - 1 + (int64_t)skipped;
  if (guess >= end) return -1;
  beam_reading_set_text(reading, skipped, chunk->is_last);
  return beam_reading_scan(cx, reading, (size_t)(end - guess)) && guess + (int64_t)chunk->consumed >= end
             ? guess
             : -1;
}

// Scans from where a record is known to start, reading on until one ends at or after `end`.
static bool rescan_piece(BeamContext *cx, BeamLane *lane, BeamReading *reading, int64_t end) {
  BeamChunk *chunk = &reading->chunk;
  size_t stop = (size_t)BEAM_MAX(end - lane->offset, 0);
  for (size_t size = stop ? stop + lane->overlap : 0;;) {
    if (!load(cx, lane, reading, lane->offset, lane->offset + (int64_t)size) ||
        !beam_reading_scan(cx, reading, stop))
      return false;
    if (chunk->consumed >= stop || chunk->is_last) break;
    size_t record_size = beam_reading_next_size(cx, reading, size - chunk->consumed);
    if (!record_size) return chunk->consumed > 0; // the records before it come first
    size = chunk->consumed + record_size;
  }
  lane->overlap = BEAM_MIN(BEAM_MAX(lane->overlap, 2 * (chunk->consumed - BEAM_MIN(stop, chunk->consumed))),
                           beam_limits.bundle_size);
  return true;
}

bool beam_lane_read_piece(BeamLane *lane, BeamWorker *worker, BeamReading *reading) {
  int64_t index = worker->place.index, end = beam_lane_piece_start(lane, index + 1);
  int64_t guess = guess_piece(&worker->cx, lane, reading, beam_lane_piece_start(lane, index), end);
  beam_lane_await_turn(lane, worker);
  bool is_sound =
      !lane->is_broken && (guess == lane->offset || rescan_piece(&worker->cx, lane, reading, end));
  lane->input.reader->source.bytes_read += (int64_t)reading->chunk.consumed;
  lane->is_broken = !is_sound;
  lane->offset = BEAM_MIN(lane->offset + (int64_t)reading->chunk.consumed, lane->file->size);
  beam_lane_end_turn(lane, worker, &reading->chunk);
  return is_sound;
}
