// Writes bytes to output files: in order, in large pieces, and on many threads.
#include "io/output_file.h"

#include "exec/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum {
  SMALLEST_WRITE = 32 << 10,
  COMPRESSED_BLOCK = 256 << 10,
  LARGEST_ALLOCATION = 16 << 20,
  SPOOL_MEMORY = 4 << 20,
};

static struct {
  int fd;
  int64_t size;
  size_t waiting; // the capacity of the spooled files' pending buffers
} spool = {.fd = -1};

static void write_at(BeamOutput *output, const char *data, size_t size, int64_t offset) {
  if (beam_write_fully(output->fd, data, size, offset)) return;
  if (errno == EPIPE && beam_output_is_standard(output)) beam_output_closed();
  beam_output_failed(output);
}

static void write_placed(const BeamJob *job, BeamWorker *worker) {
  (void)worker;
  write_at(job->target, job->data, job->size, job->position);
}

static void write_in_turn(const BeamJob *job, BeamWorker *worker) {
  BeamOutput *output = job->target;
  BeamBuffer packed = {0};
  (void)worker;
  if (output->compress) output->compress(&packed, job->data, job->size);
  beam_lock(&output->monitor);
  while (output->turns_done < job->position) beam_wait(&output->monitor);
  beam_unlock(&output->monitor);
  beam_progress_make_way(output->fd);
  write_at(output, packed.data ? packed.data : job->data, packed.data ? packed.size : job->size, -1);
  beam_lock(&output->monitor);
  output->turns_done++;
  beam_notify(&output->monitor);
  beam_unlock(&output->monitor);
  beam_buffer_free(&packed);
}

// Space that is reserved ahead is written two or three times faster than space that is not.
static void allocate_ahead(BeamOutput *output) {
  if (output->size <= output->allocated || output->size < SMALLEST_WRITE) return;
  int64_t wanted = output->size + BEAM_MIN(output->size, LARGEST_ALLOCATION);
  fallocate(output->fd, 0, output->allocated, wanted - output->allocated); // if it fails, so may a write
  output->allocated = wanted;
}

static void add_write(BeamOutput *output, BeamWorker *worker, const char *data, size_t size, bool owns_data) {
  bool is_placed = output->target && !output->compress;
  beam_add_job(worker, (BeamJob){is_placed ? write_placed : write_in_turn, output, (char *)data, size,
                                 is_placed ? output->size : output->turns_given++, owns_data});
  output->size += (int64_t)size;
  if (is_placed) allocate_ahead(output);
}

static void write_pending(BeamOutput *output, BeamWorker *worker) {
  add_write(output, worker, output->pending.data, output->pending.size, true);
  output->pending = (BeamBuffer){0};
}

// Blocks are cut at fixed sizes, so the bytes do not depend on how the input came in bundles.
static void append_compressed(BeamOutput *output, BeamWorker *worker, const char *data, size_t size) {
  for (size_t done = 0, part; done < size; done += part) {
    part = BEAM_MIN(size - done, COMPRESSED_BLOCK - output->pending.size);
    beam_append_bytes(&output->pending, data + done, part);
    if (output->pending.size == COMPRESSED_BLOCK) write_pending(output, worker);
  }
}

static void write_spool(BeamOutput *blamed, BeamBuffer *bytes) {
  if (spool.fd < 0) {
    char *folder = beam_folder_of(blamed->target);
    spool.fd = beam_temp_file(folder);
    free(folder);
  }
  if (spool.fd < 0 || !beam_write_fully(spool.fd, bytes->data, bytes->size, spool.size))
    beam_output_failed(blamed);
  spool.size += (int64_t)bytes->size;
  bytes->size = 0;
}

static BeamExtent add_extent(BeamBuffer *bytes, const void *data, size_t size, bool is_list) {
  beam_append_bytes(bytes, data, size);
  return (BeamExtent){spool.size + (int64_t)(bytes->size - size), (uint32_t)size, is_list};
}

static void flush_to_spool(BeamOutput *blamed) {
  BeamOutputs all = beam_outputs();
  BeamBuffer bytes = {0};
  for (size_t i = 0; i < all.count; i++) {
    BeamOutput *output = all.items[i];
    if (output->fd >= 0 || output->pending.size == 0) continue;
    if (output->extent_count == BEAM_EXTENTS) {
      output->extents[0] = add_extent(&bytes, output->extents, sizeof output->extents, true);
      output->extent_count = 1;
    }
    output->extents[output->extent_count++] =
        add_extent(&bytes, output->pending.data, output->pending.size, false);
    beam_buffer_free(&output->pending);
    if (bytes.size >= COMPRESSED_BLOCK) write_spool(blamed, &bytes);
  }
  write_spool(blamed, &bytes);
  beam_buffer_free(&bytes);
  spool.waiting = 0;
}

