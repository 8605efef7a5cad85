// Limit in the global window, which in a stream passes each element on as it arrives.
#include "time/watermark.h"

typedef struct {
  BeamWaiter waiter;
  BeamBuffer pending; // more than one record only while the next stage waits for a view
} Relay;

static void take(BeamWaiter *waiter, const BeamRecord *record) {
  beam_append_bytes(&((Relay *)waiter)->pending, record, record->size);
  waiter->shuffle->sink.is_full = --waiter->shuffle->wanted == 0;
}

static int64_t advance(BeamWaiter *waiter, int64_t watermark) {
  BeamBuffer *pending = &((Relay *)waiter)->pending;
  for (size_t at = 0; at < pending->size;) {
    const BeamRecord *record = (const BeamRecord *)(pending->data + at);
    at += record->size;
    beam_waiter_run(waiter, record);
  }
  pending->size = 0;
  return waiter->shuffle->sink.is_full ? INT64_MAX : watermark;
}

void beam_shuffle_on_arrival(BeamShuffle *shuffle, BeamWatermarks marks) {
  static const BeamSinkOps ops = {0};
  if (!beam_is_streaming) return;
  Relay *relay = beam_malloc(sizeof *relay);
  *relay = (Relay){
      .waiter = {.shuffle = shuffle, .marks = marks, .take = take, .advance = advance, .is_eager = true}};
  beam_waiter_add(&relay->waiter, &ops, false);
}
