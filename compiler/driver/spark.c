// Starts spark-submit, and passes on what the driver has to say.
#include "driver/spark.h"

#include "cluster/frame.h"
#include "driver/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *spark_submit(void) {
  const char *home = getenv("SPARK_HOME"), *path = home ? format("%s/bin/spark-submit", home) : NULL;
  return path && access(path, X_OK) == 0 ? path : "spark-submit";
}

// Lets the program check its options and inputs, and show its help, before Java takes seconds to start.
static int rehearse(const Command *command, const char *program) {
  static const BeamFrame frames[] = {{.kind = FRAME_TASK, .a = TASK_DESCRIBE, .c = -1},
                                     {.kind = FRAME_READY}};
  Strings words = {0};
  vec_push(&words, program);
  vec_each (argument, command->arguments) vec_push(&words, argument);
  return run_process(words,
                     (Streams){.input = {(const char *)frames, sizeof frames}, .name = command->source}, "");
}

// Returns whether the file was there.
static bool pass_on(const char *path, FILE *stream) {
  FILE *file = fopen(path, "re");
  if (!file) return false;
  unlink(path);
  char block[1 << 16];
  for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) fwrite(block, 1, size, stream);
  fclose(file);
  return true;
}

static void carry_on(int number) { (void)number; }

static int submit(const Command *command, const char *program, const char *scratch) {
  Strings words = {0};
  add_words(&words,
            (const char *[]){
                spark_submit(), "--driver-java-options",
                format("-Dlog4j2.configurationFile=%s/spark/log4j2.properties", runtime_folder()), NULL});
  vec_each (option, command->spark_options) vec_push(&words, option);
  add_words(&words, (const char *[]){format("%s/spark/driver.py", runtime_folder()), scratch, program,
                                     command->source, NULL});
  vec_each (argument, command->arguments) vec_push(&words, argument);
  setenv("PYTHONDONTWRITEBYTECODE", "1", false);
  signal(SIGINT, carry_on); // Spark gets it too, and the scratch folder must still be removed
  return run_process(words, (Streams){.prints_to_errors = true},
                     "`beamcc spark` needs Apache Spark: put spark-submit on PATH, or set SPARK_HOME");
}

int run_on_spark(const Command *command, const char *program) {
  int status = rehearse(command, program);
  vec_each (argument, command->arguments)
    if (same(argument, "--help") || same(argument, "-h")) return status;
  if (status) return status < 0 ? 1 : status;
  const char *temporary = getenv("TMPDIR");
  char *scratch = format("%s/beamcc-XXXXXX", temporary && *temporary ? temporary : "/tmp");
  if (!mkdtemp(scratch)) return !complain("cannot make", scratch, errno);
  status = submit(command, program, scratch);
  bool has_run = pass_on(format("%s/output", scratch), stdout);
  bool is_shown = fflush(stdout) == 0 && !ferror(stdout);
  pass_on(format("%s/errors", scratch), stderr);
  rmdir(scratch);
  if (status >= 0 && !has_run)
    fputs("beamcc: error: spark-submit did not run the driver here, as it must (in client mode)\n", stderr);
  if (status == 0 && has_run && is_shown) return 0;
  return status == 2 ? 2 : 1;
}
