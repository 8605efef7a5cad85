// Source files, the printed form of diagnostics, and spelling suggestions.
#include "support/diagnostic.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

// The first place where `part` occurs in a file that holds `text`.
static Span span_in(const char *text, const char *part) {
  const Source *source = source_new("p.beam", text_of(text));
  uint32_t start = (uint32_t)(strstr(source->text.data, part) - source->text.data);
  return (Span){source, start, start + (uint32_t)strlen(part)};
}

static const char *printed(const Diagnostics *diagnostics) {
  char *data;
  size_t size;
  FILE *stream = open_memstream(&data, &size);
  diagnostics_print(diagnostics, stream);
  fclose(stream);
  const char *text = text_copy(data, size).data;
  free(data);
  return text;
}

static const char *printed_error(Span span) {
  Diagnostics diagnostics = {0};
  diagnostic_error(&diagnostics, span, "bad");
  return printed(&diagnostics);
}

TEST(error_with_help_and_note) {
  Diagnostics diagnostics = {0};
  Span span = span_in("\xEF\xBB\xBFlet a = 1\r\nf(a / 10)\r\n", "a / 10");
  Diagnostic *error = diagnostic_error(&diagnostics, span, "this is a %s", "float");
  diagnostic_help(error, "use `//`");
  diagnostic_note(error, (Span){span.source, 4, 5}, "declared here");
  assert_string_equal(printed(&diagnostics), "p.beam:2:3: error: this is a float\n"
                                             "    2 | f(a / 10)\n"
                                             "      |   ^~~~~~\n"
                                             "  help: use `//`\n"
                                             "p.beam:1:5: note: declared here\n"
                                             "    1 | let a = 1\n"
                                             "      |     ^\n");
}

TEST(error_without_a_place) { assert_string_equal(printed_error((Span){0}), "beamcc: error: bad\n"); }

TEST(caret_follows_what_is_shown) {
  assert_string_equal(printed_error(span_in("\t日本\33 ab\ncd", "ab\ncd")), "p.beam:1:6: error: bad\n"
                                                                            "    1 |     日本\uFFFD ab\n"
                                                                            "      |           ^~\n");
}

TEST(long_lines_are_clipped) {
  const char *text = printed_error(span_in(format("%5000shere%5000s", "", ""), "here"));
  assert_non_null(strstr(text, format("| ...%60shere%96s...\n      | %63s^~~~\n", "", "", "")));
}

TEST(repeats_warnings_and_excess_are_left_out) {
  Diagnostics diagnostics = {0};
  diagnostic_warning(&diagnostics, (Span){0}, "unused");
  assert_string_equal(printed(&diagnostics), "beamcc: warning: unused\n");
  for (int i = 0; i < 2; i++) diagnostic_error(&diagnostics, (Span){0}, "bad");
  assert_int_equal(diagnostics.error_count, 2);
  assert_string_equal(printed(&diagnostics), "beamcc: error: bad\n");
  for (int i = 2; i <= 23; i++) diagnostic_error(&diagnostics, (Span){0}, "number %d", i);
  assert_non_null(strstr(printed(&diagnostics), "number 20\nbeamcc: 3 more errors not shown\n"));
}

TEST(spelling) {
  const char *words[] = {"Map", "Max", "Filter", "total", "x"};
  Strings candidates = {words, COUNT_OF(words), COUNT_OF(words)};
  assert_string_equal(closest_word("Mapp", candidates), "Map");
  assert_string_equal(closest_word("FILTER", candidates), "Filter");
  assert_string_equal(closest_word("ttoal", candidates), "total");
  assert_null(closest_word("y", candidates));
  assert_null(closest_word("Flatten", candidates));
}

TEST(unreadable_sources) {
  const char *problem;
  assert_null(source_read(".", &problem));
  assert_null(source_read("/dev/zero", &problem));
  assert_non_null(strstr(problem, "16 MiB"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(error_with_help_and_note),
      cmocka_unit_test(error_without_a_place),
      cmocka_unit_test(caret_follows_what_is_shown),
      cmocka_unit_test(long_lines_are_clipped),
      cmocka_unit_test(repeats_warnings_and_excess_are_left_out),
      cmocka_unit_test(spelling),
      cmocka_unit_test(unreadable_sources),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
