// Barriers: the code that puts elements into a shuffle, and the loop that takes them out.
#include "codegen/gen.h"

#include "keyed/view.h"

enum { NO_SIDE = -1 };

static bool keeps_origin(const Step *step) {
  return step->outputs.count && step_output(step)->origin != ORIGIN_NONE;
}

// A step that only delays or reorders elements leaves their stamps as they were.
static bool keeps_stamp(const Step *step) {
  bool only_reorders = step->kind == STEP_SPOOL ||
                       ((step->kind == STEP_SORT || step->kind == STEP_LIMIT) && !step_windows(step));
  return only_reorders && step_input(step)->timing.has_time;
}

static bool has_window_in_key(const Step *step) { return waits_for_time(step) && step_windows(step); }
static bool limits_input(const Step *step) { return step->kind == STEP_LIMIT && !step_windows(step); }

const char *c_record_value(const Step *step, const char *record) {
  return format("beam_record_value(%s)%s", record, has_sessions(step) ? " + sizeof(int64_t)" : "");
}

static bool is_keyed_view(const Step *step) {
  return step->kind == STEP_VIEW && (step->view.kind == VIEW_DICT || step->view.kind == VIEW_MULTIMAP);
}

static const char *arrangement_of(const Step *step) {
  if (step->kind == STEP_SORT) return "BEAM_SORTED";
  if (step->kind == STEP_GROUP && step->join && !has_sessions(step)) return "BEAM_JOINED";
  return step->kind == STEP_GROUP || is_keyed_view(step) || waits_for_time(step) ? "BEAM_GROUPED"
                                                                                 : "BEAM_IN_ORDER";
}

// How many records the step needs, or NULL for all.
static Expr *limit_of(const Step *step) {
  if (step->kind == STEP_SORT) return demand_of_sort(step);
  if (step->kind == STEP_VIEW && step->view.kind == VIEW_SINGLETON)
    return expr_int(step->span, BEAM_MOST_COUNTED);
  return limits_input(step) ? step->limit : NULL;
}

void init_barrier(Gen *g, const Step *step) {
  if (step->kind == STEP_COMBINE) {
    init_combine(g, step);
    return;
  }
  Expr *limit = limit_of(step);
  file_include(&g->file, limit ? "keyed/limit.h" : "keyed/shuffle.h");
  if (step->kind == STEP_VIEW) file_include(&g->file, "keyed/view.h");
  declare_object(g, step, "BeamShuffle ", "shuffle", ".sink");
  const char *object = step_code(g, step)->object, *info = step_info(g, step);
  if (step->kind == STEP_LIMIT && step->limit && !expr_is_literal(step->limit))
    LINE("beam_check_range(&%s, \"Limit's count\", (double)%s, 0, 1e19);", info, gen_expr(g, step->limit));
  if (limit)
    LINE("beam_%s_init(&%s, &%s, %s);", step->kind == STEP_SORT ? "limited_sort" : "limit", object, info,
         gen_expr(g, limit));
  else
    LINE("beam_%s_init(&%s, &%s, %s);", step->kind == STEP_VIEW ? "view" : "shuffle", object, info,
         arrangement_of(step));
}

void gen_put_key(Gen *g, const Step *step, const char *at, Encoded key) {
  if (has_window_in_key(step)) LINE("%s = beam_put_key_int(%s, cx->stamp.end);", at, at);
  const char *reverse = step->kind == STEP_SORT ? gen_expr(g, step->sort.reverse) : "false";
  const char *start = same(reverse, "false") ? NULL : out_declare(g->frame.out, "char *", "key_start", at);
  gen_put(g, at, AS_KEY, key);
  if (start) LINE("if (%s) beam_reverse_key(%s, %s);", bare(reverse), start, at);
}

