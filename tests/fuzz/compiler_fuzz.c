// The compiler, from a source text to C: any text gives either a program or an error.
#include "fuzz.h"

#include "check/check.h"
#include "codegen/codegen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static FILE *discarded;
  if (!discarded) discarded = fopen("/dev/null", "we");
  if (memmem(data, size, "import", 6)) return -1; // it would open whatever path the fuzzer made up
  Diagnostics diagnostics = {0};
  Program *program = check_program(source_new("p.beam", text_copy((const char *)data, size)), &diagnostics);
  diagnostics_print(&diagnostics, discarded);
  assert((program != NULL) == (diagnostics.error_count == 0));
  if (program) generate_c(plan_program(program), size % 2);
  memory_release();
  return 0;
}
