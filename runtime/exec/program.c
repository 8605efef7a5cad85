// Starts and ends a built program: its command line, its limits, and the checks made at start-up.
#include "exec/program.h"

#include "exec/machine.h"
#include "exec/progress.h"
#include "exec/stats.h"
#include "exec/streaming.h"
#include "value/print.h"
#include "value/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

enum { MOST_THREADS = 1024, LEAST_MEMORY = 16 << 20, MEMORY_PER_THREAD = 4 << 20, BUNDLE_SIZE = 256 << 10 };

BeamLimits beam_limits = {.threads = 1, .cpus = 1, .temp_dir = "/var/tmp", .bundle_size = BUNDLE_SIZE};

const BeamCluster *beam_cluster;

static BeamArena lasting;

void beam_keep(const BeamType *type, void *value) { beam_own(&lasting, type, value); }

BEAM_PRINTF(1, 2) static _Noreturn void usage_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s: error: ", program_invocation_short_name);
  vfprintf(stderr, format, arguments);
  fputs("\nRun it with `--help` for the options.\n", stderr);
  va_end(arguments);
  _exit(2);
}

static const struct {
  const char *placeholder, *phrase;
} scalar_words[] = {
    [BEAM_KIND_INT] = {" INT", "an int"},
    [BEAM_KIND_FLOAT] = {" FLOAT", "a float"},
    [BEAM_KIND_BOOL] = {"[=false]", "true or false"},
    [BEAM_KIND_STRING] = {" TEXT", "valid UTF-8"},
    [BEAM_KIND_TIMESTAMP] = {" TIME", "a time such as 2026-01-31T09:00:00Z"},
    [BEAM_KIND_DURATION] = {" DURATION", "a duration such as 90s or 2h"},
};

static BeamKind scalar_kind(const BeamOption *option) {
  return (option->type->item ? option->type->item : option->type)->kind;
}

static char *flag_of(const char *name, size_t size) {
  char *flag = beam_sprintf("%.*s", (int)size, name);
  for (char *at = flag; (at = strchr(at, '_'));) *at = '-';
  return flag;
}

static void print_option(const BeamOption *option) {
  char *flag = flag_of(option->name, strlen(option->name));
  int width = printf("  --%s%s", flag, scalar_words[scalar_kind(option)].placeholder);
  printf("%*s%s%s(", BEAM_MAX(26 - width, 2), "", option->help ? option->help : "", option->help ? " " : "");
  if (option->type->kind == BEAM_KIND_LIST) printf("repeatable; ");
  if (option->default_text)
    printf("default: %s)\n", option->default_text);
  else
    printf("required)\n");
  free(flag);
}

static _Noreturn void print_help(const BeamOption *options) {
  printf("usage: %s [options]\n\n", program_invocation_short_name);
  for (const BeamOption *option = options; option->name; option++) print_option(option);
  printf("%s"
         "  --threads N             Threads to use (default: every CPU that it may use)\n"
         "  --memory SIZE           Memory to use before spilling, such as 2G (default: half)\n"
         "  --temp-dir DIR          Where to spill (default: $TMPDIR, else /var/tmp)\n"
         "  --stats                 Print counts, time and peak memory on standard error\n"
         "  --streaming             Handle records as they arrive, and write results at once\n"
         "  --help                  Show this help\n",
         options->name ? "\n" : "");
  _exit(fflush(stdout) != 0);
}

static bool parse_scalar(BeamKind kind, BeamString text, void *value) {
  if (kind == BEAM_KIND_INT) return beam_try_int(text, value);
  if (kind == BEAM_KIND_FLOAT) return beam_try_float(text, value);
  if (kind == BEAM_KIND_BOOL) return beam_try_bool(text, value);
  if (kind == BEAM_KIND_TIMESTAMP) return beam_try_timestamp(text, value);
  if (kind == BEAM_KIND_DURATION) return beam_try_duration(text, value);
  *(BeamString *)value = text;
  return beam_utf8_valid_prefix(text.data, text.size) == text.size;
}

static void set_option(BeamContext *cx, BeamOption *option, const char *flag, const char *text) {
  const BeamType *type = option->type;
  // Keeping only the last of `--input a --input b` would lose a file silently.
  if (option->is_given && type->kind != BEAM_KIND_LIST)
    usage_error("--%s is given twice, but takes one value", flag);
  void *value =
      type->kind == BEAM_KIND_LIST ? beam_list_extend(cx, option->value, type->item->size, 1) : option->value;
  if (type->kind == BEAM_KIND_OPTIONAL) ((bool *)value)[type->item->size] = true;
  BeamString padded = beam_arena_string(&cx->arena, text, strlen(text));
  if (!parse_scalar(scalar_kind(option), padded, value))
    usage_error("--%s needs %s, not %s", flag, scalar_words[scalar_kind(option)].phrase,
                beam_quoted(cx, padded));
  option->is_given = true;
}

static size_t parse_memory(const char *text) {
  size_t size = beam_parse_size(text);
  if (!size) usage_error("--memory needs a size such as 512M or 2G, not `%s`", text);
  if (size < LEAST_MEMORY) usage_error("--memory must be at least 16M");
  return size;
}

