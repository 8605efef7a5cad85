// `with_exception_handling`: counts failures, keeps the first few, and enforces the threshold.
#pragma once

#include "exec/stage.h"

typedef struct {
  int64_t inputs, failures;
  int shown;
} BeamTally;

typedef struct {
  BeamSink sink;
  bool has_threshold;
  double threshold;
  BeamTally total;
  BeamBuffer first_failures;
} BeamHandler;

void beam_handler_init(BeamHandler *handler, const BeamStep *step, bool has_threshold, double threshold);
// Reports the failures, and ends the run if there are too many. Follows the last stage that feeds it.
void beam_handler_finish(BeamHandler *handler);
// Its counts and first failures, as a buffer that another process's handler can commit.
void beam_handler_export(const BeamHandler *handler, BeamBuffer *out);

BEAM_INLINE void beam_count_input(BeamContext *cx, const BeamHandler *handler) {
  ((BeamTally *)cx->locals[handler->sink.slot])->inputs++;
}

// The fields of a failure record that follow its element.
typedef struct {
  BeamString error, step, file;
  int64_t line;
} BeamFailure;

// Takes over the context's failure. `element` describes the input of the handled transform.
BeamFailure beam_catch(BeamContext *cx, BeamHandler *handler, const BeamType *type, const void *element);
