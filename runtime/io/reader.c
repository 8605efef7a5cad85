// Hands out a reader's bundles.
//
// Every file starts as a stream, which one thread at a time reads and cuts. After its first bundle a plain
// regular file is split at fixed offsets, and each piece owns the records that start in it. A thread guesses
// that its first record follows the first line end, scans in parallel, and then checks the guess against
// where the piece before really ended. A wrong guess, as inside a quoted newline, costs one more scan.
#include "io/reader.h"

#include "io/settings.h"
#include "value/utf8.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PADDING = 128, LEAST_OVERLAP = 1024, PIPE_PATIENCE_MILLISECONDS = 20 };

typedef enum { LANE_STREAMING, LANE_BUSY, LANE_SPLIT, LANE_TAKEN } LaneState;

typedef struct Lane {
  BeamInput input;
  LaneState state;
  BeamString name;
  BeamFilePart part;
  BeamFileStream *file;
  BeamStream *stream;
  BeamBuffer carry; // the start of a stream's next record
  BeamBuffer fault; // why a stream cannot go on, while the records before that are still to be run
  bool is_drained, is_broken;
  int64_t next_index, line;
  int64_t base, settled, offset; // once split: where piece 1 starts, the last piece checked, and its end
  _Atomic size_t overlap;        // how far past its end a piece is read
} Lane;

// The text starts PADDING bytes into the buffer, since a loop looks at the byte before a line.
typedef struct {
  BeamChunk chunk;
  BeamBuffer buffer;
} Local;

const BeamChunk *beam_chunk(BeamContext *cx) { return &((Local *)beam_worker(cx)->input)->chunk; }

static void empty_buffer(Local *local) {
  local->buffer.size = 0;
  memset(beam_buffer_reserve(&local->buffer, PADDING), 0, PADDING);
  local->buffer.size = PADDING;
}

// Makes the buffer from `start` on into the chunk. A file's last line gets a line end if it has none.
static void set_text(Local *local, size_t start, bool is_last) {
  BeamBuffer *buffer = &local->buffer;
  char *end = memset(beam_buffer_reserve(buffer, PADDING), 0, PADDING);
  size_t size = buffer->size - PADDING - start;
  if (is_last && size && end[-1] != '\n')
    *end = '\n', size++;
  else if (!is_last && size && end[-1] == '\r')
    size--; // an LF may follow
  local->chunk.text = buffer->data + PADDING + start;
  local->chunk.size = size;
  local->chunk.is_last = is_last;
  local->chunk.consumed = 0;
  local->chunk.lines = 0;
}

static bool scan(BeamContext *cx, BeamChunk *chunk, size_t stop) {
  beam_index_reset(&chunk->index, chunk->size);
  return chunk->input->reader->framing->scan(cx, chunk, stop);
}

static bool refuse_long_record(BeamContext *cx) {
  return beam_fail(cx, "a line or record is longer than 256 MiB, which is the limit");
}

// How much to hold of the record that takes up the last `size` bytes of the buffer and has not ended. 0 if it
// is past the limit.
static size_t next_size(const Local *local, size_t size) {
  size_t most = BEAM_LONGEST_RECORD + 1 + (local->buffer.data[local->buffer.size - 1] == '\r');
  return size >= most ? 0 : BEAM_MIN(BEAM_MAX(2 * size, size + beam_limits.bundle_size), most);
}

// Reads until the buffer holds `size` bytes. A pipe that falls silent after a line end gives less.
static bool fill(BeamContext *cx, Lane *lane, Local *local, size_t size) {
  BeamBuffer *buffer = &local->buffer;
  for (size_t seen = buffer->size; !lane->is_drained && buffer->size - PADDING < size;) {
    bool may_wait = lane->stream->used == lane->stream->input.size &&
                    !beam_stream_is_ready(lane->file, beam_is_streaming ? 0 : PIPE_PATIENCE_MILLISECONDS);
    if (may_wait && buffer->size > seen && beam_count_lines(buffer->data + seen, buffer->size - seen, true))
      break;
    size_t room = BEAM_MAX(size - (buffer->size - PADDING), 16);
    ptrdiff_t count = lane->stream->read(lane->stream, cx, beam_buffer_reserve(buffer, room + PADDING), room);
    if (count < 0) return false;
    buffer->size += (size_t)count;
    lane->is_drained = count == 0;
  }
  return true;
}

