// Reads and writes frames.
#include "cluster/frame.h"

#include "exec/worker.h"

#include <errno.h>
#include <stdio.h>

static int output_fd = -1;

void beam_frames_go_to(int fd) { output_fd = fd; }

BeamFrame beam_frame_read(BeamBuffer *payload) {
  BeamFrame frame;
  payload->size = 0;
  if (fread(&frame, sizeof frame, 1, stdin) != 1 ||
      fread(beam_buffer_reserve(payload, frame.size), 1, frame.size, stdin) != frame.size)
    beam_die("this program is built for `beamcc spark`, and its driver has gone");
  payload->size = frame.size;
  return frame;
}

void beam_frame_write(BeamFrame frame, const void *payload, size_t size) {
  if (output_fd < 0) return;
  frame.size = size;
  if (!beam_write_fully(output_fd, &frame, sizeof frame, -1) ||
      !beam_write_fully(output_fd, payload, size, -1))
    beam_die("cannot hand over a task's results: %s", strerror(errno));
}
