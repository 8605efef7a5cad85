// Draws the progress bar.
#include "exec/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };
static const double QUIET_SECONDS = 1, SECONDS_BETWEEN_DRAWS = 0.1;

static struct {
  bool is_enabled, is_shown;
  int stage;
  double stage_started, next_draw;
} bar;

void beam_progress_init(void) {
  const char *terminal = getenv("TERM");
  bar.is_enabled = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
  if (bar.is_enabled) bar.next_draw = beam_seconds() + QUIET_SECONDS;
}

void beam_progress_disable(void) { bar.is_enabled = false; }

void beam_progress_begin(void) {
  bar.stage++;
  if (bar.is_enabled) bar.stage_started = beam_seconds();
}

// `fraction` is negative if the size of the input is not known.
static void draw(double fraction, double bytes, double elapsed) {
  static const char filled[BAR_WIDTH + 1] = "########################";
  BeamBuffer line = {0};
  beam_append_printf(&line, "stage %d ", bar.stage);
  if (fraction >= 0)
    beam_append_printf(&line, "[%-*.*s] %3.0f%% ", BAR_WIDTH, (int)(fraction * BAR_WIDTH), filled,
                       100 * fraction);
  if (bytes > 0)
    beam_append_printf(&line, " %.0f MB  %.1f MB/s ", bytes / 1e6, bytes / 1e6 / elapsed);
  else if (fraction > 0)
    beam_append_printf(&line, " %.2g%%/s ", 100 * fraction / elapsed);
  double left = fraction > 0 ? BEAM_MIN(elapsed * (1 - fraction) / fraction + 0.5, 1e9) : -1;
  if (left >= 0) beam_append_printf(&line, " %ld:%02ld left", (long)left / 60, (long)left % 60);
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  flockfile(stderr);
  fprintf(stderr, "\r%.*s\x1b[K", (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1,
          beam_buffer_cstring(&line));
  bar.is_shown = true;
  beam_before_message = beam_progress_end;
  funlockfile(stderr);
  beam_buffer_free(&line);
}

void beam_progress_update(const BeamSource *source, int64_t bundles_done) {
  double now = bar.is_enabled ? beam_seconds() : 0;
  if (!bar.is_enabled || now < bar.next_draw) return;
  bar.next_draw = now + SECONDS_BETWEEN_DRAWS;
  double bytes = (double)source->bytes_read;
  double fraction = source->total_bytes > 0 ? bytes / (double)source->total_bytes
                    : bytes > 0             ? -1
                                            : (double)bundles_done / (double)source->most_bundles;
  draw(BEAM_MIN(fraction, 1), bytes, now - bar.stage_started);
}

void beam_progress_end(void) {
  if (bar.is_shown) fputs("\r\x1b[K", stderr);
  bar.is_shown = false;
}
