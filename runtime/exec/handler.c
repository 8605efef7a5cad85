// A handler is a sink, so that its counts and its first failures are those of the input's order.
#include "exec/handler.h"

#include "exec/worker.h"
#include "value/print.h"
#include "value/utf8.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SHOWN = 5 };

static void new_tally(BeamSink *sink, BeamWorker *worker) {
  worker->cx.locals[sink->slot] = beam_calloc(1, sizeof(BeamTally));
}

// A buffer holds NUL-terminated messages, and then a tally.
static void seal_tally(BeamSink *sink, BeamWorker *worker, BeamBuffer *buffer) {
  BeamTally *tally = worker->cx.locals[sink->slot];
  beam_append_bytes(buffer, tally, sizeof *tally);
  *tally = (BeamTally){0};
}

static void commit_tally(BeamSink *sink, BeamWorker *worker, BeamBuffer *buffer) {
  (void)worker;
  BeamHandler *handler = (BeamHandler *)sink;
  BeamTally tally;
  memcpy(&tally, buffer->data + buffer->size - sizeof tally, sizeof tally);
  handler->total.inputs += tally.inputs;
  handler->total.failures += tally.failures;
  const char *message = buffer->data;
  for (; tally.shown > 0 && handler->total.shown < MOST_SHOWN; tally.shown--, handler->total.shown++) {
    beam_append_bytes(&handler->first_failures, message, strlen(message) + 1);
    message += strlen(message) + 1;
  }
}

static void free_tally(BeamSink *sink, BeamWorker *worker) { free(worker->cx.locals[sink->slot]); }

static void report(BeamSink *sink);

void beam_handler_init(BeamHandler *handler, const BeamStep *step, bool has_threshold, double threshold) {
  static const BeamSinkOps ops = {BEAM_SINK_HANDLER,      .enter = new_tally,  .seal = seal_tally,
                                  .commit = commit_tally, .leave = free_tally, .conclude = report};
  if (has_threshold && !(threshold >= 0 && threshold <= 1))
    beam_step_die(step, "`threshold=` is a ratio from 0 to 1, not %g", threshold);
  beam_sink_init(&handler->sink, &ops, step);
  handler->sink.is_full = true; // it never keeps a reader going by itself
  handler->has_threshold = has_threshold;
  handler->threshold = threshold;
}

BeamFailure beam_catch(BeamContext *cx, BeamHandler *handler, const BeamType *type, const void *element) {
  const BeamStep *failed = beam_worker(cx)->failed_step;
  const char *step = failed->name;
  BeamFailure failure = {beam_utf8_repair(cx, beam_arena_string(&cx->arena, cx->cause.data, cx->cause.size)),
                         beam_arena_string(&cx->arena, step, strlen(step)), beam_source_file(cx),
                         beam_source_line(cx)};
  BeamTally *tally = cx->locals[handler->sink.slot];
  tally->failures++;
  if (handler->has_threshold && tally->shown < MOST_SHOWN) {
    BeamBuffer *shown = beam_output(cx, &handler->sink);
    beam_append_cstring(shown, "  ");
    if (failure.file.data)
      beam_append_printf(shown, "%.*s:%lld: ", (int)failure.file.size, failure.file.data,
                         (long long)failure.line);
    beam_append_printf(shown, "%s\n    element: %s\n", beam_buffer_cstring(&cx->cause),
                       beam_describe(cx, type, element));
    beam_append_char(shown, '\0');
    tally->shown++;
  }
  return failure;
}

void beam_handler_finish(BeamHandler *handler) {
  if (beam_cluster ? beam_cluster->await(&handler->sink, true) : !beam_is_streaming) report(&handler->sink);
}

void beam_handler_export(const BeamHandler *handler, BeamBuffer *out) {
  beam_append_bytes(out, handler->first_failures.data, handler->first_failures.size);
  beam_append_bytes(out, &handler->total, sizeof handler->total);
}

static const char *joined(BeamBuffer messages) {
  BeamBuffer text = {0};
  for (size_t at = 0; at < messages.size; at += strlen(messages.data + at) + 1)
    beam_append_cstring(&text, messages.data + at);
  return beam_buffer_cstring(&text);
}

static void report(BeamSink *sink) {
  BeamHandler *handler = (BeamHandler *)sink;
  const BeamStep *step = handler->sink.step;
  long long inputs = handler->total.inputs, failures = handler->total.failures;
  // A quotient, since 0.29 * 100 is just under 29.
  if (handler->has_threshold && failures && (double)failures / (double)inputs > handler->threshold)
    beam_exit_with(beam_sprintf("%s: error: %s: %lld of %lld elements failed, more than the threshold of %g "
                                "allows; the first were:\n%s",
                                step->site, step->name, failures, inputs, handler->threshold,
                                joined(handler->first_failures)));
  if (failures)
    fprintf(stderr, "%s: warning: %s: %lld of %lld elements failed\n", step->site, step->name, failures,
            inputs);
  beam_buffer_free(&handler->first_failures);
}
