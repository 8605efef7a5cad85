// The inside of the scheduler, for sources and sinks. Generated code does not include this.
#pragma once

#include "exec/cluster.h"

#include <pthread.h>

// A bundle's place in its source. Each file is a lane; other sources have just one.
typedef struct {
  int64_t lane, index;
  bool ends_lane;
} BeamPlace;

// The text that a bundle's records lie in, for finding their lines.
typedef struct {
  BeamString path;
  const char *counted; // lines are known up to here
  int64_t line;
  bool cr_ends_lines;
} BeamOrigin;

// Work that a commit leaves to be done in parallel, by the same thread, in the order it was added.
typedef struct BeamJob {
  void (*run)(const struct BeamJob *, BeamWorker *);
  void *target;
  char *data;
  size_t size;
  int64_t position;
  bool owns_data; // which is freed afterwards
} BeamJob;

struct BeamLive;

struct BeamWorker {
  BeamContext cx;
  BeamPlace place;
  int64_t part; // how often this bundle has been flushed
  int64_t positions_taken;
  BeamOrigin origin;
  void *input; // the source's own, for this thread
  const BeamStep *failed_step;
  BeamBuffer failed_element;
  bool has_failed;
  BeamBuffer jobs;
  const BeamStage *stage;
  struct Run *run; // NULL in a stream
};

static inline BeamWorker *beam_worker(BeamContext *cx) { return (BeamWorker *)cx; }

typedef enum { BEAM_NO_BUNDLE, BEAM_BUNDLE, BEAM_BROKEN_BUNDLE } BeamNext;

struct BeamSource {
  // Sets the worker's place and input. Any thread may call it, and it gives the earliest bundle that it can.
  // A broken bundle has its cause in the context, and ends the run when its turn comes.
  BeamNext (*next)(BeamSource *, BeamWorker *);
  void (*leave)(BeamSource *, BeamWorker *); // frees the worker's input; may be NULL
  void (*close)(BeamSource *);               // frees the source
  const BeamStep *step;
  int64_t most_bundles; // so that a small input starts no threads
  _Atomic bool is_stopped;
  _Atomic int64_t bytes_read; // of files, for showing progress,
  int64_t total_bytes;        // out of these; 0 if that is not known
  void (*open)(BeamSource *); // just before its stage runs; may be NULL

  // For a stream.
  const BeamSink *fed_by; // NULL unless it is the far side of a shuffle
  bool may_block;
  void (*arm)(BeamSource *, struct BeamLive *); // set if it runs its stage itself, as elements fall due
};

// Runs a stage to its end on this machine. `ordinal` puts its elements after those of any lower one.
void beam_run_batch(const BeamStage *stage, BeamSource *source, int64_t ordinal);
size_t beam_slot_count(void);
// Runs the stage's loop on the worker's bundle, unless that is broken, which is then blamed on `broken`.
bool beam_run_loop(BeamWorker *worker, const BeamStep *broken);
// Runs a stage's `set_up` or `tear_down`, if it has one.
void beam_call_hook(BeamWorker *worker, bool (*hook)(BeamContext *));
bool beam_start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

void beam_add_job(BeamWorker *worker, BeamJob job);
void beam_run_jobs(BeamWorker *worker);
void beam_worker_free(BeamWorker *worker);

// Calls `work` on up to `most` threads, this one included, and waits for them all. The calls must share the
// work out between them.
void beam_parallel(int64_t most, void (*work)(void *), void *argument);
// Calls `task` for each index below `count`, in parallel. Each thread has a worker of its own.
void beam_for_each(size_t count, void (*task)(void *argument, size_t index, BeamWorker *), void *argument);

// A lock with a condition. Waits spin first, since most last less time than waking a thread does.
typedef struct {
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  _Atomic unsigned changes;
} BeamMonitor; // ready when zeroed

void beam_lock(BeamMonitor *monitor);
void beam_unlock(BeamMonitor *monitor);
void beam_wait(BeamMonitor *monitor);
void beam_notify(BeamMonitor *monitor);

// The message for the worker's failure, which the caller frees.
char *beam_failure_message(BeamWorker *worker);
_Noreturn void beam_exit_with(const char *message);
// Ends the run with a failure of `step` that has no element.
_Noreturn void beam_step_die(const BeamStep *step, const char *format, ...) BEAM_PRINTF(2, 3) BEAM_COLD;

// The line ends in some text. A CR with no LF after it counts only if `cr_ends_lines`.
int64_t beam_count_lines(const char *text, size_t size, bool cr_ends_lines);

// What the command line and the machine allow.
typedef struct {
  int threads, cpus;
  size_t memory;
  const char *temp_dir;
  size_t bundle_size;
} BeamLimits;

extern BeamLimits beam_limits;

// By a clock that only goes forwards.
double beam_seconds(void);

// A file in `folder` that has no name, so that it vanishes however the run ends. -1 on failure.
int beam_temp_file(const char *folder);
// These finish short transfers, and return false with `errno` set. A write at -1 uses the file's position.
bool beam_write_fully(int fd, const void *data, size_t size, int64_t offset);
bool beam_read_fully(int fd, void *data, size_t size, int64_t offset);
