// Reads beamcc's arguments.
#include "driver/command.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: beamcc p.beam -o prog [x.c x.o -lfoo]    build a program\n"
    "       beamcc run p.beam [program options]      build, cache and run\n"
    "       beamcc check p.beam                      parse and type-check\n"
    "       beamcc graph p.beam [-o p.svg]           draw the steps and stages, as DOT or through Graphviz\n"
    "       beamcc p.beam --emit-c [-o p.c]          show the generated C\n"
    "       beamcc spark p.beam [program options] [-- spark-submit options]\n"
    "                                                run on Apache Spark\n"
    "\n"
    "  -o FILE       where the result goes\n"
    "  -g            map the program to its .beam lines in a debugger\n"
    "  --native      tune the program to this CPU; it may not run on another\n"
    "  -l LIBRARY    link a library, for an `extern fn`\n"
    "  -L, -I DIR    look there for libraries, or for the headers of your C files\n"
    "  --version     show the version\n"
    "  --help        show this help\n"
    "\n"
    "With `run` and `spark`, these go before p.beam. Programs are built with $CC, or else cc.\n";

static const char *const action_names[] = {
    [ACTION_CHECK] = "check", [ACTION_RUN] = "run", [ACTION_GRAPH] = "graph", [ACTION_SPARK] = "spark"};

PRINTF_LIKE(1, 2) static _Noreturn void usage_error(const char *template, ...) {
  va_list arguments;
  va_start(arguments, template);
  fprintf(stderr, "beamcc: error: %s\nRun `beamcc --help` for the commands.\n",
          format_list(template, arguments));
  va_end(arguments);
  exit(2);
}

static _Noreturn void print_and_exit(const char *text) {
  exit(fputs(text, stdout) < 0 || fflush(stdout) != 0);
}

// The C compiler would take a name that starts with `-` or `@` for an option.
static const char *plain_path(const char *path) {
  return *path == '-' || *path == '@' ? format("./%s", path) : path;
}

static bool is_c_input(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension &&
         (same(extension, ".c") || same(extension, ".o") || same(extension, ".a") || same(extension, ".so"));
}

static void add_operand(Command *command, const char *word) {
  if (is_c_input(word))
    vec_push(&command->build.extras, plain_path(word));
  else if (command->source)
    usage_error("give one program, not both %s and %s", command->source, word);
  else
    command->source = word;
}

static bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool runs_program(const Command *command) {
  return command->action == ACTION_RUN || command->action == ACTION_SPARK;
}

static void check_command(const Command *command) {
  if (!command->source) usage_error("name a .beam file");
  if (command->action == ACTION_BUILD && !command->output)
    usage_error("name the program to build: beamcc %s -o prog", command->source);
  if (command->output && (command->action == ACTION_CHECK || runs_program(command)))
    usage_error("`%s` takes no -o", action_names[command->action]);
  const char *extension = command->output ? strrchr(command->output, '.') : NULL;
  if (command->output &&
      (is_same_file(command->source, command->output) || (extension && same(extension, ".beam"))))
    usage_error("-o %s would overwrite a program's source", command->output);
}

static void take_option(Command *command, int option, const char *word) {
  if (option == 1) // getopt's code for a word that is not an option

    add_operand(command, optarg);
  else if (option == 'o')
    command->output = same(optarg, "-") ? NULL : plain_path(optarg);
  else if (option == 'c' && command->action <= ACTION_EMIT_C)
    command->action = ACTION_EMIT_C;
  else if (option == 'g')
    command->build.is_debug = true;
  else if (option == 'n')
    command->build.is_native = true;
  else if (option == 'h' || option == 'v')
    print_and_exit(option == 'h' ? usage : "beamcc " BEAMCC_VERSION "\n");
  else if (strchr("lLI", option))
    vec_push(&command->build.extras, format("-%c%s", option, optarg));
  else
    usage_error(option == ':' ? "%s needs a value" : "there is no option %s here", word);
}

// All that follows the source is the program's, up to any `--` before Spark's.
static void take_rest(Command *command, char **words) {
  for (Strings *list = &command->arguments; *words; words++) {
    if (!command->source || !runs_program(command))
      add_operand(command, *words);
    else if (command->action == ACTION_SPARK && list == &command->arguments && same(*words, "--"))
      list = &command->spark_options;
    else
      vec_push(list, *words);
  }
}

Command parse_command(int argc, char **argv) {
  static const struct option options[] = {{"emit-c", no_argument, NULL, 'c'},
                                          {"native", no_argument, NULL, 'n'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'v'},
                                          {0}};
  Command command = {0};
  for (Action action = ACTION_CHECK; argc > 1 && action <= ACTION_SPARK; action++)
    if (same(argv[1], action_names[action])) command.action = action;
  if (command.action != ACTION_BUILD) optind++;
  command.build.is_for_cluster = command.action == ACTION_SPARK;
  while (!(command.source && runs_program(&command))) {
    int option = getopt_long(argc, argv, "-:gho:l:L:I:", options, NULL);
    if (option == -1) break;
    take_option(&command, option, argv[optind - 1]);
  }
  take_rest(&command, argv + optind);
  check_command(&command);
  return command;
}
