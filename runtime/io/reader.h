// Cutting files into bundles of whole records. Each format says how through a BeamFraming.
#pragma once

#include "io/read.h"
#include "io/stream.h"

enum { BEAM_LONGEST_RECORD = 256 << 20 };

typedef struct BeamReader BeamReader;

// The records of a file that start in a range of its bytes.
typedef struct {
  const char *path;
  int64_t start, end; // `end` is -1 for the whole file
  int64_t line;       // at `start`; 0 if it is not known that a record starts there
} BeamFilePart;

// One file of a reader.
typedef struct {
  BeamReader *reader;
  const char *path;
  void *layout;                              // the format's own; freed with the reader
  const struct BeamColumns *_Atomic columns; // its header, if it is CSV read into open records
  bool is_serial;                            // its records cannot be found from the middle
  int64_t state;                             // likewise, for its start and for a serial file
} BeamInput;

// A bundle of text. The format fills in the index and the two results.
typedef struct {
  BeamInput *input;
  const char *text;
  size_t size;
  bool is_last; // the file ends here, with a line end
  BeamIndex index;
  size_t consumed; // the bytes of the records that were found
  int64_t lines;   // and the line ends among them
} BeamChunk;

typedef enum { BEAM_DONE, BEAM_WANTS_MORE, BEAM_FAILED } BeamProgress;

typedef struct {
  // Looks at the start of a file and sets `consumed` to what comes before its records. When it wants more, it
  // is called again without what it consumed.
  BeamProgress (*begin)(BeamContext *, BeamChunk *);
  // Finds the whole records that start before `stop`. False if the file is broken past recovery after them.
  bool (*scan)(BeamContext *, BeamChunk *, size_t stop);
  // Where some late record surely ends, or 0 if that takes a scan to tell.
  size_t (*cut)(const BeamChunk *);
  bool cr_ends_lines;
} BeamFraming;

struct BeamReader {
  BeamSource source;
  const BeamFraming *framing;
  const BeamType *type;
  BeamReadSettings settings;
  char *encoding; // NULL for UTF-8
  struct BeamLane *lanes;
  size_t lane_count, first_open;
  struct BeamReading *spare;
  int ready_count; // of all the lanes
  BeamMonitor monitor;
};

BeamReader *beam_reader_new(const BeamStep *step, const BeamFraming *framing, const BeamType *type,
                            BeamReadSettings settings);
// The bundle that this thread is running.
const BeamChunk *beam_chunk(BeamContext *cx);

// The header of the first file that has been read into open records, or NULL.
const struct BeamColumns *beam_reader_columns(const BeamSource *source);

// Once a reader of one part has run: where its records started and ended, with their number of lines.
BeamFilePart beam_reader_part_read(const BeamSource *source);

// Ends the run unless `value`, if given, suits the argument `name`.
void beam_check_setting(const BeamStep *step, const char *name, BeamString value);

// The files that a list of paths and globs names, as whole BeamFileParts.
BeamBuffer beam_expand_paths(const BeamStep *step, BeamList patterns);

// For the formats: how many of `count` records start before `stop`, given the offset after each.
size_t beam_records_before(const BeamChunk *chunk, size_t count, size_t stop,
                           size_t (*after)(const BeamChunk *, size_t));
// Flags those of `count` records that are not UTF-8.
void beam_flag_bad_text(const BeamChunk *chunk, size_t count, uint32_t *flags,
                        size_t (*after)(const BeamChunk *, size_t));
