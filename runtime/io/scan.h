// The vector kernels that index a bundle's text. The best that the CPU has is chosen on first use.
// They may read 64 bytes past the end of the text.
#pragma once

#include "value/base.h"

// Marks an entry whose record is broken: in `rows` for CSV, and in `ends` otherwise.
#define BEAM_FLAWED UINT32_C(0x80000000)

typedef struct {
  // The offset of each line end, or for CSV of each delimiter, CR and LF outside quotes. `ends[-1]` is -1.
  uint32_t *ends;
  // For CSV, how many `ends` there are up to the end of each row. `rows[-1]` is 0.
  uint32_t *rows;
  size_t end_count, row_count, capacity;
  bool has_high_bytes;  // so its UTF-8 must be checked
  bool has_inner_lines; // a record may span lines
} BeamIndex;

typedef struct {
  void (*lines)(BeamIndex *, const char *text, size_t size);
  // Appends the cells from `from`, where a row starts. Stops before the first block with a quote that is not
  // at the edge of a cell, and returns how far it got.
  size_t (*cells)(BeamIndex *, const char *text, size_t from, size_t size, char delimiter);
  // For text that ends with a whole character.
  bool (*is_utf8)(const char *text, size_t size);
} BeamKernel;

extern const BeamKernel beam_kernel_baseline, beam_kernel_avx2, beam_kernel_avx512;

// Whether this CPU can run "baseline", "avx2" or "avx512"; NULL if not.
const BeamKernel *beam_kernel_named(const char *name);
// The best, unless the variable BEAM_KERNEL names another.
const BeamKernel *beam_kernel(void);

// Empties the index and makes room for text of `size` bytes.
void beam_index_reset(BeamIndex *index, size_t size);
void beam_index_free(BeamIndex *index);

bool beam_is_utf8_avx2(const char *text, size_t size);
