// Compares a collection with what a PAssert expects.
#include "keyed/view.h"

#include "exec/worker.h"
#include "value/print.h"

#include <stdlib.h>

enum { MOST_SHOWN = 20 };

typedef struct {
  BeamBuffer text;
  int64_t count;
} Differences;

static void note_difference(BeamContext *cx, Differences *side, const BeamType *type, const void *item) {
  if (++side->count <= MOST_SHOWN)
    beam_append_printf(&side->text, "%s%s", side->count > 1 ? ", " : "", beam_describe(cx, type, item));
}

static const char *list_differences(Differences *side) {
  if (side->count > MOST_SHOWN)
    beam_append_printf(&side->text, " and %lld more", (long long)side->count - MOST_SHOWN);
  return side->count ? beam_buffer_cstring(&side->text) : "nothing";
}

void beam_assert_contents(BeamShuffle *shuffle, const BeamType *type, BeamList expected) {
  BeamList given;
  BeamContext cx = {0};
  if (!beam_collect_for_check(shuffle, type->item, &cx.arena, &given)) return;
  BeamList actual = beam_list_sorted(&cx, type, given, type, given, false);
  expected = beam_list_sorted(&cx, type, expected, type, expected, false);
  Differences missing = {0}, unexpected = {0};
  for (int64_t a = 0, e = 0; a < actual.count || e < expected.count;) {
    int sign = a == actual.count ? 1
               : e == expected.count
                   ? -1
                   : beam_order(type->item, beam_item(type, actual, a), beam_item(type, expected, e));
    if (sign < 0) note_difference(&cx, &unexpected, type->item, beam_item(type, actual, a));
    if (sign > 0) note_difference(&cx, &missing, type->item, beam_item(type, expected, e));
    a += sign <= 0;
    e += sign >= 0;
  }
  if (missing.count || unexpected.count)
    beam_step_die(shuffle->sink.step, "the collection is not as asserted\n  missing:    %s\n  unexpected: %s",
                  list_differences(&missing), list_differences(&unexpected));
  beam_context_free(&cx);
  free(given.items);
}
