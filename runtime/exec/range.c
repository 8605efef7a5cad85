// The source for GenerateSequence and Create.
#include "exec/worker.h"

#include <stdlib.h>

enum { FEWEST_BUNDLES = 64, SMALLEST_BUNDLE = 16 };

typedef struct {
  BeamSource source;
  int64_t start;
  uint64_t count, step;
  _Atomic int64_t next;
} RangeSource;

static BeamNext next_range(BeamSource *source, BeamWorker *worker) {
  RangeSource *range = (RangeSource *)source;
  worker->place.index = range->next++;
  worker->input = range;
  return worker->place.index < source->most_bundles ? BEAM_BUNDLE : BEAM_NO_BUNDLE;
}

BeamRange beam_range(BeamContext *cx) {
  const RangeSource *range = beam_worker(cx)->input;
  uint64_t done = (uint64_t)beam_worker(cx)->place.index * range->step, start = (uint64_t)range->start + done;
  return (BeamRange){(int64_t)start, (int64_t)(start + BEAM_MIN(range->step, range->count - done))};
}

BeamRange beam_range_of(const BeamSource *source) {
  const RangeSource *range = (const RangeSource *)source;
  return (BeamRange){range->start, (int64_t)((uint64_t)range->start + range->count)};
}

static void close_range(BeamSource *source) { free(source); }

BeamSource *beam_range_source(int64_t start, int64_t end) {
  RangeSource *range = beam_calloc(1, sizeof *range);
  range->start = start;
  range->count = end > start ? (uint64_t)end - (uint64_t)start : 0;
  // A short range is still shared out, since each element may be a great deal of work.
  range->step =
      BEAM_MIN(BEAM_MAX(range->count / FEWEST_BUNDLES, SMALLEST_BUNDLE), beam_limits.bundle_size / 4 + 2);
  range->source = (BeamSource){.next = next_range, .close = close_range};
  range->source.most_bundles = (int64_t)(range->count ? (range->count - 1) / range->step + 1 : 0);
  return &range->source;
}
