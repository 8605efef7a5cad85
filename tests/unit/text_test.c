// The string built-ins, UTF-8 and quoting. Expected values are Python's.
#include "value/quote.h"
#include "value/text.h"
#include "value/utf8.h"

#include "scalar.h"

static BeamList split(BeamString whole, const char *separator) {
  BeamList list = {0};
  BeamSplit pieces = beam_split_begin(whole, text(separator));
  for (BeamString piece; beam_split_next(&pieces, &piece);) BEAM_PUSH(cx, list, BeamString) = piece;
  return list;
}

static BeamList words(BeamString whole) {
  BeamList list = {0};
  BeamWords pieces = beam_words_begin(whole);
  for (BeamString piece; beam_words_next(&pieces, &piece);) BEAM_PUSH(cx, list, BeamString) = piece;
  return list;
}

static BeamString joined(BeamList list) { return beam_join(cx, list, text("|")); }

static BeamString quoted(BeamString string) {
  beam_append_quoted(beam_text_begin(cx), string);
  return beam_text_end(cx);
}

TEST(comparison_at_every_length) {
  for (size_t size = 0; size < 40; size++) {
    BeamString low = repeated("a", size, "z"), high = repeated("a", size, "é"),
               prefix = repeated("a", size, "");
    assert_true(beam_string_equal(low, repeated("a", size, "z")));
    assert_false(beam_string_equal(low, repeated("a", size, "y")));
    assert_true(beam_string_equal(prefix, BEAM_STRING("aaa")) == (size == 3));
    assert_true(beam_string_compare(low, high) < 0 && beam_string_compare(low, prefix) > 0);
    assert_true(beam_starts_with(low, prefix) && !beam_starts_with(prefix, low));
    assert_true(beam_ends_with(high, text("é")) && !beam_ends_with(prefix, low));
  }
}

TEST(positions_count_code_points) {
  BeamString s = text("naïve café"), character;
  assert_int_equal(beam_string_length(s), 10);
  assert_int_equal(beam_string_length(repeated("a€😀", 20, "")), 60);
  assert_text(RESULT(BeamString, beam_string_at, cx, s, 2), "ï");
  assert_text(RESULT(BeamString, beam_string_at, cx, s, -1), "é");
  assert_text(RESULT(BeamString, beam_string_at, cx, s, -10), "n");
  assert_fails(beam_string_at(cx, s, 10, &character),
               "index 10 is out of range for \"naïve café\", of length 10");
  assert_false(beam_string_at(cx, s, -11, &character));
  assert_text(beam_string_slice(s, 2, -3), "ïve c");
  assert_text(beam_string_slice(s, 5, 2), "");
  assert_text(beam_string_slice(s, INT64_MIN, INT64_MAX), "naïve café");
}

TEST(search_stops_at_the_end) {
  for (size_t size = 0; size < 70; size++) {
    assert_int_equal(INT(beam_find, repeated("é", size, "ab"), text("ab")), size);
    assert_true(beam_contains(repeated("a", 70, "b"), repeated("a", size, "b")));
  }
  assert_false(beam_contains(text("b--a"), text("ab")));
  assert_true(beam_contains(text(""), text("")));
}

TEST(splitting_across_blocks) {
  for (size_t size = 0; size < 140; size++) {
    assert_text(joined(split(repeated("a", size, ",,b,"), ",")), cstring(repeated("a", size, "||b|")));
    assert_int_equal(split(repeated(",", size, ""), ",").count, size + 1);
    assert_text(joined(words(repeated("a", size, "é\u2003b\x1c\u00a0€"))),
                cstring(repeated("a", size, "é|b|€")));
    assert_int_equal(words(repeated("\u3000", size, "")).count, 0);
  }
  assert_text(joined(split(text("a---b--"), "--")), "a|-b|");
  assert_fails(beam_check_separator(cx, text("")), "cannot split on an empty separator");
}

TEST(trim_and_replace) {
  assert_text(beam_trim(text("\u3000 a à\t\u00a0")), "a à");
  assert_text(beam_trim(text("  ")), "");
  assert_text(beam_replace(cx, text("aaaaa"), text("aa"), text("b")), "bba");
  assert_text(beam_replace(cx, text("aé"), text(""), text("-")), "-a-é-");
  assert_text(beam_replace(cx, text("abc"), text("x"), text("y")), "abc");
}

TEST(case_changes) {
  assert_text(beam_lower(cx, text("@AZ[ and More Than Sixteen")), "@az[ and more than sixteen");
  assert_text(beam_upper(cx, text("`az{ straße ﬁn ᾳ İ")), "`AZ{ STRASSE FIN ΑΙ İ");
  assert_text(beam_lower(cx, text("ΟΔΟΣ. Σ ΑΣ'Α İ")), "οδος. σ ασ'α i\u0307");
  // Remembered mappings: two that share a place, and the one that grows the most.
  assert_text(beam_upper(cx, text("éөéөΐΐ𐐨")), "ÉӨÉӨΙ\u0308\u0301Ι\u0308\u0301𐐀");
}

TEST(invalid_utf8) {
  EACH(bad, "\x80", "\xc0\x80", "\xe0\x9f\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\xff") {
    BeamString bytes = repeated("a😀 and some ASCII ", 2, bad);
    assert_int_equal(beam_utf8_valid_prefix(bytes.data, bytes.size), bytes.size - strlen(bad));
  }
  assert_text(beam_utf8_repair(cx, text("a\xf0\x9f\x98 \xed\xa0é")), "a\ufffd \ufffd\ufffdé");
  EACH(character, "a", "é", "€", "😀") {
    const char *at = text(character).data;
    assert_string_equal(PUT(beam_put_code_point, beam_take_code_point(&at)), character);
  }
}

TEST(quoting) {
  assert_text(quoted(text("")), "\"\"");
  assert_text(quoted(text("é\"\\\n\x1f\x7f")), "\"é\\\"\\\\\\n\\u001f\x7f\"");
  assert_int_equal(quoted(repeated("\x01", 1000, "")).size, 6002);
  assert_string_equal(beam_quoted(cx, text("a\xff")), "\"a\ufffd\"");
  const char *cut = beam_quoted(cx, repeated("€", 100, ""));
  assert_string_equal(cut + 1, cstring(repeated("€", 66, "\"...")));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(comparison_at_every_length),
      cmocka_unit_test(positions_count_code_points),
      cmocka_unit_test(search_stops_at_the_end),
      cmocka_unit_test(splitting_across_blocks),
      cmocka_unit_test(trim_and_replace),
      cmocka_unit_test(case_changes),
      cmocka_unit_test(invalid_utf8),
      cmocka_unit_test(quoting),
  };
  return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
