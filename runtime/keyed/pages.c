// Maps and unmaps large blocks.
#include "keyed/pages.h"

#include "exec/worker.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SMALLEST_BLOCK = 16 << 10, SMALLEST_MAPPING = 256 << 10, PAGE = 64 << 10 };

static size_t whole_pages(size_t size) { return (size + PAGE - 1) & ~(size_t)(PAGE - 1); }

void *beam_pages_new(size_t size) {
  if (size < SMALLEST_MAPPING) return beam_malloc(size);
  size = whole_pages(size);
  size_t extra = size < BEAM_HUGE_PAGE ? 0 : BEAM_HUGE_PAGE;
  char *mapped = mmap(NULL, size + extra, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) beam_die("out of memory; a lower --memory makes the program spill sooner");
  if (!extra) return mapped;
  size_t lead = -(uintptr_t)mapped & (BEAM_HUGE_PAGE - 1);
  if (lead) munmap(mapped, lead);
  munmap(mapped + lead + size, extra - lead);
  madvise(mapped + lead, size, MADV_HUGEPAGE);
  return mapped + lead;
}

void beam_pages_free(void *pages, size_t size) {
  if (size < SMALLEST_MAPPING)
    free(pages);
  else if (pages)
    munmap(pages, whole_pages(size));
}

size_t beam_block_size(size_t total, size_t needed) {
  size_t largest = BEAM_MIN((size_t)BEAM_HUGE_PAGE, beam_limits.memory / 8 / (size_t)beam_limits.threads);
  size_t usual = total >= largest / 4 ? largest : BEAM_MAX(total, SMALLEST_BLOCK);
  return BEAM_MAX(usual, needed + BEAM_SLACK);
}