static int parse_threads(const char *text) {
  char *rest = NULL;
  long count = strtol(text, &rest, 10);
  if (*rest || count < 1) usage_error("--threads needs a whole number from 1 up, not `%s`", text);
  return (int)BEAM_MIN(count, MOST_THREADS);
}

static BeamOption *find_option(BeamOption *options, const char *flag) {
  for (; options->name; options++) {
    char *own = flag_of(options->name, strlen(options->name));
    bool matches = strcmp(own, flag) == 0;
    free(own);
    if (matches) return options;
  }
  return NULL;
}

// Reads one flag and returns the arguments after it. getopt_long would take any prefix of a name, so that a
// new option could change what a script means.
static char **parse_flag(BeamContext *cx, BeamOption *options, char **argv) {
  const char *argument = *argv++, *equals = strchr(argument, '=');
  if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) print_help(options);
  if (strcmp(argument, "--streaming") == 0) {
    beam_streaming_begin();
    return argv;
  }
  if (strcmp(argument, "--stats") == 0) {
    beam_stats_enable();
    return argv;
  }
  if (strncmp(argument, "--", 2) != 0)
    usage_error("unexpected argument `%s`; each value follows its --option, and a glob needs quotes",
                argument);
  char *flag = flag_of(argument + 2, strcspn(argument + 2, "="));
  BeamOption *option = find_option(options, flag);
  bool is_known =
      option || strcmp(flag, "threads") == 0 || strcmp(flag, "memory") == 0 || strcmp(flag, "temp-dir") == 0;
  if (!is_known) usage_error("there is no option --%s", flag);
  const char *text = equals ? equals + 1 : NULL;
  if (!text) text = option && scalar_kind(option) == BEAM_KIND_BOOL ? "true" : *argv++;
  if (!text) usage_error("--%s needs a value", flag);
  if (option)
    set_option(cx, option, flag, text);
  else if (strcmp(flag, "threads") == 0)
    beam_limits.threads = parse_threads(text);
  else if (strcmp(flag, "memory") == 0)
    beam_limits.memory = parse_memory(text);
  else
    beam_limits.temp_dir = text;
  free(flag);
  return argv;
}

static void prepare_process(void) {
  // A file must never be opened as a standard stream that was left closed.
  for (int fd = 0; fd <= STDERR_FILENO; fd++)
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  beam_seed = beam_load64((const void *)getauxval(AT_RANDOM)); // NOLINT(performance-no-int-to-ptr)
  beam_limits.threads = beam_limits.cpus = beam_available_cpus();
  const char *temp_dir = getenv("TMPDIR"), *bundle_size = getenv("BEAM_BUNDLE_SIZE");
  if (temp_dir && *temp_dir) beam_limits.temp_dir = temp_dir;
  long bytes = bundle_size ? strtol(bundle_size, NULL, 10) : 0;
  if (bytes > 0) beam_limits.bundle_size = (size_t)BEAM_MIN(bytes, 64L << 20);
}

void beam_start(int argc, char **argv, BeamOption *options, bool (*compute)(BeamContext *)) {
  prepare_process();
  BeamWorker worker = {0};
  for (argv += argc > 0; *argv;) argv = parse_flag(&worker.cx, options, argv);
  for (BeamOption *option = options; option->name; option++) {
    if (!option->is_given && !option->default_text)
      usage_error("--%s is required", flag_of(option->name, strlen(option->name)));
    if (option->is_given) beam_keep(option->type, option->value);
  }
  if (!beam_limits.memory) beam_limits.memory = BEAM_MAX(beam_available_memory() / 2, LEAST_MEMORY);
  beam_limits.threads = (int)BEAM_MIN((size_t)beam_limits.threads, beam_limits.memory / MEMORY_PER_THREAD);
  if (compute && !compute(&worker.cx)) beam_exit_with(beam_failure_message(&worker));
  beam_worker_free(&worker);
  if (beam_cluster) beam_cluster->start();
  beam_progress_init();
}

int beam_end(void) {
  if (!beam_cluster || beam_cluster->finish()) beam_stats_print();
  return 0;
}

double beam_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void beam_require_memory(const char *site, BeamString size) {
  char *text = beam_sprintf("%.*s", (int)size.size, size.data);
  size_t wanted = beam_parse_size(text), available = beam_available_memory();
  if (!wanted)
    beam_exit_with(beam_sprintf("%s: error: `min_ram=` needs a size such as 6GiB, not \"%s\"\n", site, text));
  if ((!beam_cluster || beam_cluster->needs_memory(wanted)) && wanted > available)
    beam_exit_with(beam_sprintf(
        "%s: error: this step asks for min_ram=%s, but only %zu MiB of memory may be used here\n", site, text,
        available >> 20));
  free(text);
}

void beam_check_range(const BeamStep *step, const char *what, double value, double least, double greatest) {
  if (!(value >= least && value <= greatest)) beam_step_die(step, "%s is out of range: %g", what, value);
}