// What a value starts with, before the element's own part. Returns the room that it takes.
static int list_prefixes(const Step *step, int side, Strings *calls) {
  if (has_sessions(step)) vec_push(calls, "beam_put_value_int(@, cx->stamp.start)");
  if (step->kind == STEP_TIMELINE)
    vec_push(calls, step_input(step)->timing.has_time ? "beam_put_key_int(@, cx->stamp.time)"
                                                      : "beam_put_key_int(@, 0)");
  if (side != NO_SIDE) vec_push(calls, format("beam_put_side(@, %d)", side));
  if (keeps_origin(step)) vec_push(calls, "beam_put_origin(cx, @)");
  if (keeps_stamp(step)) vec_push(calls, "beam_put_stamp(cx, @)");
  return (int)sizeof(BeamStamp) * calls->count;
}

void gen_record(Gen *g, const Step *step, Encoded key, Encoded value, int side) {
  Strings prefixes = {0};
  const char *out = out_declare(g->frame.out, "BeamBuffer *", "out",
                                format("beam_output(cx, %s)", step_code(g, step)->sink));
  const char *room = gen_room(g, key, value, list_prefixes(step, side, &prefixes) + (int)sizeof(int64_t));
  if (keeps_origin(step)) room = format("%s + beam_origin_room(cx)", room);
  const char *at = out_declare(g->frame.out, "char *", "at", format("beam_record_begin(%s, %s)", out, room));
  gen_put_key(g, step, at, key);
  // Null keys match nothing, so each side's get a group of their own.
  if (step->kind == STEP_GROUP && step->join && key.type->kind == TYPE_OPTIONAL)
    LINE("if (!%s.present) %s = beam_put_flag(%s, %d);", key.value, at, at, side);
  LINE("%s = beam_record_end_key(%s, %s);", at, out, at);
  vec_each (call, prefixes)
    LINE("%s = %.*s%s%s;", at, (int)strcspn(call, "@"), call, at, strchr(call, '@') + 1);
  gen_put(g, at, AS_VALUE, value);
  LINE("beam_record_end(%s, %s);", out, at);
  if (waits_for_time(step)) LINE("beam_took(cx, %s);", shuffle_of(g, step));
  LINE("beam_wrote(cx, %s);", out);
}

static bool keeps_unmatched(const Step *step, int side) {
  return step->join == JOIN_FULL || step->join == (side == 0 ? JOIN_LEFT : JOIN_RIGHT);
}

static void gen_group_input(Gen *g, const Step *step, int side, const char *pair) {
  Type *type = step->inputs.items[side]->type, *key_type = type_field(step_output(step)->type, 0);
  const char *key = c_field(g, type, pair, 0);
  if (!type_same(type_field(type, 0), key_type))
    key = store(g, key_type, "key", c_optional(g, key_type, key, "true"));
  bool drops_nulls = step->join && key_type->kind == TYPE_OPTIONAL && !keeps_unmatched(step, side);
  if (drops_nulls) OPEN("if (%s.present)", key);
  gen_record(g, step, (Encoded){key_type, key, &whole_demand},
             (Encoded){type_field(type, 1), c_field(g, type, pair, 1), demand_of_group_values(step, side)},
             step->is_cogroup ? side : NO_SIDE);
  if (drops_nulls) CLOSE();
}

static void gen_whole_input(Gen *g, const Step *step, const char *element) {
  Type *type = step->element->type;
  Encoded key = {0},
          value = {type, element, step->kind == STEP_VIEW ? &whole_demand : step_output(step)->demand};
  if (step->kind == STEP_SORT)
    key = (Encoded){step->sort.key->type, gen_stored(g, step->sort.key, "key"), &whole_demand};
  if (is_keyed_view(step) || step->kind == STEP_TIMELINE) {
    key = (Encoded){type_field(type, 0), c_field(g, type, element, 0), &whole_demand};
    value = (Encoded){type_field(type, 1), c_field(g, type, element, 1), demand_part(value.demand, 1)};
  }
  if (limits_input(step)) OPEN("if (!%s.sink.is_full)", step_code(g, step)->object);
  gen_record(g, step, key, value, NO_SIDE);
  if (limits_input(step)) CLOSE();
}

void gen_barrier_input(Gen *g, const Step *step, int side, const char *element) {
  if (step->kind == STEP_COMBINE)
    gen_combine_input(g, step);
  else if (step->kind == STEP_GROUP)
    gen_group_input(g, step, side, element);
  else
    gen_whole_input(g, step, element);
}

