// Writers and Log, as generated code uses them.
#pragma once

#include "exec/stage.h"
#include "value/dict.h"

// Appends `data` as one whole gzip member or zstd frame.
typedef void BeamCompressor(BeamBuffer *out, const char *data, size_t size);

// NULL for a plain file.
BeamCompressor *beam_compressor_for(const char *path);

// A writer's arguments. A string whose `data` is NULL was not given.
typedef struct {
  BeamString path;
  bool is_keyed;
  BeamString header; // a line of text
  BeamString delimiter, time_format;
  bool has_header, spreadsheet;
  // `beam_compressor_for`, or NULL if the path cannot need it, which keeps its libraries out of the program.
  BeamCompressor *(*compressor_for)(const char *path);
} BeamWriteSettings;

typedef struct BeamWriter {
  BeamSink sink;
  BeamWriteSettings settings;
  BeamString preamble; // what each file starts with
  bool omits_header;   // since another process's rows come first
  // With `by=` or open records, a thread's buffer is in segments, each for one file and under one header.
  bool is_segmented;
  struct BeamTarget *target; // without `by=`
  BeamDict targets;          // with it, by key
  struct BeamTarget *first_targets;
  BeamContext memory;
  BeamContext target_memory; // apart, as it changes while other threads read a little past the preamble
  struct BeamWriter *next;
  // For open records: the header of a file that has no rows.
  BeamString (*empty_header)(struct BeamWriter *);
} BeamWriter;

// For WriteToText, WriteToJson and Log.
void beam_writer_init(BeamWriter *writer, const BeamStep *step, BeamWriteSettings settings);
// Publishes every writer's files. The last thing that a program does.
void beam_finish_writers(void);

// Where the next row goes, without `by=`.
BEAM_INLINE BeamBuffer *beam_rows(BeamContext *cx, const BeamWriter *writer) {
  return beam_output(cx, &writer->sink);
}

BEAM_INLINE void beam_end_line(BeamContext *cx, BeamBuffer *rows) {
  beam_append_char(rows, '\n');
  beam_wrote(cx, rows);
}

// The key that `by=` gives for null. No string is the same, since it is not UTF-8.
#define BEAM_NULL_KEY BEAM_STRING("\xff")

// The header that rows of open records come under.
typedef struct {
  BeamString line;
  const char *path; // of the file whose columns it has
} BeamRowHeader;

// Where the next row for the file of `key` goes. `header` is NULL unless the writer has open records.
BeamBuffer *beam_segment(BeamContext *cx, BeamWriter *writer, BeamString key, const BeamRowHeader *header);
