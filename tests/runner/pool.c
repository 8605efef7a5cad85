// Gives each case a process group, a scratch folder and a time limit.
#include "pool.h"

#include "system.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 120 };

typedef struct {
  pid_t process; // 0 unless it is running
  const char *folder, *verdict;
} Job;

struct Pool {
  Cases cases;
  Job *jobs;
  int started, idle_cores;
};

Pool *pool_new(Cases cases) {
  cpu_set_t cores;
  int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return NEW(Pool, .cases = cases, .jobs = allocate((size_t)cases.count * sizeof(Job)), .idle_cores = count);
}

static void kill_own_group(int signal_number) {
  (void)signal_number;
  kill(0, SIGKILL);
}

// The alarm also rings if the runner dies, since Ctrl-C does not reach another process group.
static void limit_lifetime(void) {
  if (setpgid(0, 0) != 0) give_up("cannot make a process group: %s", strerror(errno));
  signal(SIGALRM, kill_own_group);
  prctl(PR_SET_PDEATHSIG, SIGALRM);
  alarm(TIME_LIMIT_SECONDS);
}

static _Noreturn void run_case(Case test, const char *folder) {
  limit_lifetime();
  if (chdir(folder) != 0 || !freopen("log", "w", stderr) || mkdir("work", S_IRWXU) != 0 || chdir("work") != 0)
    give_up("cannot use %s: %s", folder, strerror(errno));
  setbuf(stderr, NULL);
  test.check(test.subject);
  _exit(0);
}

static void start_next(Pool *pool) {
  Job *job = &pool->jobs[pool->started];
  job->folder = mkdtemp(format("%s/beamcc-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp"));
  if (!job->folder) give_up("cannot make a scratch folder: %s", strerror(errno));
  fflush(NULL);
  job->process = fork();
  if (job->process < 0) give_up("cannot fork: %s", strerror(errno));
  if (job->process == 0) run_case(pool->cases.items[pool->started], job->folder);
  pool->started++;
  pool->idle_cores--;
}

static void finish(Job *job, int status) {
  kill(-job->process, SIGKILL);
  job->process = 0;
  if (status == 0) {
    shell("rm -rf %s", quoted(job->folder));
    return;
  }
  bool timed_out = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  const char *cause = timed_out ? format("killed: the limit is %d s\n", TIME_LIMIT_SECONDS)
                                : read_file(format("%s/log", job->folder)).data;
  job->verdict = format("%sits files are in %s/work", cause, job->folder);
}

static void wait_for_any(Pool *pool) {
  int status;
  pid_t process = wait(&status);
  if (process < 0) give_up("cannot wait: %s", strerror(errno));
  for (int i = 0; i < pool->started; i++)
    if (pool->jobs[i].process == process) finish(&pool->jobs[i], status);
  pool->idle_cores++;
}

const char *pool_verdict(Pool *pool, int index) {
  while (index >= pool->started || pool->jobs[index].process) {
    while (pool->idle_cores > 0 && pool->started < pool->cases.count) start_next(pool);
    wait_for_any(pool);
  }
  return pool->jobs[index].verdict;
}
