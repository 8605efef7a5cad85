// Sends and receives the contents of sinks.
//
// Keyed records leave a task sorted, in small frames that carry their first and last keys. From those alone
// the driver can choose ranges of keys and route whole frames; a task drops the few records that stray.
#include "cluster/transfer.h"

#include "exec/handler.h"
#include "keyed/pile.h"
#include "keyed/shuffle.h"
#include "value/rest.h"
#include "value/text.h"

enum { FRAME_SIZE = 32 << 10 };

SinkKind beam_sink_kind(const BeamSink *sink) {
  if (sink->ops->role != BEAM_SINK_SHUFFLE)
    return sink->ops->role == BEAM_SINK_WRITER    ? SINK_WRITER
           : sink->ops->role == BEAM_SINK_HANDLER ? SINK_HANDLER
                                                  : SINK_OTHER;
  const BeamShuffle *shuffle = (const BeamShuffle *)sink;
  if (shuffle->arrangement == BEAM_GLOBAL || shuffle->is_limit) return SINK_WHOLE;
  return shuffle->arrangement == BEAM_IN_ORDER ? SINK_IN_ORDER : SINK_BY_KEY;
}

static void send_records(const BeamSink *sink, BeamRecords records, BeamBuffer *payload) {
  while (records.next < records.end) {
    const BeamRecord *const *end = records.next;
    for (size_t size = 0; end < records.end && size < FRAME_SIZE; end++) size += (*end)->size;
    BeamString first = beam_key_of(*records.next), last = beam_key_of(end[-1]);
    payload->size = 0;
    beam_append_string(payload, first);
    beam_append_string(payload, last);
    for (; records.next < end; records.next++)
      beam_append_string(payload, (BeamString){(const char *)*records.next, (*records.next)->size});
    beam_frame_write((BeamFrame){FRAME_RECORDS, sink->slot, (int64_t)first.size, (int64_t)last.size},
                     payload->data, payload->size);
  }
}

static void send_shuffle(BeamShuffle *shuffle) {
  shuffle->arrangement = BEAM_SORTED; // a group need not fit in memory here
  BeamSource *source = beam_shuffle_source(shuffle);
  BeamWorker worker = {0};
  source->open(source);
  while (source->next(source, &worker))
    send_records(&shuffle->sink, beam_records(&worker.cx), &worker.cx.scratch);
  source->leave(source, &worker);
  source->close(source);
  beam_worker_free(&worker);
}

void beam_send_sink(BeamSink *sink) {
  if (sink->ops->role == BEAM_SINK_SHUFFLE) send_shuffle((BeamShuffle *)sink);
  if (sink->ops->role != BEAM_SINK_HANDLER) return;
  BeamBuffer tally = {0};
  beam_handler_export((BeamHandler *)sink, &tally);
  beam_frame_write((BeamFrame){FRAME_RECORDS, sink->slot}, tally.data, tally.size);
  beam_buffer_free(&tally);
}

// The records are in runs that are each sorted, so most frames are wholly inside the range.
static void keep_range(BeamBuffer *records, BeamString low, BeamString high) {
  size_t kept = 0;
  for (size_t at = 0, size; at < records->size; at += size) {
    const BeamRecord *record = (const BeamRecord *)(records->data + at);
    size = record->size;
    if (beam_string_compare(beam_key_of(record), low) < 0 ||
        (high.size && beam_string_compare(beam_key_of(record), high) >= 0))
      continue;
    if (kept < at) memmove(records->data + kept, record, size);
    kept += size;
  }
  records->size = kept;
}

void beam_receive_sink(BeamSink *sink) {
  BeamWorker worker = {0};
  BeamBuffer payload = {0};
  BeamString low = BEAM_STRING(""), high = low;
  for (BeamFrame frame; (frame = beam_frame_read(&payload)).kind != FRAME_READY;) {
    if (frame.kind == FRAME_KEYS) {
      low = beam_arena_string(&worker.cx.arena, payload.data, (size_t)frame.a);
      high = beam_arena_string(&worker.cx.arena, payload.data + frame.a, payload.size - low.size);
      continue;
    }
    if (frame.id != sink->slot)
      beam_die("the driver sent records for step %d in place of %d", frame.id, sink->slot);
    if (low.size || high.size) keep_range(&payload, low, high);
    sink->ops->commit(sink, &worker, &payload);
    beam_run_jobs(&worker);
  }
  beam_buffer_free(&payload);
  beam_worker_free(&worker);
}

// A field's name is absent, rather than empty, if the column has none.
static void put_text(BeamBuffer *out, BeamString text) {
  beam_buffer_advance(out, beam_put_flag(beam_buffer_reserve(out, 1), text.data));
  if (text.data)
    beam_buffer_advance(
        out, beam_put_value_string(beam_buffer_reserve(out, text.size + BEAM_STRING_OVERHEAD), text));
}

static BeamString take_text(const char **at) {
  return beam_take_flag(at) ? beam_take_value_string(at) : (BeamString){0};
}

void beam_send_columns(void) {
  BeamBuffer payload = {0};
  for (const BeamColumns *columns = NULL; (columns = beam_columns_after(columns));) {
    payload.size = 0;
    beam_append_char(&payload, columns->delimiter);
    beam_append_bytes(&payload, columns->path, strlen(columns->path) + 1);
    for (int i = 0; i < columns->count; i++) {
      put_text(&payload, columns->items[i].name);
      put_text(&payload, columns->items[i].field);
    }
    beam_frame_write((BeamFrame){FRAME_COLUMNS, .a = columns->id}, payload.data, payload.size);
  }
  beam_buffer_free(&payload);
}

void beam_receive_columns(BeamString payload) {
  BeamBuffer items = {0};
  const char *path = payload.data + 1;
  for (const char *at = path + strlen(path) + 1; at < payload.data + payload.size;) {
    BeamColumn column = {.name = take_text(&at)};
    column.field = take_text(&at);
    beam_append_bytes(&items, &column, sizeof column);
  }
  beam_columns_intern(&(BeamColumns){.delimiter = *payload.data,
                                     .count = (int)(items.size / sizeof(BeamColumn)),
                                     .items = (BeamColumn *)items.data,
                                     .path = beam_sprintf("%s", path)});
  beam_buffer_free(&items);
}
