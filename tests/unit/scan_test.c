// Each vector kernel that this CPU has gives what the baseline one does, on seeded text of every length.
#include "io/scan.h"
#include "support/memory.h"

#include "scalar.h"

enum { LONGEST = 300, ROUNDS = 100 };

static const char *const pieces[] = {",", "\n",     "plain",     "\r\n", "\r", ",\"a,\n\"\"b\",",
                                     "é", "\uffff", "\U0010ffff"};
static const char *const flaws[] = {"",
                                    "\"",
                                    "\x80,",
                                    "\xc0\xaf,",
                                    "\xe0\x9f\xbf,",
                                    "\xed\xa0\x80,",
                                    "\xf0\x8f\xbf\xbf,",
                                    "\xf4\x90\x80\x80,",
                                    "\xe2\x82,",
                                    "\xff,"};

static void fill(BeamBuffer *buffer, size_t size, size_t variety) {
  while (buffer->size < size) beam_append_cstring(buffer, pieces[random_bits() % variety]);
}

// More of the same follows the text, since a kernel must ignore what it reads past the end.
static BeamString random_text(size_t size, size_t variety, const char *flaw) {
  BeamBuffer *buffer = beam_text_begin(cx);
  fill(buffer, random_bits() % (size + 1), variety);
  beam_append_cstring(buffer, flaw);
  fill(buffer, size, variety);
  size = buffer->size;
  fill(buffer, size + 128, variety);
  return (BeamString){buffer->data, size};
}

static void assert_same_index(const BeamIndex *a, const BeamIndex *b) {
  assert_int_equal(a->end_count, b->end_count);
  assert_int_equal(a->row_count, b->row_count);
  assert_memory_equal(a->ends, b->ends, a->end_count * sizeof *a->ends);
  assert_memory_equal(a->rows, b->rows, a->row_count * sizeof *a->rows);
  assert_int_equal(a->has_high_bytes, b->has_high_bytes);
  assert_int_equal(a->has_inner_lines, b->has_inner_lines);
}

static void compare_on(const BeamKernel *kernel, BeamString text) {
  static BeamIndex got, expected;
  const BeamKernel *baseline = &beam_kernel_baseline;
  beam_index_reset(&got, text.size);
  beam_index_reset(&expected, text.size);
  assert_int_equal(kernel->cells(&got, text.data, 0, text.size, ','),
                   baseline->cells(&expected, text.data, 0, text.size, ','));
  assert_same_index(&got, &expected);
  kernel->lines(&got, text.data, text.size);
  baseline->lines(&expected, text.data, text.size);
  assert_same_index(&got, &expected);
  assert_int_equal(kernel->is_utf8(text.data, text.size), baseline->is_utf8(text.data, text.size));
}

static void compare_with_baseline(const char *name) {
  const BeamKernel *kernel = beam_kernel_named(name);
  if (!kernel) skip();
  for (size_t size = 0; kernel && size < LONGEST; size++)
    for (size_t round = 0; round < ROUNDS; round++)
      compare_on(kernel,
                 random_text(size, 1 + round % COUNT_OF(pieces), flaws[random_bits() % COUNT_OF(flaws)]));
}

TEST(avx2) { compare_with_baseline("avx2"); }
TEST(avx512) { compare_with_baseline("avx512"); }

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(avx2), cmocka_unit_test(avx512)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
