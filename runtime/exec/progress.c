// Draws the progress bar.
#include "exec/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, USUAL_COLUMNS = 80 };
static const double QUIET_SECONDS = 1, SECONDS_BETWEEN_DRAWS = 0.1;

// Standard error's lock guards `is_shown` and `next_draw`.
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

void beam_progress_make_way(int fd) {
  struct stat status;
  if (!bar.is_enabled || !(isatty(fd) || (fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode)))) return;
  flockfile(stderr);
  beam_progress_end();
  bar.next_draw = beam_seconds() + QUIET_SECONDS;
  funlockfile(stderr);
}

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
    beam_append_printf(&line, " %.1f%%/s ", 100 * fraction / elapsed);
  double left = fraction > 0 ? BEAM_MIN(elapsed * (1 - fraction) / fraction + 0.5, 1e9) : -1;
  if (left >= 0) beam_append_printf(&line, " %ld:%02ld left", (long)left / 60, (long)left % 60);
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  fprintf(stderr, "\r%.*s\x1b[K", (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1,
          beam_buffer_cstring(&line));
  bar.is_shown = true;
  beam_before_message = beam_progress_end;
  beam_buffer_free(&line);
}

static bool is_in_background(void) {
  pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

static double fraction_done(const BeamSource *source, int64_t bundles_done) {
  if (source->total_bytes > 0) return BEAM_MIN((double)source->bytes_read / (double)source->total_bytes, 1);
  return source->bytes_read > 0 ? -1 : BEAM_MIN((double)bundles_done / (double)source->most_bundles, 1);
}

void beam_progress_update(const BeamSource *source, int64_t bundles_done) {
  if (!bar.is_enabled) return;
  flockfile(stderr);
  double now = beam_seconds();
  if (now >= bar.next_draw) {
    bar.next_draw = now + SECONDS_BETWEEN_DRAWS;
    if (!is_in_background())
      draw(fraction_done(source, bundles_done), (double)source->bytes_read, now - bar.stage_started);
  }
  funlockfile(stderr);
}

void beam_progress_end(void) {
  if (bar.is_shown) fputs("\r\x1b[K", stderr);
  bar.is_shown = false;
}
