// Starting threads and waiting for each other.
#include "exec/worker.h"

#include "exec/stats.h"
#include "value/regex.h"

#include <sched.h>
#include <stdlib.h>

enum { STACK_SIZE = 16 << 20, SPINS = 2000 };

typedef struct {
  void (*work)(void *);
  void *argument;
} Work;

static void *run_thread(void *shared) {
  const Work *work = shared;
  work->work(work->argument);
  return NULL;
}

bool beam_start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  bool has_started = pthread_create(thread, &attributes, run, argument) == 0;
  pthread_attr_destroy(&attributes);
  return has_started;
}

void beam_parallel(int64_t most, void (*work)(void *), void *argument) {
  int wanted = (int)BEAM_MIN(most, beam_limits.threads) - 1, started = 0;
  pthread_t *threads = beam_calloc((size_t)BEAM_MAX(wanted, 0), sizeof *threads);
  Work shared = {work, argument};
  while (started < wanted && beam_start_thread(&threads[started], run_thread, &shared)) started++;
  work(argument);
  while (started > 0) pthread_join(threads[--started], NULL);
  free(threads);
}

typedef struct {
  void (*task)(void *, size_t, BeamWorker *);
  void *argument;
  size_t count;
  _Atomic size_t next;
} Tasks;

static void take_tasks(void *shared) {
  Tasks *tasks = shared;
  BeamWorker worker = {0};
  for (size_t index; (index = tasks->next++) < tasks->count;) tasks->task(tasks->argument, index, &worker);
  beam_worker_free(&worker);
}

void beam_for_each(size_t count, void (*task)(void *, size_t, BeamWorker *), void *argument) {
  beam_parallel((int64_t)count, take_tasks, &(Tasks){task, argument, count, 0});
}

void beam_add_job(BeamWorker *worker, BeamJob job) { beam_append_bytes(&worker->jobs, &job, sizeof job); }

void beam_run_jobs(BeamWorker *worker) {
  const BeamJob *jobs = (const BeamJob *)worker->jobs.data;
  for (size_t i = 0; i < worker->jobs.size / sizeof *jobs; i++) {
    jobs[i].run(&jobs[i], worker);
    if (jobs[i].owns_data) free(jobs[i].data);
  }
  worker->jobs.size = 0;
}

// Weak, so that a program with no regular expressions does not link PCRE2.
#pragma weak beam_regex_cache_free

void beam_worker_free(BeamWorker *worker) {
  beam_stats_leave(&worker->cx);
  if (worker->cx.regexes) beam_regex_cache_free(&worker->cx);
  beam_context_free(&worker->cx);
  beam_buffer_free(&worker->failed_element);
  beam_buffer_free(&worker->jobs);
}

static void relax(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}

static int spin_count(void) { return beam_limits.threads <= beam_limits.cpus ? SPINS : 0; }

void beam_lock(BeamMonitor *monitor) {
  for (int spins = spin_count() / 10; spins > 0; spins--, relax())
    if (pthread_mutex_trylock(&monitor->mutex) == 0) return;
  pthread_mutex_lock(&monitor->mutex);
}

void beam_unlock(BeamMonitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }

void beam_wait(BeamMonitor *monitor) {
  unsigned seen = monitor->changes;
  beam_unlock(monitor);
  for (int spins = spin_count(); spins > 0 && monitor->changes == seen; spins--) relax();
  beam_lock(monitor);
  if (monitor->changes == seen) pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

void beam_notify(BeamMonitor *monitor) {
  monitor->changes++;
  pthread_cond_broadcast(&monitor->changed);
}
