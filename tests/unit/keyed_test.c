// The order of encoded keys, the sort, and the pile.
#include "keyed/pile.h"

#include "scalar.h"

#include <math.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void add_record(BeamBuffer *out, const BeamType *type, const void *key, int64_t number) {
  char *at = beam_record_begin(out, beam_encoded_room(type, key) + sizeof number);
  at = beam_record_end_key(out, beam_encode(at, BEAM_AS_KEY, type, key));
  beam_record_end(out, beam_put_value_int(at, number));
}

static int64_t number_in(const BeamRecord *record) { return (int64_t)beam_load64(beam_record_value(record)); }

// Every pair of keys compares as their places do, and each key comes back as it was.
static void check_ascending(const BeamType *type, const void *keys, size_t count) {
  BeamBuffer data = {0}, list = {0};
  for (size_t i = 0; i < count; i++) add_record(&data, type, (const char *)keys + i * type->size, 0);
  const BeamRecord *const *records = beam_list_records(&data, &list).next;
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < count; j++) {
      assert_int_equal(beam_compare_keys(records[i], records[j], 0), (i > j) - (i < j));
      assert_int_equal(beam_same_key(records[i], records[j]), i == j);
    }
    void *decoded = beam_allocate(cx, type->size);
    beam_decode(cx, beam_record_key(records[i]), BEAM_AS_KEY, type, decoded);
    assert_int_equal(beam_order(type, decoded, (const char *)keys + i * type->size), 0);
  }
  beam_buffer_free(&data);
  beam_buffer_free(&list);
}

TEST(numbers_sort_as_their_bytes_do) {
  const int64_t ints[] = {INT64_MIN, -256, -1, 0, 1, 255, 256, INT64_MAX};
  check_ascending(&beam_type_int, ints, COUNT(ints));
  const double floats[] = {-INFINITY, -1e300, -1, -5e-324, -0.0, 5e-324, 1, 1e300, INFINITY, -NAN};
  check_ascending(&beam_type_float, floats, COUNT(floats));
}

TEST(strings_and_lists_sort_before_what_they_start) {
  const BeamString strings[] = {text(""),
                                text("a"),
                                beam_arena_string(&cx->arena, "a\0", 2),
                                text("aaaaaaa"),
                                text("aaaaaaaa"),
                                repeated("a", 40, ""),
                                repeated("a", 40, "b"),
                                text("b"),
                                text("é"),
                                text("\U0010ffff")};
  check_ascending(&beam_type_string, strings, COUNT(strings));
  const BeamType list_type = {.kind = BEAM_KIND_LIST, .size = sizeof(BeamList), .item = &beam_type_string};
  BeamString *items = (BeamString *)strings;
  const BeamList lists[] = {{items, 0, NULL}, {items, 1, NULL}, {items, 2, NULL}, {items + 1, 1, NULL}};
  check_ascending(&list_type, lists, COUNT(lists));
}

// Keys with a long common start, of which a third are the same. Each record has its own number.
static BeamBuffer skewed_records(int64_t count, size_t prefix) {
  BeamBuffer records = {0};
  for (int64_t i = 0; i < count; i++) {
    char tail[24];
    snprintf(tail, sizeof tail, "%d", random_bits() % 3 ? (int)(random_bits() % 5000) : 25);
    BeamString key = repeated("p", prefix, tail);
    add_record(&records, &beam_type_string, &key, i);
  }
  return records;
}

static void check_stable_order(const BeamBuffer *data, int64_t count) {
  BeamBuffer list = {0};
  BeamRecords all = beam_list_records(data, &list);
  assert_int_equal(all.end - all.next, count);
  for (int64_t i = 1; i < count; i++) {
    int sign = beam_compare_keys(all.next[i - 1], all.next[i], 0);
    assert_true(sign < 0 || (sign == 0 && number_in(all.next[i - 1]) < number_in(all.next[i])));
  }
  beam_buffer_free(&list);
}

static void append_sorted(BeamBuffer *out, const BeamBuffer *data) {
  BeamBuffer list = {0}, scratch = {0};
  BeamRecords all = beam_list_records(data, &list);
  beam_sort_records((const BeamRecord **)list.data, (size_t)(all.end - all.next), 0, &scratch);
  for (; all.next < all.end; all.next++) beam_append_bytes(out, *all.next, (*all.next)->size);
  beam_buffer_free(&list);
  beam_buffer_free(&scratch);
}

TEST(the_sort_is_stable) {
  for (int64_t count = 1; count < 20000; count *= 3) {
    BeamBuffer records = skewed_records(count, (size_t)count % 37), sorted = {0};
    append_sorted(&sorted, &records);
    check_stable_order(&sorted, count);
    beam_buffer_free(&records);
    beam_buffer_free(&sorted);
  }
}

static void check_pile(size_t memory, bool spills) {
  enum { RECORDS = 20000 };
  beam_limits =
      (BeamLimits){.threads = 2, .cpus = 2, .memory = memory, .temp_dir = "/tmp", .bundle_size = 2000};
  BeamPile *pile = beam_pile_new(&(BeamStep){"test", "test"}, true);
  BeamBuffer records = skewed_records(RECORDS, 20), slices = {0}, sorted = {0};
  for (size_t at = 0; at < records.size; at += beam_record_at(&records, at)->size)
    beam_pile_write(pile, records.data + at, beam_record_at(&records, at)->size);
  assert_int_equal(pile->fd >= 0, spills);
  beam_pile_split(pile, &slices);
  for (size_t at = 0; at < slices.size; at += sizeof(BeamSlice)) {
    const BeamSlice *slice = (const BeamSlice *)(slices.data + at);
    assert_true(slice->is_sorted || slice->size <= beam_largest_slice());
    records.size = 0;
    beam_slice_read(slice, &records);
    append_sorted(&sorted, &records);
  }
  check_stable_order(&sorted, RECORDS);
  beam_pile_free(pile);
  beam_buffer_free(&records);
  beam_buffer_free(&slices);
  beam_buffer_free(&sorted);
}

TEST(a_pile_splits_in_memory) { check_pile(64 << 20, false); }
TEST(a_pile_splits_again_on_disk) { check_pile(64 << 10, true); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(numbers_sort_as_their_bytes_do),
      cmocka_unit_test(strings_and_lists_sort_before_what_they_start),
      cmocka_unit_test(the_sort_is_stable),
      cmocka_unit_test(a_pile_splits_in_memory),
      cmocka_unit_test(a_pile_splits_again_on_disk),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
