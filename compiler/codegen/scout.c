// Scouts. A look-up in a large view misses the cache two or three times, each miss waiting for the last. So a
// scout reads the next few dozen elements early, and fetches what their look-ups will need, all at once.
#include "codegen/gen.h"

static void gen_hashes(Gen *g, const Step *source, const char *hashes, const char *count) {
  for (int i = 0; i < source->lookups.count; i++) {
    Lookup lookup = source->lookups.items[i];
    LINE("%s[%d][%s] = beam_dict_hash(%s, &%s);", hashes, i, count, describe(g, lookup.view->type),
         gen_stored(g, lookup.key, "key"));
  }
  LINE("%s++;", count);
}

static const char *gen_scout(Gen *g, const Step *source, const char *cursor_type, ScoutStep gen_next) {
  Frame outer = begin_function(g);
  Out *out = g->frame.out;
  const char *cursor = out_parameter(out, cursor_type, "ahead"), *hashes = out_name(out, "hashes");
  LINE("uint32_t %s[%d][BEAM_SCOUTED];", hashes, source->lookups.count);
  const char *count = out_declare(out, "int", "count", "0"), *left = out_name(out, "left"),
             *mark = out_declare(out, "BeamMark", "mark", "cx->arena.top");
  OPEN("for (int %s = BEAM_SCOUTED; %s > 0; %s--)", left, left, left);
  source->scouted->c = gen_next(g, source, cursor);
  gen_hashes(g, source, hashes, count);
  CLOSE();
  LINE("beam_arena_release(&cx->arena, %s);", mark);
  for (int i = 0; i < source->lookups.count; i++) {
    Variable *view = source->lookups.items[i].view;
    LINE("beam_dict_fetch(%s, %s, %s[%d], %s);", describe(g, view->type), global_name(g, view), hashes, i,
         count);
  }
  const char *name = out_finish_shared(out, "static BEAM_APART void", "scout");
  g->frame = outer;
  return name;
}

const char *gen_scouting(Gen *g, const Step *source, const char *cursor_type, const char *cursor,
                         ScoutStep gen_next) {
  if (source->lookups.count == 0) return "";
  return format("beam_scout_is_due(&%s) ? %s(cx, %s) : (void)0, ",
                out_declare(g->frame.out, "unsigned", "turn", "0"),
                gen_scout(g, source, cursor_type, gen_next), cursor);
}
