// Finds the records of text and JSON files, and what all formats share in doing so.
#include "io/reader.h"

#include "value/simd.h"
#include "value/utf8.h"

size_t beam_records_before(const BeamChunk *chunk, size_t count, size_t stop,
                           size_t (*after)(const BeamChunk *, size_t)) {
  while (count > 0 && (count == 1 ? 0 : after(chunk, count - 2)) >= stop) count--;
  return count;
}

void beam_flag_bad_text(const BeamChunk *chunk, size_t count, uint32_t *flags,
                        size_t (*after)(const BeamChunk *, size_t)) {
  const BeamKernel *kernel = beam_kernel();
  if (!chunk->index.has_high_bytes || kernel->is_utf8(chunk->text, chunk->consumed)) return;
  for (size_t i = 0, start = 0; i < count; start = after(chunk, i++))
    if (!kernel->is_utf8(chunk->text + start, after(chunk, i) - start)) flags[i] |= BEAM_FLAWED;
}

void beam_bad_encoding(BeamContext *cx, BeamString record) {
  size_t valid = beam_utf8_valid_prefix(record.data, record.size);
  const char *encoding = beam_chunk(cx)->input->reader->encoding;
  bool is_utf16 = memcmp(record.data, "\xff\xfe", 2) == 0 || memcmp(record.data, "\xfe\xff", 2) == 0;
  bool is_gzip = memcmp(record.data, "\x1f\x8b", 2) == 0;
  if (is_gzip || memcmp(record.data, "\x28\xb5\x2f\xfd", 4) == 0)
    beam_set_cause(cx, "this is compressed; decompress it, or read it from a file whose name ends in %s",
                   is_gzip ? ".gz" : ".zst");
  else if (encoding)
    beam_set_cause(cx, "this text is not valid in encoding=\"%s\"", encoding);
  else
    beam_set_cause(cx,
                   "byte %zu, 0x%02x, is not valid UTF-8; name the file's encoding, as in encoding=\"%s\"",
                   valid + 1, (unsigned char)record.data[valid], is_utf16 ? "UTF-16" : "WINDOWS-1252");
}

static size_t after_line(const BeamChunk *chunk, size_t line) {
  return (chunk->index.ends[line] & ~BEAM_FLAWED) + 1;
}

static bool scan_lines(BeamContext *cx, BeamChunk *chunk, size_t stop) {
  (void)cx;
  beam_kernel()->lines(&chunk->index, chunk->text, chunk->size);
  size_t count = chunk->index.end_count =
      beam_records_before(chunk, chunk->index.end_count, stop, after_line);
  chunk->consumed = count ? after_line(chunk, count - 1) : 0;
  chunk->lines = (int64_t)count;
  beam_flag_bad_text(chunk, count, chunk->index.ends, after_line);
  return true;
}

static size_t cut_lines(const BeamChunk *chunk) {
  const char *end = memrchr(chunk->text, '\n', chunk->size);
  return end && !chunk->input->is_serial ? (size_t)(end + 1 - chunk->text) : 0;
}

static BeamProgress skip_header_lines(BeamContext *cx, BeamChunk *chunk) {
  (void)cx;
  for (; chunk->input->state < chunk->input->reader->settings.skip_header_lines; chunk->input->state++) {
    const char *end = memchr(chunk->text + chunk->consumed, '\n', chunk->size - chunk->consumed);
    if (!end) return chunk->is_last ? BEAM_DONE : BEAM_WANTS_MORE;
    chunk->consumed = (size_t)(end + 1 - chunk->text);
  }
  return BEAM_DONE;
}

BeamSource *beam_text_source(const BeamStep *step, BeamReadSettings settings) {
  static const BeamFraming framing = {skip_header_lines, scan_lines, cut_lines, false};
  if (settings.skip_header_lines < 0) beam_step_die(step, "`skip_header_lines=` cannot be negative");
  return &beam_reader_new(step, &framing, NULL, settings)->source;
}

BeamLines beam_lines(BeamContext *cx) {
  const BeamChunk *chunk = beam_chunk(cx);
  return (BeamLines){.text = chunk->text,
                     .end = chunk->index.ends,
                     .last = chunk->index.ends + chunk->index.end_count,
                     .are_items = chunk->input->is_serial};
}

static bool is_json_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

BeamString beam_trim_json(BeamString text) {
  const char *start = text.data, *end = start + text.size;
  while (start < end && is_json_space(*start)) start++;
  while (start < end && is_json_space(end[-1])) end--;
  return beam_string_between(start, end);
}

// A JSON file that is one array is read serially, and cut at the array's own commas.
enum { ARRAY_OPENED, ARRAY_HAS_ITEMS, ARRAY_CLOSED };

static size_t after_space(const BeamChunk *chunk, size_t at) {
  return BEAM_MIN(at + strspn(chunk->text + at, " \t\r\n"), chunk->size);
}

