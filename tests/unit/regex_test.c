// Regular expressions and their cache. Expected values are those of Python's `re`.
#include "value/regex.h"
#include "value/text.h"

#include "scalar.h"

static BeamRegex *regex(const char *pattern) { return RESULT(BeamRegex *, beam_regex, cx, text(pattern)); }

static bool matches(BeamString subject, const char *pattern) {
  return RESULT(bool, beam_matches, cx, subject, regex(pattern));
}

static BeamString all(const char *subject, const char *pattern) {
  return beam_join(cx, RESULT(BeamList, beam_find_all, cx, text(subject), regex(pattern)), text("|"));
}

static BeamString replaced(BeamString subject, const char *pattern, const char *with) {
  return RESULT(BeamString, beam_replace_all, cx, subject, regex(pattern), text(with));
}

TEST(unicode_counts_even_in_ascii_text) {
  assert_text(all("naïve café ٣", "\\w+"), "naïve|café|٣");
  EACH(kelvin, "(?i)\u212a", "(?i)\\x{212a}", "(?i)\\N{U+212a}", "\\p{Ll}") {
    assert_true(matches(text("k"), kelvin));
  }
  assert_false(matches(text("ab"), "ba"));
}

TEST(captures) {
  BeamString groups[2];
  BeamRegex *pair = regex("^(\\w+)=(\\w+)?$");
  assert_int_equal(beam_regex_groups(pair), 2);
  assert_true(RESULT(bool, beam_captures, cx, text("key=value"), pair, groups));
  assert_text(groups[1], "value");
  assert_true(RESULT(bool, beam_captures, cx, text("flag=\n"), pair, groups));
  assert_text(groups[0], "flag");
  assert_text(groups[1], "");
  assert_false(RESULT(bool, beam_captures, cx, text("none"), pair, groups));
}

TEST(empty_matches) {
  assert_text(all("baaé", "a*"), "|aa||");
  assert_text(all("a", "|a"), "|a|");
  assert_text(replaced(text("abxé"), "x*", "-"), "-a-b--é-");
  assert_text(replaced(text("a\n"), "(?m)^", ">"), ">a\n>");
}

TEST(replacements) {
  BeamString result;
  assert_text(replaced(text("1-2 3-"), "(\\d)-(\\d)?", "$2é${1}$$"), "2é1$ é3$");
  assert_int_equal(replaced(repeated("a", 1000, ""), "a", "$0$0$0$0$0$0").size, 6000);
  assert_fails(beam_replace_all(cx, text("a"), regex("a"), text("$1"), &result),
               "the replacement \"$1\" names a group that the regex \"a\" lacks");
  assert_false(beam_replace_all(cx, text("a"), regex("a"), text("$"), &result));
}

TEST(bad_patterns) {
  BeamRegex *unused;
  assert_fails(beam_regex(cx, text("(é"), &unused),
               "bad regex \"(é\": missing closing parenthesis at position 2");
  assert_false(beam_constant_regex(cx, 0, text("\\C"), &unused));
}

TEST(long_subjects_work_and_runaways_fail) {
  assert_text(replaced(repeated("ab", 100000, "c"), "(a|b)*c", "x"), "x");
  assert_true(matches(repeated("ab", 500000, "c"), "^(a|b)*c"));
  assert_true(matches(text("abc"), "(*NO_JIT)b"));
  assert_false(beam_matches(cx, repeated("a", 60, "!"), regex("^(a|aa)+$"), &(bool){false}));
  assert_non_null(strstr(beam_buffer_cstring(&cx->cause), "backtracks too much"));
}

TEST(constants_outlive_eviction) {
  BeamRegex *constant = RESULT(BeamRegex *, beam_constant_regex, cx, 3, text("b"));
  for (int i = 0; i < 3000; i++) {
    beam_append_printf(beam_text_begin(cx), "%d", i);
    BeamString number = beam_text_end(cx);
    assert_true(matches(number, cstring(number)));
  }
  assert_ptr_equal(RESULT(BeamRegex *, beam_constant_regex, cx, 3, text("b")), constant);
  assert_true(RESULT(bool, beam_matches, cx, text("abc"), constant));
  beam_regex_cache_free(cx);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(unicode_counts_even_in_ascii_text),
      cmocka_unit_test(captures),
      cmocka_unit_test(empty_matches),
      cmocka_unit_test(replacements),
      cmocka_unit_test(bad_patterns),
      cmocka_unit_test(long_subjects_work_and_runaways_fail),
      cmocka_unit_test(constants_outlive_eviction),
  };
  return cmocka_run_group_tests_name("regex", tests, NULL, NULL);
}
