// What both ways of reading a lane share.
#include "io/lane.h"

void beam_reading_clear(BeamReading *reading) {
  reading->buffer.size = 0;
  memset(beam_buffer_reserve(&reading->buffer, BEAM_MARGIN), 0, BEAM_MARGIN);
  reading->buffer.size = BEAM_MARGIN;
}

void beam_reading_set_text(BeamReading *reading, size_t start, bool is_last) {
  BeamBuffer *buffer = &reading->buffer;
  char *end = memset(beam_buffer_reserve(buffer, BEAM_MARGIN), 0, BEAM_MARGIN);
  size_t size = buffer->size - BEAM_MARGIN - start;
  if (is_last && size && end[-1] != '\n')
    *end = '\n', size++;
  else if (!is_last && size && end[-1] == '\r')
    size--; // an LF may follow
  reading->chunk.text = buffer->data + BEAM_MARGIN + start;
  reading->chunk.size = size;
  reading->chunk.is_last = is_last;
  reading->chunk.consumed = 0;
  reading->chunk.lines = 0;
}

bool beam_reading_scan(BeamContext *cx, BeamReading *reading, size_t stop) {
  BeamChunk *chunk = &reading->chunk;
  beam_index_reset(&chunk->index, chunk->size);
  return chunk->input->reader->framing->scan(cx, chunk, stop);
}

size_t beam_reading_next_size(BeamContext *cx, const BeamReading *reading, size_t size) {
  size_t most = BEAM_LONGEST_RECORD + 1 + (reading->buffer.data[reading->buffer.size - 1] == '\r');
  if (size >= most) return beam_fail(cx, "a line or record is longer than 256 MiB, which is the limit");
  return BEAM_MIN(BEAM_MAX(2 * size, size + beam_limits.bundle_size), most);
}

void beam_lane_await_turn(BeamLane *lane, const BeamWorker *worker) {
  BeamMonitor *monitor = &lane->input.reader->monitor;
  beam_lock(monitor);
  while (lane->settled < worker->place.index) beam_wait(monitor);
  beam_unlock(monitor);
}

void beam_lane_end_turn(BeamLane *lane, BeamWorker *worker, const BeamChunk *chunk) {
  BeamMonitor *monitor = &lane->input.reader->monitor;
  worker->origin.line = lane->line;
  lane->line += chunk->lines;
  if (worker->place.ends_lane) beam_lane_close(lane);
  beam_lock(monitor);
  lane->settled++;
  beam_notify(monitor);
  beam_unlock(monitor);
}

void beam_lane_close(BeamLane *lane) {
  beam_stream_close(lane->stream);
  beam_buffer_free(&lane->carry);
  beam_buffer_free(&lane->fault);
  lane->stream = NULL;
}
