// Choosing a kernel, and the memory of an index.
#include "io/scan.h"

#include <stdlib.h>

const BeamKernel *beam_kernel_named(const char *name) {
#ifdef __x86_64__
  bool has_avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("pclmul");
  bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
  if (has_avx512 && strcmp(name, "avx512") == 0) return &beam_kernel_avx512;
  if (has_avx2 && strcmp(name, "avx2") == 0) return &beam_kernel_avx2;
#endif
  return strcmp(name, "baseline") == 0 ? &beam_kernel_baseline : NULL;
}

const BeamKernel *beam_kernel(void) {
  static const BeamKernel *_Atomic chosen;
  const char *names[] = {chosen ? NULL : getenv("BEAM_KERNEL"), "avx512", "avx2", "baseline"};
  for (int i = 0; !chosen; i++) {
    const BeamKernel *kernel = names[i] ? beam_kernel_named(names[i]) : NULL;
    if (kernel) chosen = kernel;
  }
  return chosen;
}

void beam_index_free(BeamIndex *index) {
  if (index->ends) free(index->ends - 1);
  if (index->rows) free(index->rows - 1);
  *index = (BeamIndex){0};
}

// The room is for the worst case, but only the pages that are used cost anything.
void beam_index_reset(BeamIndex *index, size_t size) {
  size_t needed = size + 130; // a kernel writes whole blocks of entries
  if (index->capacity < needed) {
    beam_index_free(index);
    index->capacity = needed + needed / 4;
    index->ends = (uint32_t *)beam_malloc(index->capacity * sizeof(uint32_t)) + 1;
    index->rows = (uint32_t *)beam_malloc(index->capacity * sizeof(uint32_t)) + 1;
    index->ends[-1] = UINT32_MAX;
    index->rows[-1] = 0;
  }
  *index = (BeamIndex){.ends = index->ends, .rows = index->rows, .capacity = index->capacity};
}
