// beamcc: the list of passes.
#include "check/check.h"
#include "driver/build.h"
#include "driver/command.h"

#include <errno.h>
#include <pthread.h>

// The passes recurse as deeply as the program nests, which is more than a default stack allows.
enum { STACK_SIZE = 512 << 20 };

typedef struct {
  Command command;
  bool has_succeeded;
} Job;

static bool write_code(Text code, const char *path) {
  FILE *file = path ? fopen(path, "we") : stdout;
  bool is_written = file && fwrite(code.data, 1, code.size, file) == code.size;
  if (file && fclose(file) == 0 && is_written) return true;
  fprintf(stderr, "beamcc: error: cannot write %s: %s\n", path ? path : "standard output", strerror(errno));
  return false;
}

static bool compile(const Command *command) {
  Diagnostics diagnostics = {0};
  const char *problem = NULL;
  const Source *source = source_read(command->source, &problem);
  if (!source) diagnostic_error(&diagnostics, (Span){0}, "cannot read %s: %s", command->source, problem);
  Program *program = source ? check_program(source, &diagnostics) : NULL;
  diagnostics_print(&diagnostics, stderr);
  if (!program || command->action == ACTION_CHECK) return program != NULL;
  Generated code = generate_c(plan_program(program));
  if (command->action == ACTION_EMIT_C) return write_code(code.text, command->output);
  return build_program(code, command->output, command->extras);
}

static void *run_job(void *job) {
  ((Job *)job)->has_succeeded = compile(&((Job *)job)->command);
  return NULL;
}

int main(int argc, char **argv) {
  Job job = {parse_command(argc, argv), false};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_SIZE);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run_job, &job) == 0)
    pthread_join(thread, NULL);
  else
    run_job(&job);
  return !job.has_succeeded;
}
