// The inside of a reader. Each file is a lane, which gives its bundles in one of two ways.
//
// It starts as a stream, which one thread at a time reads and cuts (lane_stream.c). After its first bundle a
// plain regular file is split at fixed offsets, which any thread can read (lane_pieces.c).
#pragma once

#include "io/reader.h"

typedef enum { BEAM_LANE_STREAMING, BEAM_LANE_BUSY, BEAM_LANE_SPLIT, BEAM_LANE_TAKEN } BeamLaneState;

typedef enum { BEAM_CUT_FAILED, BEAM_CUT_SCANNED, BEAM_CUT_UNSCANNED } BeamCut;

// A bundle. Its text is BEAM_MARGIN bytes into the buffer, since a loop looks at the byte before a line, and
// has as many after it.
typedef struct BeamReading {
  BeamChunk chunk;
  BeamBuffer buffer;
  BeamPlace place;
  BeamCut cut; // if it is from a stream
  struct BeamReading *next;
} BeamReading;

typedef struct BeamLane {
  BeamInput input;
  BeamLaneState state;
  const BeamWorker *owner;         // the one thread that may cut it, if it is compressed
  BeamReading *ready, *last_ready; // cut, and waiting for a thread
  BeamString name;
  BeamFilePart part;
  BeamFileStream *file;
  BeamStream *stream;
  BeamBuffer carry; // the start of a stream's next record
  BeamBuffer fault; // why a stream cannot go on, while the records before that are still to be run
  bool is_drained, is_broken;
  int64_t next_index;
  int64_t settled, line;  // how many bundles have had their turn, and the line that follows them
  int64_t base, offset;   // once split: where piece 1 starts, and where the settled ones end
  _Atomic size_t overlap; // how far past its end a piece is read
} BeamLane;

enum { BEAM_MARGIN = 128, BEAM_LEAST_OVERLAP = 1024 };

// lane.c
void beam_reading_clear(BeamReading *reading);
// Makes the buffer from `start` on into the chunk. A file's last line gets a line end if it has none.
void beam_reading_set_text(BeamReading *reading, size_t start, bool is_last);
bool beam_reading_scan(BeamContext *cx, BeamReading *reading, size_t stop);
// How much to hold of the record that takes up the last `size` bytes of the buffer and has not ended. If it
// is past the limit, 0, with the cause set.
size_t beam_reading_next_size(BeamContext *cx, const BeamReading *reading, size_t size);
// Bundles are scanned in parallel, and then take turns to learn where in the file they start.
void beam_lane_await_turn(BeamLane *lane, const BeamWorker *worker);
void beam_lane_end_turn(BeamLane *lane, BeamWorker *worker, const BeamChunk *chunk);
void beam_lane_close(BeamLane *lane);

// lane_stream.c
// Cuts the next bundle off a lane that is busy, and returns its next state.
BeamLaneState beam_lane_cut(BeamContext *cx, BeamLane *lane, BeamReading *reading);
// Makes such a bundle ready to run, on any thread. False if it is broken.
bool beam_lane_finish_cut(BeamLane *lane, BeamWorker *worker, BeamReading *reading);

// lane_pieces.c
int64_t beam_lane_piece_start(const BeamLane *lane, int64_t index);
bool beam_lane_read_piece(BeamLane *lane, BeamWorker *worker, BeamReading *reading);
// Moves `*offset` on to where a line starts.
bool beam_lane_find_line(BeamContext *cx, const BeamLane *lane, BeamReading *reading, int64_t *offset);
