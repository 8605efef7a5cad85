// Moving a cursor through a string.
#include "value/cursor.h"

enum { NEAR_END = 16 };

static size_t seek(BeamCursor *cursor, BeamString text, size_t index) {
  if (index <= cursor->ascii_size) return index;
  size_t offset =
      index < cursor->index
          ? beam_string_offset((BeamString){text.data, cursor->offset}, -(int64_t)(cursor->index - index))
          : cursor->offset +
                beam_string_offset(beam_drop_bytes(text, cursor->offset), (int64_t)(index - cursor->index));
  if (offset == text.size) return offset; // the index may lie past the end
  cursor->index = index;
  cursor->offset = offset;
  if (offset == index) cursor->ascii_size = index;
  return offset;
}

static size_t offset_of(BeamCursor *cursor, BeamString text, int64_t index) {
  if (index >= 0) return seek(cursor, text, (size_t)index);
  if (index >= -NEAR_END) return beam_string_offset(text, index);
  index += beam_cursor_length(cursor, text);
  return index > 0 ? seek(cursor, text, (size_t)index) : 0;
}

bool beam_cursor_at(BeamContext *cx, BeamCursor *cursor, BeamString text, int64_t index, BeamString *result) {
  size_t offset = offset_of(cursor, text, index);
  if (offset == 0 || offset == text.size) return beam_string_at(cx, text, index, result); // it may be clamped
  *result = beam_drop_bytes(text, offset);
  result->size = beam_string_offset(*result, 1);
  return true;
}

BeamString beam_cursor_slice(BeamCursor *cursor, BeamString text, int64_t start, int64_t end) {
  size_t from = offset_of(cursor, text, start), to = offset_of(cursor, text, end);
  return (BeamString){text.data + from, to > from ? to - from : 0};
}