const char *open_group_loop(Gen *g, const Step *step, LoopMemory *memory) {
  const char *records = out_declare(g->frame.out, "BeamRecords", "records", "beam_records(cx)"),
             *group = out_name(g->frame.out, "group");
  Line *before = out_reserve(g->frame.out);
  OPEN("for (BeamRecords %s; beam_next_group(&%s, &%s);)", group, records, group);
  *memory = begin_loop_memory(g, before);
  gen_result_stamp(g, step, format("*%s.next", group));
  return group;
}

const char *gen_group_key(Gen *g, const Step *step, const char *group, Type *type, Demand *demand) {
  const char *key = declare_zero(g, type, "key");
  if (demand)
    gen_take(g,
             out_declare(g->frame.out, "const char *", "at",
                         format("beam_record_key(*%s.next)%s", group,
                                has_window_in_key(step) ? " + sizeof(int64_t)" : "")),
             AS_KEY, (Encoded){type, key, &whole_demand});
  return key;
}

static Type *value_type(const Step *step, int side) { return type_field(step->inputs.items[side]->type, 1); }

// One list of values for each input.
static Strings gen_value_lists(Gen *g, const Step *step, const char *group) {
  Out *out = g->frame.out;
  Strings lists = {0};
  int offset = has_sessions(step) ? sizeof(int64_t) : 0;
  for (int side = 0; side < step->inputs.count; side++) {
    const char *count = step->is_cogroup ? format("beam_count_side(%s, %d, %d)", group, offset, side)
                                         : format("%s.end - %s.next", group, group);
    vec_push(&lists, out_declare(out, "BeamList", "values",
                                 format("beam_list_new(cx, sizeof(%s), %s)",
                                        c_type(g, value_type(step, side)), count)));
    LINE("%s.count = 0;", lists.items[side]);
  }
  OPEN("for (; %s.next < %s.end; %s.next++)", group, group, group);
  const char *at = out_declare(out, "const char *", "at",
                               format("%s%s", c_record_value(step, format("*%s.next", group)),
                                      step->is_cogroup ? " + sizeof(int)" : ""));
  for (int side = 0; side < step->inputs.count; side++) {
    if (step->is_cogroup) OPEN("if (beam_record_side(*%s.next, %d) == %d)", group, offset, side);
    Type *type = value_type(step, side);
    const char *value = declare_zero(g, type, "value");
    gen_take(g, at, AS_VALUE, (Encoded){type, value, demand_of_group_values(step, side)});
    LINE("BEAM_ITEMS(%s, %s)[%s.count++] = %s;", c_type(g, type), lists.items[side], lists.items[side],
         value);
    if (step->is_cogroup) CLOSE();
  }
  CLOSE();
  g->frame.allocates = true;
  return lists;
}

// Opens a loop over one side of a join, which runs once with null if the side is empty and the other is kept.
static const char *open_join_side(Gen *g, const Step *step, int side, const char *list, LoopMemory *memory) {
  Type *type = value_type(step, side), *joined = type_field(type_field(step_output(step)->type, 1), side);
  const char *index = out_name(g->frame.out, "i"),
             *value = format("BEAM_ITEMS(%s, %s)[%s]", c_type(g, type), list, index);
  bool may_be_missing = keeps_unmatched(step, 1 - side);
  Line *before = out_reserve(g->frame.out);
  OPEN("for (int64_t %s = 0; %s < %s; %s++)", index, index,
       format(may_be_missing ? "BEAM_MAX(%s.count, 1)" : "%s.count", list), index);
  *memory = begin_loop_memory(g, before);
  if (!may_be_missing) return value;
  return format("%s.count ? %s : (%s){}", list,
                type->kind == TYPE_OPTIONAL ? value : c_optional(g, joined, value, "true"),
                c_type(g, joined));
}

