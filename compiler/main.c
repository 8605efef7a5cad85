// beamcc: the list of passes, and what each command does with their results.
#include "check/check.h"
#include "codegen/codegen.h"
#include "draw/draw.h"
#include "driver/cache.h"
#include "driver/command.h"
#include "driver/process.h"
#include "driver/spark.h"
#include "plan/plan.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

// The passes recurse as deeply as the program nests, which is more than a default stack allows.
enum { STACK_SIZE = 512 << 20 };

typedef struct {
  Command command;
  int status;
} Job;

static Program *check_file(const char *path) {
  Diagnostics diagnostics = {0};
  const char *problem = NULL;
  const Source *source = source_read(path, &problem);
  if (!source) diagnostic_error(&diagnostics, (Span){0}, "cannot read %s: %s", path, problem);
  Program *program = source ? check_program(source, &diagnostics) : NULL;
  diagnostics_print(&diagnostics, stderr);
  return program;
}

static bool write_text(Text text, const char *path) {
  FILE *file = path ? fopen(path, "we") : stdout;
  bool is_written = file && fwrite(text.data, 1, text.size, file) == text.size;
  return (file && fclose(file) == 0 && is_written) ||
         complain("cannot write", path ? path : "standard output", errno);
}

// The file's extension is Graphviz's name for its format.
static bool write_picture(Text dot, const char *path) {
  const char *extension = path ? strrchr(path, '.') : NULL;
  if (!extension || strchr(extension, '/') || same(extension, ".dot") || same(extension, ".gv"))
    return write_text(dot, path);
  Strings command = {0};
  add_words(&command, (const char *[]){"dot", format("-T%s", extension + 1), "-o", path, NULL});
  return run_process(command, (Streams){dot}, "install Graphviz, or write DOT with `-o p.dot`") == 0;
}

// Replaces this process with the program, so it returns only on failure.
static int become(const Command *command, const char *program) {
  Strings words = {0};
  vec_push(&words, command->source);
  vec_each (argument, command->arguments) vec_push(&words, argument);
  vec_push(&words, NULL);
  execv(program, (char *const *)words.items);
  return !complain("cannot run", program, errno);
}

// Returns the exit status.
static int perform(const Command *command) {
  Program *program = check_file(command->source);
  if (!program || command->action == ACTION_CHECK) return !program;
  const Plan *plan = plan_program(program);
  if (command->action == ACTION_GRAPH) return !write_picture(draw_plan(plan), command->output);
  Generated code = generate_c(plan, command->build.is_debug);
  if (command->action == ACTION_EMIT_C) return !write_text(code.text, command->output);
  if (command->action == ACTION_BUILD) return !build_program(code, &command->build, command->output);
  const char *built = cached_program(code, &command->build);
  if (!built) return 1;
  return command->action == ACTION_RUN ? become(command, built) : run_on_spark(command, built);
}

static void *run_job(void *argument) {
  Job *job = argument;
  job->status = perform(&job->command);
  return NULL;
}

int main(int argc, char **argv) {
  Job job = {.command = parse_command(argc, argv)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run_job, &job) == 0)
    pthread_join(thread, NULL);
  else
    run_job(&job);
  return job.status;
}
