// Gives the finished files their names: all of them, or none.
#include "io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Once a thread has begun to clean up, no other may make a file that it would miss.
static pthread_rwlock_t naming = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void undo(void) {
  pthread_rwlock_wrlock(&naming);
  BeamOutputs all = beam_outputs();
  for (size_t i = 0; i < all.count; i++) {
    const BeamOutput *output = all.items[i];
    if (output->is_swapped)
      rename(output->temp_path, output->target);
    else if (output->temp_path && unlink(output->temp_path) != 0 && !output->replaces)
      unlink(output->target);
  }
}

static void name_temporarily(BeamOutput *output, size_t number) {
  char *folder = beam_folder_of(output->target), *descriptor = beam_sprintf("/proc/self/fd/%d", output->fd);
  char *path = beam_sprintf("%s/.beam-%llx-%zu.tmp", folder,
                            (unsigned long long)beam_hash_bytes("", 0, beam_seed), number);
  pthread_rwlock_rdlock(&naming);
  bool is_named = output->fd >= 0 ? linkat(AT_FDCWD, descriptor, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0
                                  : (output->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                                       output->replaces ? 0600 : 0666)) >= 0;
  if (is_named) output->temp_path = path;
  pthread_rwlock_unlock(&naming);
  if (!is_named) beam_output_failed(output);
  free(folder);
  free(descriptor);
}

static void finish(void *unused, size_t number, BeamWorker *worker) {
  (void)unused;
  BeamOutput *output = beam_outputs().items[number];
  if (output->target && output->replaces && output->fd >= 0) fchmod(output->fd, 0600);
  if (output->target) name_temporarily(output, number);
  if (output->fd < 0) beam_output_reopen(output);
  beam_output_drain(output, worker);
  if (output->target && output->replaces) fchmod(output->fd, output->mode);
  if (!beam_output_is_standard(output) && close(output->fd) != 0) beam_output_failed(output);
}

// Swapping keeps the old file until every new one is in place, so that a failure can still be undone.
static void publish(BeamOutput *output) {
  struct stat status;
  if (output->replaces && lstat(output->target, &status) == 0 && S_ISREG(status.st_mode))
    output->is_swapped =
        renameat2(AT_FDCWD, output->temp_path, AT_FDCWD, output->target, RENAME_EXCHANGE) == 0;
  if (!output->is_swapped && rename(output->temp_path, output->target) != 0) beam_output_failed(output);
}

static void remove_old(void *unused, size_t number, BeamWorker *worker) {
  (void)unused, (void)worker;
  if (beam_outputs().items[number]->is_swapped) unlink(beam_outputs().items[number]->temp_path);
}

static void for_each_output(void (*task)(void *, size_t, BeamWorker *)) {
  BeamOutputs all = beam_outputs();
  int64_t bytes = 0;
  for (size_t i = 0; i < all.count; i++) bytes += all.items[i]->size + (16 << 10);
  if (bytes > 1 << 20) {
    beam_for_each(all.count, task, NULL);
    return;
  }
  BeamWorker worker = {0};
  for (size_t i = 0; i < all.count; i++) task(NULL, i, &worker);
  beam_worker_free(&worker);
}

void beam_outputs_publish(void) {
  // From here on files have temporary names, which a signal must not leave behind.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int *number = (int[]){SIGINT, SIGTERM, SIGHUP, SIGQUIT, 0}; *number; number++)
    sigaddset(&signals, *number);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  beam_before_death = undo;
  for_each_output(finish);
  BeamOutputs all = beam_outputs();
  for (size_t i = 0; i < all.count; i++)
    if (all.items[i]->target) publish(all.items[i]);
  beam_before_death = NULL;
  for_each_output(remove_old);
}

// Quietly, as any filter does. But a run whose files were not written must not look like a success.
void beam_output_closed(void) {
  BeamOutputs all = beam_outputs();
  bool has_files = false;
  for (size_t i = 0; i < all.count; i++) has_files |= all.items[i]->target != NULL;
  if (beam_before_death) undo();
  _exit(has_files ? 128 + SIGPIPE : 0);
}
