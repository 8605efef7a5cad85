// Builds a program as p.beam, and runs it in every way that must give the same answer.
#include "program.h"

#include "directives.h"
#include "system.h"
#include "text.h"

#include <unistd.h>

// Bundles of a few bytes put boundaries everywhere. The first of those runs has the best kernel of this CPU.
static const char *const RUNS[] = {
    "./prog --threads 1",
    "./prog --threads 4",
    "BEAM_BUNDLE_SIZE=7 ./prog --threads 4",
    "BEAM_BUNDLE_SIZE=7 BEAM_KERNEL=baseline ./prog --threads 4",
#ifdef __x86_64__
    "BEAM_BUNDLE_SIZE=7 BEAM_KERNEL=avx2 ./prog --threads 4",
#endif
};

static const char *const BUILD = "\"$BEAMCC\" p.beam -o prog";

static Outcome expect_exit(const char *command, int status, Strings stderr_texts) {
  Outcome outcome = shell("%s", command);
  if (outcome.status != status)
    give_up("%s exited %d, expected %d\n%s", command, outcome.status, status, outcome.err.data);
  vec_each (text, stderr_texts) {
    if (!memmem(outcome.err.data, outcome.err.size, text, strlen(text)))
      give_up("%s did not say: %s\n%s", command, text, outcome.err.data);
  }
  return outcome;
}

static void lay_out(const Program *program) {
  write_file("p.beam", program->source);
  write_file("stdin", text_of(""));
  const char *const folders[] = {"data", "lib"};
  for (int i = 0; i < COUNT_OF(folders); i++) {
    const char *folder = format("%s/%s", program->home, folders[i]);
    if (file_exists(folder)) expect_exit(format("cp -R %s .", quoted(folder)), 0, (Strings){0});
  }
  vec_each (file, program->inputs) write_file(same(file.path, "-") ? "stdin" : file.path, file.contents);
}

static void expect_output(const char *command, File expected, Text printed, bool unordered) {
  bool is_stdout = same(expected.path, "-");
  Text got = is_stdout ? printed : read_file(expected.path);
  const char *what = format("after %s, %s", command, is_stdout ? "standard output" : expected.path);
  if (unordered)
    expect_text(format("%s, sorted,", what), sorted_lines(got), sorted_lines(expected.contents));
  else
    expect_text(what, got, expected.contents);
}

static void check_run(const Program *program, const Directives *directives, const char *run) {
  const char *command = format("%s %s <stdin", run, strings_join(directives->arguments, " "));
  vec_each (file, program->outputs) unlink(file.path);
  Outcome outcome = expect_exit(command, directives->exit_status, directives->stderr_texts);
  vec_each (file, program->outputs) expect_output(command, file, outcome.out, directives->unordered);
}

static void check_diagnostics(const Program *program) {
  int status = strstr(program->diagnostics.data, "error: ") ? 1 : 0;
  expect_text("what beamcc said", expect_exit(BUILD, status, (Strings){0}).err, program->diagnostics);
}

static bool asserts_something(const Program *program, const Directives *directives) {
  return program->outputs.count || directives->stderr_texts.count || directives->exit_status ||
         strstr(program->source.data, "PAssert");
}

static void check_runs(const Program *program, const Directives *directives) {
  expect_exit(BUILD, 0, (Strings){0});
  if (asserts_something(program, directives))
    for (int i = 0; i < COUNT_OF(RUNS); i++) check_run(program, directives, RUNS[i]);
  else if (!program->may_only_build)
    give_up("this asserts nothing: give it an expected output, a directive or a PAssert");
}

void program_check(const void *subject) {
  const Program *program = subject;
  Directives directives = directives_parse(program->source);
  lay_out(program);
  if (program->diagnostics.data)
    check_diagnostics(program);
  else if (directives.compile_errors.count)
    expect_exit(BUILD, 1, directives.compile_errors);
  else
    check_runs(program, &directives);
}
