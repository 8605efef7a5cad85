// Large blocks of memory, straight from the kernel and on huge pages, which fault in several times faster.
#pragma once

#include "value/base.h"

enum { BEAM_HUGE_PAGE = 2 << 20 };

// Zeroed only if `size` is at least a huge page. There is no slack.
void *beam_pages_new(size_t size) __attribute__((returns_nonnull));
void beam_pages_free(void *pages, size_t size);

// The size of the next block of a collection that holds `total` bytes, with room for `needed` and slack.
size_t beam_block_size(size_t total, size_t needed);
