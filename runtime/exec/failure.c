// Failures: where an element came from, and the message that ends a run.
#include "exec/worker.h"

#include "value/print.h"
#include "value/simd.h"

#include <stdio.h>

int64_t beam_count_lines(const char *text, size_t size, bool cr_ends_lines) {
  int64_t count = 0;
  for (size_t at = 0; at < size;) {
    BeamBytes tallies = {0};
    for (size_t end = BEAM_MIN(at + 15 * 16, size); at < end; at += 16) { // so that their sum fits in a byte
      BeamBytes bytes = beam_load_bytes(text + at), ends = (BeamBytes)(bytes == '\n');
      if (cr_ends_lines)
        ends |= (BeamBytes)(bytes == '\r') & (BeamBytes)(beam_load_bytes(text + at + 1) != '\n');
      tallies -= size - at >= 16 ? ends : ends & beam_first_bytes(size - at);
    }
    count += (int64_t)beam_sum_bytes(tallies);
  }
  return count;
}

BeamString beam_source_file(BeamContext *cx) { return beam_worker(cx)->origin.path; }

// Lines are counted only on demand, carrying on from the last answer.
int64_t beam_source_line(BeamContext *cx) {
  BeamOrigin *origin = &beam_worker(cx)->origin;
  if (origin->counted) {
    origin->line +=
        beam_count_lines(origin->counted, (size_t)(cx->record - origin->counted), origin->cr_ends_lines);
    origin->counted = cx->record;
  }
  return origin->line;
}

bool beam_failed(BeamContext *cx, const char *site, const BeamStep *step, const BeamType *type,
                 const void *element) {
  BeamWorker *worker = beam_worker(cx);
  worker->failed_step = step;
  worker->failed_element.size = 0;
  if (type) beam_append_cstring(&worker->failed_element, beam_describe(cx, type, element));
  if (site) cx->site = site;
  return false;
}

bool beam_record_failed(BeamContext *cx, const BeamStep *step, BeamString text) {
  beam_failed(cx, step->site, step, NULL, NULL);
  beam_append_cstring(&beam_worker(cx)->failed_element, beam_quoted(cx, text));
  return false;
}

bool beam_bad_partition(BeamContext *cx, int64_t index, int count) {
  return beam_fail(cx, "Partition function returned out of bounds index: %lld not in [0..%d)",
                   (long long)index, count);
}

char *beam_failure_message(BeamWorker *worker) {
  BeamContext *cx = &worker->cx;
  BeamBuffer message = {0};
  beam_append_printf(&message, "%s: error: %s\n", cx->site, beam_buffer_cstring(&cx->cause));
  if (worker->failed_step) beam_append_printf(&message, "  step:    %s\n", worker->failed_step->name);
  if (worker->failed_element.size)
    beam_append_printf(&message, "  element: %s\n", beam_buffer_cstring(&worker->failed_element));
  BeamString path = worker->origin.path;
  if (path.data)
    beam_append_printf(&message, "  input:   %.*s:%lld\n", (int)path.size, path.data,
                       (long long)beam_source_line(cx));
  return (char *)beam_buffer_cstring(&message);
}

void beam_exit_with(const char *message) {
  beam_begin_last_message();
  fputs(message, stderr);
  beam_exit_failed();
}

void beam_step_die(const BeamStep *step, const char *format, ...) {
  BeamWorker worker = {.cx.site = step->site, .failed_step = step};
  va_list arguments;
  va_start(arguments, format);
  beam_append_vprintf(&worker.cx.cause, format, arguments);
  va_end(arguments);
  beam_exit_with(beam_failure_message(&worker));
}
