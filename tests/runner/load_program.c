// A .beam file, with the files beside it that hold its input and expected output.
#include "case.h"
#include "program.h"
#include "system.h"
#include "text.h"

// Samples keep their expectations out of the way, in a folder.
static const char *expectations_stem(const char *path) {
  const char *folder = folder_of(path), *name = basename(path);
  if (file_exists(format("%s/expected", folder))) folder = format("%s/expected", folder);
  return format("%s/%.*s", folder, (int)(strlen(name) - strlen(".beam")), name);
}

static void add_if_present(Files *files, const char *name, const char *path) {
  if (file_exists(path)) vec_push(files, ((File){name, read_file(path)}));
}

static void add_folder(Files *files, const char *folder) {
  if (!file_exists(folder)) return;
  Lines names = lines_of(shell("find %s -type f -printf '%%P\\n'", quoted(folder)).out);
  vec_each (line, names) {
    const char *name = without_line_end(line);
    add_if_present(files, name, format("%s/%s", folder, name));
  }
}

void load_program(Cases *cases, const char *path) {
  Program *program = NEW(Program, .source = read_file(path), .home = absolute_path(folder_of(path)));
  const char *stem = expectations_stem(path);
  add_if_present(&program->inputs, "-", format("%s.in", stem));
  add_if_present(&program->outputs, "-", format("%s.out", stem));
  add_folder(&program->outputs, format("%s.files", stem));
  vec_push(cases, ((Case){path, program_check, program}));
}
