// The arena, lists, dicts, and who owns their memory.
#include "value/dict.h"

#include "scalar.h"

#define LIST_OF(item_type)                                                                                   \
  { .kind = BEAM_KIND_LIST, .size = sizeof(BeamList), .item = (item_type) }
static const BeamType ints = LIST_OF(&beam_type_int), grid = LIST_OF(&ints),
                      strings = LIST_OF(&beam_type_string);

static BeamList count_to(int64_t count) {
  BeamList list = {0};
  for (int64_t i = 0; i < count; i++) BEAM_PUSH(cx, list, int64_t) = i;
  return list;
}

static int64_t item(BeamList list, int64_t index) {
  return *(int64_t *)beam_list_find(list, sizeof(int64_t), index);
}

static void put(BeamDict *dict, const char *key, int64_t value) {
  BeamString name = text(key);
  *(int64_t *)beam_dict_insert(cx, &beam_type_names, dict, &name) = value;
}

static int64_t get(BeamDict dict, const char *key) {
  BeamString name = text(key);
  const int64_t *found = beam_dict_find(&beam_type_names, dict, &name);
  return found ? *found : -1;
}

TEST(release_frees_across_chunks) {
  BeamString kept = text("kept");
  BeamMark mark = cx->arena.top;
  size_t size = beam_arena_size(&cx->arena);
  for (size_t i = 1; i < 3000; i++) assert_int_equal((uintptr_t)memset(beam_allocate(cx, i), 0, i) % 8, 0);
  beam_arena_release(&cx->arena, mark);
  assert_int_equal(beam_arena_size(&cx->arena), size);
  assert_text(kept, "kept");
}

TEST(a_string_grows_in_place_only_once) {
  BeamString base = beam_arena_concat(&cx->arena, repeated("a", 300, ""), text("b"));
  BeamString first = beam_arena_concat(&cx->arena, base, text("c")),
             second = beam_arena_concat(&cx->arena, base, text("d"));
  assert_ptr_equal(first.data, base.data);
  assert_text(first, cstring(repeated("a", 300, "bc")));
  assert_text(second, cstring(repeated("a", 300, "bd")));
}

TEST(pushes_to_two_views_stay_apart) {
  BeamList a = count_to(3), b = a;
  BEAM_PUSH(cx, a, int64_t) = 10;
  BEAM_PUSH(cx, b, int64_t) = 20;
  assert_int_equal(item(a, -1), 10);
  assert_int_equal(item(b, -1), 20);
  assert_null(beam_list_find(a, sizeof(int64_t), 4));
  assert_null(beam_list_find(a, sizeof(int64_t), INT64_MIN));
}

TEST(a_list_is_copied_only_when_shared) {
  BeamList list = count_to(3);
  beam_list_make_exclusive(cx, &ints, &list);
  const void *items = list.items;
  list = beam_list_concat(cx, &ints, list, count_to(2));
  beam_list_make_exclusive(cx, &ints, &list);
  assert_ptr_equal(list.items, items);
  assert_int_equal(beam_list_slice(&ints, list, -2, INT64_MAX).count, 2);
  beam_list_make_exclusive(cx, &ints, &list);
  assert_ptr_not_equal(list.items, items);
}

TEST(concatenation_shares_the_items_it_adds) {
  BeamList row = count_to(3);
  beam_list_make_exclusive(cx, &ints, &row);
  beam_list_concat(cx, &grid, (BeamList){0}, (BeamList){&row, 1, NULL});
  assert_false(row.growth->is_exclusive);
}

TEST(a_dict_finds_its_keys_before_and_after_sorting) {
  BeamDict dict = NULL;
  assert_int_equal(get(dict, "a"), -1);
  for (size_t i = 100; i > 0; i--) put(&dict, cstring(repeated("a", i, "")), (int64_t)i);
  assert_int_equal(get(dict, "aaa"), 3);
  BeamList values = beam_dict_values(cx, &beam_type_names, dict);
  for (int64_t i = 0; i < 100; i++) assert_int_equal(item(values, i), i + 1);
  assert_int_equal(get(dict, "aaa"), 3);
}

TEST(a_shared_dict_is_not_changed) {
  BeamDict dict = NULL;
  put(&dict, "a", 1);
  BeamDict before = dict;
  beam_share(&beam_type_names, &dict);
  put(&dict, "a", 2);
  put(&dict, "b", 3);
  assert_true(get(before, "a") == 1 && get(before, "b") == -1 && get(dict, "a") == 2);
}

TEST(owning_copies_a_repeated_string_once) {
  BeamString original = repeated("a", 1000, "");
  BeamList list = {(BeamString[]){original, original}, 2, NULL};
  BeamArena arena = {0};
  beam_own(&arena, &strings, &list);
  const BeamString *copies = list.items;
  assert_true(copies[0].data != original.data && copies[0].data == copies[1].data);
  assert_text(copies[1], cstring(original));
  beam_arena_free(&arena);
}

TEST(compaction_keeps_roots_and_drops_garbage) {
  BeamHeap heap = beam_heap_begin(&cx->arena);
  BeamList list = count_to(100);
  while (!beam_heap_is_due(&cx->arena, &heap)) count_to(100);
  beam_heap_compact(&cx->arena, &heap, &(BeamRoot){&ints, &list}, 1);
  assert_true(beam_arena_size(&cx->arena) < heap.base + (1 << 18));
  assert_int_equal(item(list, 99), 99);
}

TEST(compaction_leaves_a_root_that_outweighs_the_garbage) {
  BeamList list = count_to(1 << 19);
  const void *items = list.items;
  BeamHeap heap = beam_heap_begin(&cx->arena);
  while (!beam_heap_is_due(&cx->arena, &heap)) count_to(100);
  beam_heap_compact(&cx->arena, &heap, &(BeamRoot){&ints, &list}, 1);
  assert_ptr_equal(list.items, items);
  assert_false(beam_heap_is_due(&cx->arena, &heap));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(release_frees_across_chunks),
      cmocka_unit_test(a_string_grows_in_place_only_once),
      cmocka_unit_test(pushes_to_two_views_stay_apart),
      cmocka_unit_test(a_list_is_copied_only_when_shared),
      cmocka_unit_test(concatenation_shares_the_items_it_adds),
      cmocka_unit_test(a_dict_finds_its_keys_before_and_after_sorting),
      cmocka_unit_test(a_shared_dict_is_not_changed),
      cmocka_unit_test(owning_copies_a_repeated_string_once),
      cmocka_unit_test(compaction_keeps_roots_and_drops_garbage),
      cmocka_unit_test(compaction_leaves_a_root_that_outweighs_the_garbage),
  };
  return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