// The records that were read before a fault come first, as they would if a bundle had ended with them.
static void defer_fault(BeamContext *cx, Lane *lane) {
  if (!lane->fault.size) beam_append_printf(&lane->fault, "%s", beam_buffer_cstring(&cx->cause));
  lane->is_drained = false;
}

static bool fill_more(BeamContext *cx, Lane *lane, Local *local) {
  if (lane->fault.size) return beam_fail(cx, "%s", beam_buffer_cstring(&lane->fault));
  size_t size = next_size(local, local->buffer.size - PADDING);
  if (!size) return refuse_long_record(cx);
  if (!fill(cx, lane, local, size)) {
    if (lane->file->is_interrupted) return false;
    defer_fault(cx, lane);
  }
  set_text(local, 0, lane->is_drained);
  return true;
}

static void drop_front(Local *local, size_t count) {
  count = BEAM_MIN(count, local->buffer.size - PADDING);
  local->buffer.size -= count;
  memmove(local->buffer.data + PADDING, local->buffer.data + PADDING + count, local->buffer.size - PADDING);
}

static bool open_lane(BeamReader *reader, BeamContext *cx, Lane *lane, Local *local) {
  if (!(lane->file = beam_stream_open(cx, lane->input.path, &reader->source.is_stopped))) return false;
  BeamCodec codec = beam_codec_of(lane->input.path);
  lane->stream = &lane->file->stream;
  lane->file->bytes_read = &reader->source.bytes_read;
  if (codec != BEAM_PLAIN)
    lane->stream = (codec == BEAM_GZIP ? beam_stream_gunzip : beam_stream_unzstd)(lane->stream);
  if (reader->encoding) lane->stream = beam_stream_decode(lane->stream, reader->encoding);
  do {
    if (!fill_more(cx, lane, local)) return false;
  } while (!lane->is_drained && local->chunk.size < 3 &&
           memcmp(local->chunk.text, "\xef\xbb\xbf", local->chunk.size) == 0);
  if (memcmp(local->chunk.text, "\xef\xbb\xbf", 3) == 0) drop_front(local, 3);
  for (;;) {
    set_text(local, 0, lane->is_drained);
    BeamProgress progress = reader->framing->begin(cx, &local->chunk);
    lane->line += beam_count_lines(local->chunk.text, local->chunk.consumed, reader->framing->cr_ends_lines);
    drop_front(local, local->chunk.consumed);
    if (progress != BEAM_WANTS_MORE) return progress == BEAM_DONE;
    if (!fill_more(cx, lane, local)) return false;
  }
}

static bool cut_stream(BeamReader *reader, BeamContext *cx, Lane *lane, Local *local) {
  empty_buffer(local);
  beam_append_bytes(&local->buffer, lane->carry.data, lane->carry.size);
  if (!(lane->stream ? fill_more(cx, lane, local) : open_lane(reader, cx, lane, local))) return false;
  for (;;) {
    set_text(local, 0, lane->is_drained);
    if (!scan(cx, &local->chunk, SIZE_MAX)) defer_fault(cx, lane);
    if (local->chunk.consumed || lane->is_drained) break;
    if (!fill_more(cx, lane, local)) return false;
  }
  lane->carry.size = 0;
  if (!lane->is_drained)
    beam_append_bytes(&lane->carry, local->chunk.text + local->chunk.consumed,
                      local->buffer.size - PADDING - local->chunk.consumed);
  return true;
}

