// How a task talks to the Spark driver: frames in on standard input, and out on a descriptor of their own.
// runtime/spark/frames.py is the other end.
#pragma once

#include "value/buffer.h"

typedef enum {
  // To a task, first, in this order.
  FRAME_TASK, // a: the stage, or one of the values below; b: the task's number; c: the descriptor for frames,
              // or -1; id: whether it is only to survey its part of a file
  FRAME_RANGE,   // a to b: the part of a range to run
  FRAME_FILE,    // id: the reader; a to b: the bytes in which its records start; c: the line there, or 0 if
                 // a record may not start at a; payload: the path. From a survey, where they really lie, and
                 // how many lines they have. In a description, a is the size, and b whether it can be split
  FRAME_WRITER,  // id: the sink; a: whether to write its header; payload: the path
  FRAME_COLUMNS, // a header of open records; also from a task
  FRAME_READY,
  // To a task, in the order that the program needs them, each run followed by FRAME_READY.
  FRAME_KEYS, // the keys to keep are from the payload's first a bytes up to the rest; an empty bound is none
  FRAME_RECORDS, // id: the sink. From a task, the payload starts with the first key, of a bytes, and the
                 // last, of b
  FRAME_STATS,
  // In a description, with FRAME_FILE and FRAME_WRITER.
  FRAME_STAGE,   // a: a SourceKind; id: its reader or sink; b: the size of a range
  FRAME_FEEDS,   // id: a sink of the last stage; a: a SinkKind
  FRAME_USES,    // id: the sink of a view that it uses; also to a task, before its first FRAME_READY
  FRAME_ASSERTS, // id: a sink that the last task checks
  FRAME_MEMORY,  // a: the bytes that the program's hints ask for
} FrameKind;

enum { TASK_DESCRIBE = -1, TASK_CONCLUDE = -2 };
typedef enum { SOURCE_READER, SOURCE_RANGE, SOURCE_SHUFFLE } SourceKind;
typedef enum { SINK_OTHER, SINK_WRITER, SINK_HANDLER, SINK_IN_ORDER, SINK_BY_KEY, SINK_WHOLE } SinkKind;

typedef struct {
  int32_t kind, id;
  int64_t a, b, c;
  uint64_t size; // of the payload that follows
} BeamFrame;

// The payload replaces the buffer's contents.
BeamFrame beam_frame_read(BeamBuffer *payload);
void beam_frame_write(BeamFrame frame, const void *payload, size_t size);
void beam_frames_go_to(int fd);