// With `by=` this runs for each row, so a short one is copied whole, with no branch on its size.
static inline void keep_pending(BeamOutput *output, const char *data, size_t size) {
  char *end = beam_buffer_reserve(&output->pending, size);
  if (size - 1 < (size_t)2 * BEAM_SLACK) {
    size_t tail = BEAM_MAX(size, BEAM_SLACK) - BEAM_SLACK;
    memcpy(end, data, BEAM_SLACK);
    memcpy(end + tail, data + tail, BEAM_SLACK);
  } else {
    memcpy(end, data, size);
  }
  output->pending.size += size;
}

static BeamBuffer unflushed; // the appended files that have something pending

void beam_outputs_flush(BeamWorker *worker) {
  for (size_t at = 0; at < unflushed.size; at += sizeof(BeamOutput *)) {
    BeamOutput *output = *(BeamOutput **)(unflushed.data + at);
    bool keeps_descriptor = output->fd >= 0;
    if (!keeps_descriptor) beam_output_reopen(output);
    write_pending(output, worker);
    beam_run_jobs(worker);
    if (!keeps_descriptor && close(output->fd) != 0) beam_output_failed(output);
    if (!keeps_descriptor) output->fd = -1;
  }
  unflushed.size = 0;
}

bool beam_output_is_continued(BeamOutput *output, BeamWorker *worker, BeamString header) {
  int fd = output->is_appended ? open(output->path, O_RDONLY | O_CLOEXEC) : -1;
  if (fd < 0) return false;
  int64_t size = lseek(fd, 0, SEEK_END);
  if (size > 0 && !output->compress) {
    char *start = beam_malloc(header.size), last = '\n';
    if (!beam_read_fully(fd, start, header.size, 0) || memcmp(start, header.data, header.size) != 0)
      beam_step_die(output->step, "cannot append to %s, which does not start with this writer's header",
                    output->path);
    if (beam_read_fully(fd, &last, 1, size - 1) && last != '\n')
      beam_output_append(output, worker, BEAM_STRING("\n").data, 1);
    free(start);
  }
  close(fd);
  return size > 0;
}

void beam_output_append(BeamOutput *output, BeamWorker *worker, const char *data, size_t size) {
  if (output->is_appended) {
    if (size && output->pending.size == 0) beam_append_bytes(&unflushed, &output, sizeof(BeamOutput *));
    keep_pending(output, data, size);
  } else if (output->fd < 0) {
    size_t capacity = output->pending.capacity;
    keep_pending(output, data, size);
    if (output->pending.capacity == capacity) return;
    spool.waiting += output->pending.capacity - capacity;
    // Many files get more memory, so that their pieces of the spool are not tiny.
    if (spool.waiting > SPOOL_MEMORY + 256 * beam_outputs().count) flush_to_spool(output);
  } else if (output->compress) {
    append_compressed(output, worker, data, size);
  } else if (output->target && size < SMALLEST_WRITE) {
    if (!output->pending.data) beam_buffer_reserve(&output->pending, (size_t)3 * SMALLEST_WRITE);
    keep_pending(output, data, size);
    if (output->pending.size >= (size_t)2 * SMALLEST_WRITE) write_pending(output, worker);
  } else {
    if (output->pending.size) write_pending(output, worker);
    add_write(output, worker, data, size, false);
  }
}

static void read_spool(const BeamOutput *output, void *out, BeamExtent extent) {
  if (!beam_read_fully(spool.fd, out, extent.size, extent.offset)) beam_output_failed(output);
}

static void write_now(BeamOutput *output, BeamWorker *worker, BeamBuffer *bytes) {
  if (!output->compress)
    add_write(output, worker, bytes->data, bytes->size, false);
  else
    append_compressed(output, worker, bytes->data, bytes->size);
  beam_run_jobs(worker);
  bytes->size = 0;
}

// The file's extents, last first.
static BeamBuffer list_extents(BeamOutput *output) {
  BeamBuffer all = {0};
  while (output->extent_count > 0) {
    BeamExtent extent = output->extents[--output->extent_count];
    if (extent.is_list) {
      read_spool(output, output->extents, extent);
      output->extent_count = BEAM_EXTENTS;
    } else {
      beam_append_bytes(&all, &extent, sizeof extent);
    }
  }
  return all;
}

void beam_output_drain(BeamOutput *output, BeamWorker *worker) {
  BeamBuffer last = output->pending, extents = list_extents(output), *bytes = beam_text_begin(&worker->cx);
  output->pending = (BeamBuffer){0};
  for (size_t i = extents.size / sizeof(BeamExtent); i-- > 0;) {
    BeamExtent extent = ((const BeamExtent *)extents.data)[i];
    read_spool(output, beam_buffer_reserve(bytes, extent.size), extent);
    if ((bytes->size += extent.size) >= COMPRESSED_BLOCK) write_now(output, worker, bytes);
  }
  beam_append_bytes(bytes, last.data, last.size);
  write_now(output, worker, bytes);
  // Even an empty compressed file has one member.
  if (output->pending.size || (output->compress && output->size == 0)) write_pending(output, worker);
  beam_run_jobs(worker);
  if (output->allocated && ftruncate(output->fd, output->size) != 0) beam_output_failed(output);
  beam_buffer_free(&last);
  beam_buffer_free(&extents);
}