static void close_lane(Lane *lane) {
  beam_stream_close(lane->stream);
  beam_buffer_free(&lane->carry);
  beam_buffer_free(&lane->fault);
  lane->stream = NULL;
}

static int64_t piece_start(const Lane *lane, int64_t index) {
  return BEAM_MIN(lane->base + (index - 1) * (int64_t)beam_limits.bundle_size, lane->part.end);
}

// Makes the file from `start` up to `end` into the chunk.
static bool load(BeamContext *cx, const Lane *lane, Local *local, int64_t start, int64_t end) {
  bool is_last = end > lane->file->size; // as in a stream, so that an unended last line meets the same limit
  end = BEAM_MIN(end, lane->file->size);
  empty_buffer(local);
  size_t size = (size_t)(end - start);
  if (!beam_read_fully(lane->file->fd, beam_buffer_reserve(&local->buffer, size + PADDING), size, start)) {
    beam_read_failed(cx, lane->input.path);
    return false;
  }
  local->buffer.size += size;
  set_text(local, 0, is_last);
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

// Moves `*offset` on to where a line starts.
static bool find_line_start(BeamContext *cx, const Lane *lane, Local *local, int64_t *offset) {
  for (int64_t at = *offset - 1; at < lane->file->size; at += (int64_t)local->chunk.size) {
    if (!load(cx, lane, local, at, at + LEAST_OVERLAP)) return false;
    size_t size = first_line_size(&local->chunk);
    *offset = BEAM_MIN(at + (int64_t)size, lane->file->size);
    if (size <= local->chunk.size) break;
  }
  return true;
}

// Reads the header, and goes to the first record of the lane's part. The bundle that this gives is empty.
static bool enter_part(BeamReader *reader, BeamContext *cx, Lane *lane, Local *local) {
  BeamFilePart *part = &lane->part;
  empty_buffer(local);
  if (!open_lane(reader, cx, lane, local)) return false;
  int64_t start = lane->input.is_serial
                      ? lane->file->size
                      : lseek(lane->file->fd, 0, SEEK_CUR) - (int64_t)(local->buffer.size - PADDING);
  if (lane->input.is_serial && part->start == 0) { // its first part takes it all
    beam_append_bytes(&lane->carry, local->buffer.data + PADDING, local->buffer.size - PADDING);
    lane->offset = start;
    part->end = -1;
    return cut_stream(reader, cx, lane, local);
  }
  if (part->start) lane->line = BEAM_MAX(part->line, 1);
  if (part->start > start && !part->line && !find_line_start(cx, lane, local, &part->start)) return false;
  lane->base = lane->offset = BEAM_MAX(start, part->start);
  part->end = BEAM_MIN(part->end, lane->file->size);
  empty_buffer(local);
  set_text(local, 0, false);
  beam_index_reset(&local->chunk.index, 0);
  return true;
}

BeamFilePart beam_reader_part_read(const BeamSource *source) {
  const Lane *lane = ((const BeamReader *)source)->lanes;
  return (BeamFilePart){lane->part.path, lane->base, lane->offset, lane->line - 1};
}

static LaneState state_after_cut(Lane *lane) {
  if (lane->part.end >= 0 && !lane->is_broken) return lane->base < lane->part.end ? LANE_SPLIT : LANE_TAKEN;
  if (lane->is_drained || lane->is_broken) return LANE_TAKEN;
  if (lane->next_index > 1 || lane->stream->below || lane->input.is_serial || lane->fault.size)
    return LANE_STREAMING;
  int64_t position = lane->file->size >= 0 ? lseek(lane->file->fd, 0, SEEK_CUR) : -1;
  if (position < 0 || position >= lane->file->size) return LANE_STREAMING;
  lane->base = lane->offset = position - (int64_t)lane->carry.size;
  lane->part.end = lane->file->size;

  return LANE_SPLIT;
}

static bool read_streamed(BeamReader *reader, BeamWorker *worker, Lane *lane, Local *local) {
  bool is_part = lane->part.end >= 0 && !lane->stream;
  bool is_sound = (is_part ? enter_part : cut_stream)(reader, &worker->cx, lane, local);
  worker->origin.line = lane->line;
  lane->line += local->chunk.lines;
  lane->is_broken = !is_sound;
  if (!is_sound && lane->file &&
      lane->file->is_interrupted) { // the record that was on its way is left unread
    beam_index_reset(&local->chunk.index, 0);
    is_sound = true;
  }
  LaneState state = state_after_cut(lane);
  worker->place.ends_lane = state == LANE_TAKEN;
  if (state == LANE_TAKEN) close_lane(lane);
  beam_lock(&reader->monitor);
  lane->state = state;
  beam_notify(&reader->monitor);
  beam_unlock(&reader->monitor);
  return is_sound;
}

// Scans from the first line end at or after `start - 1`. Returns the offset that follows it, or -1.
static int64_t guess_piece(BeamContext *cx, Lane *lane, Local *local, int64_t start, int64_t end) {
  BeamChunk *chunk = &local->chunk;
  if (!load(cx, lane, local, start - 1, end + (int64_t)lane->overlap)) return -1;
  size_t skipped = first_line_size(chunk);
  int64_t guess = start - 1 + (int64_t)skipped;
  if (guess >= end) return -1;
  set_text(local, skipped, chunk->is_last);
  return scan(cx, chunk, (size_t)(end - guess)) && guess + (int64_t)chunk->consumed >= end ? guess : -1;
}

// Scans from where a record is known to start, reading on until one ends at or after `end`.
static bool rescan_piece(BeamContext *cx, Lane *lane, Local *local, int64_t end) {
  BeamChunk *chunk = &local->chunk;
  size_t stop = (size_t)BEAM_MAX(end - lane->offset, 0);
  for (size_t size = stop ? stop + lane->overlap : 0;;) {
    if (!load(cx, lane, local, lane->offset, lane->offset + (int64_t)size) || !scan(cx, chunk, stop))
      return false;
    if (chunk->consumed >= stop || chunk->is_last) break;
    size_t record_size = next_size(local, size - chunk->consumed);
    if (!record_size) return chunk->consumed || refuse_long_record(cx); // the records before it come first
    size = chunk->consumed + record_size;
  }
  lane->overlap = BEAM_MIN(BEAM_MAX(lane->overlap, 2 * (chunk->consumed - BEAM_MIN(stop, chunk->consumed))),
                           beam_limits.bundle_size);
  return true;
}

static bool read_piece(BeamReader *reader, BeamWorker *worker, Lane *lane, Local *local) {
  int64_t index = worker->place.index, end = piece_start(lane, index + 1);
  int64_t guess = guess_piece(&worker->cx, lane, local, piece_start(lane, index), end);
  beam_lock(&reader->monitor);
  while (lane->settled < index - 1) beam_wait(&reader->monitor);
  beam_unlock(&reader->monitor);
  bool is_sound = !lane->is_broken && (guess == lane->offset || rescan_piece(&worker->cx, lane, local, end));
  reader->source.bytes_read += (int64_t)local->chunk.consumed;
  worker->origin.line = lane->line;
  lane->is_broken = !is_sound;
  lane->offset = BEAM_MIN(lane->offset + (int64_t)local->chunk.consumed, lane->file->size);
  lane->line += local->chunk.lines;
  if (worker->place.ends_lane) close_lane(lane);
  beam_lock(&reader->monitor);
  lane->settled = index;
  beam_notify(&reader->monitor);
  beam_unlock(&reader->monitor);
  return is_sound;
}

// The earliest file with a bundle to give, or NULL when all are taken. Called with the lock held.
static Lane *find_lane(BeamReader *reader) {
  for (;; beam_wait(&reader->monitor)) {
    while (reader->first_open < reader->lane_count && reader->lanes[reader->first_open].state == LANE_TAKEN)
      reader->first_open++;
    if (reader->first_open == reader->lane_count || reader->source.is_stopped) return NULL;
    for (size_t i = reader->first_open; i < reader->lane_count; i++)
      if (reader->lanes[i].state == LANE_STREAMING || reader->lanes[i].state == LANE_SPLIT)
        return &reader->lanes[i];
  }
}

static BeamNext next_chunk(BeamSource *source, BeamWorker *worker) {
  BeamReader *reader = (BeamReader *)source;
  Local *local = worker->input ? worker->input : (worker->input = beam_calloc(1, sizeof(Local)));
  beam_lock(&reader->monitor);
  Lane *lane = find_lane(reader);
  bool is_split = lane && lane->state == LANE_SPLIT;
  if (lane) {
    worker->place = (BeamPlace){lane - reader->lanes, lane->next_index++, false};
    worker->place.ends_lane = is_split && piece_start(lane, lane->next_index) == lane->part.end;
    lane->state = !is_split ? LANE_BUSY : worker->place.ends_lane ? LANE_TAKEN : LANE_SPLIT;
  }
  beam_unlock(&reader->monitor);
  if (!lane) return BEAM_NO_BUNDLE;
  local->chunk.input = &lane->input;
  worker->origin = (BeamOrigin){.path = lane->name, .cr_ends_lines = reader->framing->cr_ends_lines};
  if (!(is_split ? read_piece : read_streamed)(reader, worker, lane, local)) return BEAM_BROKEN_BUNDLE;
  worker->origin.counted = worker->cx.record = local->chunk.text;
  return BEAM_BUNDLE;
}

static void free_local(BeamSource *source, BeamWorker *worker) {
  (void)source;
  Local *local = worker->input;
  if (!local) return;
  beam_index_free(&local->chunk.index);
  beam_buffer_free(&local->buffer);
  free(local);
}

// Paths stay, since headers and spooled elements point to them.
static void close_reader(BeamSource *source) {
  BeamReader *reader = (BeamReader *)source;
  for (size_t i = 0; i < reader->lane_count; i++) {
    close_lane(&reader->lanes[i]);
    free(reader->lanes[i].input.layout);
  }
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
  for (const Lane *lane = reader->lanes; lane < reader->lanes + reader->lane_count; lane++) {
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
  reader->lanes = beam_calloc(reader->lane_count, sizeof(Lane));
  for (size_t i = 0; i < reader->lane_count; i++) {
    BeamFilePart part = ((const BeamFilePart *)parts.data)[i];
    BeamString name = beam_utf8_repair(&names, beam_arena_string(&names.arena, part.path, strlen(part.path)));
    reader->lanes[i] = (Lane){.input = {.reader = reader, .path = part.path},
                              .name = name,
                              .part = part,
                              .line = 1,
                              .overlap = LEAST_OVERLAP};
  }
  beam_buffer_free(&parts);
  measure_input(reader);
}

BeamReader *beam_reader_new(const BeamStep *step, const BeamFraming *framing, const BeamType *type,
                            BeamReadSettings settings) {
  beam_check_setting(step, "encoding", settings.encoding);
  BeamReader *reader = beam_malloc(sizeof *reader);
  *reader = (BeamReader){{next_chunk, free_local, close_reader, step, 0, false},
                         .framing = framing,
                         .type = type,
                         .settings = settings};
  if (settings.encoding.data)
    reader->encoding = beam_sprintf("%.*s", (int)settings.encoding.size, settings.encoding.data);
  if (reader->encoding && strcasecmp(reader->encoding, "UTF-8") == 0)
    free(reader->encoding), reader->encoding = NULL;
  add_lanes(reader,
            beam_cluster ? beam_cluster->choose_files(reader) : beam_expand_paths(step, settings.paths));
  return reader;
}