static void gen_group_loop(Gen *g, const Step *step) {
  const Collection *output = step_output(step);
  LoopMemory memory, sides[2] = {0};
  const char *group = open_group_loop(g, step, &memory),
             *key =
                 gen_group_key(g, step, group, type_field(output->type, 0), demand_part(output->demand, 0));
  Strings values = gen_value_lists(g, step, group);
  for (int side = 0; step->join && side < values.count; side++)
    values.items[side] = open_join_side(g, step, side, values.items[side], &sides[side]);
  const char *second = format(step->is_cogroup ? "{%s}" : "%s", strings_join(values, ", "));
  gen_emit(g, output,
           out_declare(g->frame.out, c_type(g, output->type), element_hint(output),
                       format("{%s, %s}", key, second)));
  if (step->join) {
    end_loop_memory(g, sides[1], (Variables){0});
    CLOSE();
    g->frame.allocates = true;
    CLOSE();
  }
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}

static const char *gen_taken_element(Gen *g, const Step *step, const char *record) {
  const Collection *output = step_output(step);
  const char *at = c_record_value(step, record);
  if (keeps_origin(step)) at = format("beam_take_origin(cx, %s)", at);
  at = out_declare(g->frame.out, "const char *", "at",
                   keeps_stamp(step) ? format("beam_take_stamp(cx, %s)", at) : at);
  const char *element = declare_zero(g, output->type, element_hint(output));
  gen_take(g, at, AS_VALUE, (Encoded){output->type, element, output->demand});
  return element;
}

static const char *gen_scouted_element(Gen *g, const Step *step, const char *records) {
  LINE("if (%s.next == %s.end) break;", records, records);
  return gen_taken_element(g, step, format("*%s.next++", records));
}

static void gen_record_loop(Gen *g, const Step *step, const char *records) {
  const char *record = format("*%s.next", records),
             *scouting = gen_scouting(g, step, "BeamRecords", records, gen_scouted_element);
  Line *before = out_reserve(g->frame.out);
  OPEN("for (; %s%s.next < %s.end; %s.next++)", scouting, records, records, records);
  LoopMemory memory = begin_loop_memory(g, before);
  if (step->kind == STEP_SORT && step_windows(step)) gen_result_stamp(g, step, record);
  gen_emit(g, step_output(step), gen_taken_element(g, step, record));
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}

static void gen_limit_per_window(Gen *g, const Step *step) {
  LoopMemory memory;
  const char *group = open_group_loop(g, step, &memory);
  LINE("%s.end = %s.next + BEAM_MIN(%s.end - %s.next, %s);", group, group, group, group,
       gen_expr(g, step->limit));
  gen_record_loop(g, step, group);
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}

void gen_barrier_loop(Gen *g, const Step *step) {
  if (step->kind == STEP_COMBINE)
    gen_combine_loop(g, step);
  else if (step->kind == STEP_GROUP)
    gen_group_loop(g, step);
  else if (step->kind == STEP_TIMELINE)
    gen_timeline_loop(g, step);
  else if (step->kind == STEP_LIMIT && step_windows(step))
    gen_limit_per_window(g, step);
  else
    gen_record_loop(g, step, out_declare(g->frame.out, "BeamRecords", "records", "beam_records(cx)"));
}

void gen_view(Gen *g, const Step *step) {
  static const char *const builders[] = {
      [VIEW_LIST] = "list", [VIEW_DICT] = "dict", [VIEW_MULTIMAP] = "multimap"};
  const char *shuffle = step_code(g, step)->object;
  Expr *argument = step->view.argument;
  if (step->view.kind == VIEW_ASSERTION) {
    LINE("beam_assert_contents(&%s, %s, %s);", shuffle, describe(g, argument->type), gen_expr(g, argument));
    return;
  }
  const char *view = global_name(g, step->view.variable), *type = describe(g, step->view.variable->type);
  if (step->view.kind != VIEW_SINGLETON)
    LINE("beam_view_%s(&%s, %s, &%s);", builders[step->view.kind], shuffle, type, view);
  else
    LINE("beam_view_singleton(&%s, %s, %s, &%s, %s);", shuffle, type, describe(g, step->element->type), view,
         argument ? format("&%s", gen_stored(g, argument, "fallback")) : "NULL");
  if (step->view.set)
    LINE("beam_view_set(&%s, %s, %s, &%s);", shuffle, describe(g, step->view.set->type), view,
         global_name(g, step->view.set));
}