static bool is_written_as_array(const BeamType *type) {
  BeamKind kind = (type->kind == BEAM_KIND_OPTIONAL ? type->item : type)->kind;
  return kind == BEAM_KIND_LIST || kind == BEAM_KIND_TUPLE;
}

// Whether the `[` at `first` opens the whole file. One such as `[1, 2]`, on a line with more lines after it,
// is just the first bad record of JSON Lines.
static BeamProgress decide_if_array(BeamChunk *chunk, size_t first) {
  if (chunk->input->reader->type->kind == BEAM_KIND_RECORD &&
      chunk->text[after_space(chunk, first + 1)] != '{') {
    size_t end = BEAM_MIN(first + strcspn(chunk->text + first, "\r\n"), chunk->size),
           next = after_space(chunk, end);
    if (next == chunk->size && !chunk->is_last) return BEAM_WANTS_MORE;
    if (chunk->text[end - 1] == ']' && chunk->text[next] == '{') return BEAM_DONE;
  }
  chunk->input->is_serial = true;
  chunk->consumed = first + 1;
  return BEAM_DONE;
}

static BeamProgress begin_json(BeamContext *cx, BeamChunk *chunk) {
  (void)cx;
  size_t first = after_space(chunk, 0);
  const char *blank_end = memrchr(chunk->text, '\n', first);
  if (blank_end) chunk->consumed = (size_t)(blank_end + 1 - chunk->text);
  if (first == chunk->size) return chunk->is_last ? BEAM_DONE : BEAM_WANTS_MORE;
  if (chunk->text[first] != '[' || is_written_as_array(chunk->input->reader->type)) return BEAM_DONE;
  return decide_if_array(chunk, first);
}

// Adds the offset of each comma of the array, then of its closing bracket. Returns whether that was found.
static bool find_items(BeamChunk *chunk) {
  BeamIndex *index = &chunk->index;
  bool in_string = false;
  size_t depth = 0, escaped = SIZE_MAX;
  for (size_t block = 0; block < chunk->size; block += 16) {
    BeamBytes bytes = beam_load_bytes(chunk->text + block), folded = bytes | ('{' - '[');
    BeamBytes marks = (BeamBytes)((bytes == '"') | (bytes == '\\') | (bytes == ',') | (bytes == '\n') |
                                  (folded == '{') | (folded == '}'));
    for (unsigned mask = beam_byte_mask(marks) & beam_first_bits(chunk->size - block); mask;
         mask &= mask - 1) {
      size_t at = block + (size_t)__builtin_ctz(mask);
      char c = chunk->text[at];
      if (c == '\n')
        in_string = false; // so that a missing quote spoils just one record
      else if (at == escaped)
        continue;
      else if (c == '"')
        in_string = !in_string;
      else if (in_string)
        escaped = c == '\\' ? at + 1 : escaped;
      else if (c == '{' || c == '[')
        depth++;
      else if (depth > 0)
        depth -= c == '}' || c == ']';
      else if (c == ',' || c == ']')
        index->ends[index->end_count++] = (uint32_t)at;
      if (c == ']' && index->end_count && index->ends[index->end_count - 1] == at) return true;
    }
  }
  return false;
}

static bool scan_array(BeamContext *cx, BeamChunk *chunk) {
  BeamInput *input = chunk->input;
  BeamIndex *index = &chunk->index;
  if (input->state != ARRAY_CLOSED) {
    bool is_closed = find_items(chunk);
    chunk->consumed = index->end_count ? after_line(chunk, index->end_count - 1) : 0;
    if (is_closed && input->state == ARRAY_OPENED && chunk->consumed == after_space(chunk, 0) + 1)
      index->end_count = 0;
    if (chunk->consumed) input->state = is_closed ? ARRAY_CLOSED : ARRAY_HAS_ITEMS;
    index->has_high_bytes = true;
    beam_flag_bad_text(chunk, index->end_count, index->ends, after_line);
  }
  if (input->state == ARRAY_CLOSED) chunk->consumed = after_space(chunk, chunk->consumed);
  chunk->lines = beam_count_lines(chunk->text, chunk->consumed, false);
  if (input->state == ARRAY_CLOSED)
    return chunk->consumed == chunk->size || beam_fail(cx, "there is more text after the file's JSON array");
  return !chunk->is_last || beam_fail(cx, "the file's JSON array is never closed; is the file cut off?");
}

static bool scan_json(BeamContext *cx, BeamChunk *chunk, size_t stop) {
  return chunk->input->is_serial ? scan_array(cx, chunk) : scan_lines(cx, chunk, stop);
}

BeamSource *beam_json_source(const BeamStep *step, const BeamType *type, BeamReadSettings settings) {
  static const BeamFraming framing = {begin_json, scan_json, cut_lines, false};
  return &beam_reader_new(step, &framing, type, settings)->source;
}
