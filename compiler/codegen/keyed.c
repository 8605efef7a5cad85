// Barriers: the code that puts elements into a shuffle, and the loop that takes them out.
#include "codegen/gen.h"

enum { NO_SIDE = -1 };

static bool keeps_origin(const Step *step) {
  return step->outputs.count && step_output(step)->origin != ORIGIN_NONE;
}

static bool is_keyed_view(const Step *step) {
  return step->kind == STEP_VIEW && (step->view.kind == VIEW_DICT || step->view.kind == VIEW_MULTIMAP);
}

void init_barrier(Gen *g, const Step *step) {
  if (step->kind == STEP_COMBINE) {
    init_combine(g, step);
    return;
  }
  file_include(&g->file, step->kind == STEP_VIEW ? "keyed/view.h" : "keyed/shuffle.h");
  declare_object(g, step, "BeamShuffle ", "shuffle", ".sink");
  const char *object = step_code(g, step)->object, *info = step_info(g, step);
  const char *arrangement = step->kind == STEP_GROUP || is_keyed_view(step) ? "GROUPED"
                            : step->kind == STEP_SORT                       ? "SORTED"
                                                                            : "IN_ORDER";
  if (step->kind == STEP_LIMIT)
    LINE("beam_limit_init(&%s, &%s, %s);", object, info, gen_expr(g, step->limit));
  else
    LINE("beam_shuffle_init(&%s, &%s, BEAM_%s);", object, info, arrangement);
}

static void gen_reversal(Gen *g, const Step *step, const char *start, const char *at) {
  const char *reverse = gen_expr(g, step->sort.reverse);
  if (!same(reverse, "false")) LINE("if (%s) beam_reverse_key(%s, %s);", bare(reverse), start, at);
}

void gen_record(Gen *g, const Step *step, Encoded key, Encoded value, int side) {
  Out *function = g->frame.out;
  const char *out =
      out_declare(function, "BeamBuffer *", "out", format("beam_output(cx, %s)", step_code(g, step)->sink));
  const char *room = gen_room(g, key, value, (side != NO_SIDE ? 5 : 0) + (keeps_origin(step) ? 24 : 0));
  const char *at = out_declare(function, "char *", "at", format("beam_record_begin(%s, %s)", out, room));
  bool may_reverse =
      step->kind == STEP_SORT && (step->sort.reverse->kind != EXPR_BOOL || step->sort.reverse->boolean);
  const char *start = may_reverse ? out_declare(function, "char *", "key_start", at) : NULL;
  gen_put(g, at, AS_KEY, key);
  // Null keys match nothing, so each side's get a group of their own.
  if (step->kind == STEP_GROUP && step->join && key.type->kind == TYPE_OPTIONAL)
    LINE("if (!%s.present) %s = beam_put_flag(%s, %d);", key.value, at, at, side);
  if (start) gen_reversal(g, step, start, at);
  LINE("%s = beam_record_end_key(%s, %s);", at, out, at);
  if (side != NO_SIDE) LINE("%s = beam_put_side(%s, %d);", at, at, side);
  if (keeps_origin(step)) LINE("%s = beam_put_origin(cx, %s);", at, at);
  gen_put(g, at, AS_VALUE, value);
  LINE("beam_record_end(%s, %s);", out, at);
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
  if (is_keyed_view(step)) {
    key = (Encoded){type_field(type, 0), c_field(g, type, element, 0), &whole_demand};
    value = (Encoded){type_field(type, 1), c_field(g, type, element, 1), &whole_demand};
  }
  if (step->kind == STEP_LIMIT) OPEN("if (!%s.sink.is_full)", step_code(g, step)->object);
  gen_record(g, step, key, value, NO_SIDE);
  if (step->kind == STEP_LIMIT) CLOSE();
}

void gen_barrier_input(Gen *g, const Step *step, int side, const char *element) {
  if (step->kind == STEP_COMBINE)
    gen_combine_input(g, step);
  else if (step->kind == STEP_GROUP)
    gen_group_input(g, step, side, element);
  else
    gen_whole_input(g, step, element);
}

const char *open_group_loop(Gen *g, LoopMemory *memory) {
  const char *records = out_declare(g->frame.out, "BeamRecords", "records", "beam_records(cx)"),
             *group = out_name(g->frame.out, "group");
  Line *before = out_reserve(g->frame.out);
  OPEN("for (BeamRecords %s; beam_next_group(&%s, &%s);)", group, records, group);
  *memory = begin_loop_memory(g, before);
  return group;
}

const char *gen_group_key(Gen *g, const char *group, Type *type, Demand *demand) {
  const char *key = declare_zero(g, type, "key");
  if (demand)
    gen_take(g, out_declare(g->frame.out, "const char *", "at", format("beam_record_key(*%s.next)", group)),
             AS_KEY, (Encoded){type, key, &whole_demand});
  return key;
}

static Type *value_type(const Step *step, int side) { return type_field(step->inputs.items[side]->type, 1); }

// One list of values for each input.
static Strings gen_value_lists(Gen *g, const Step *step, const char *group) {
  Out *out = g->frame.out;
  Strings lists = {0};
  for (int side = 0; side < step->inputs.count; side++) {
    const char *count = step->is_cogroup ? format("beam_count_side(%s, %d)", group, side)
                                         : format("%s.end - %s.next", group, group);
    vec_push(&lists, out_declare(out, "BeamList", "values",
                                 format("beam_list_new(cx, sizeof(%s), %s)",
                                        c_type(g, value_type(step, side)), count)));
    LINE("%s.count = 0;", lists.items[side]);
  }
  OPEN("for (; %s.next < %s.end; %s.next++)", group, group, group);
  const char *at =
      out_declare(out, "const char *", "at",
                  format("beam_record_value(*%s.next)%s", group, step->is_cogroup ? " + sizeof(int)" : ""));
  for (int side = 0; side < step->inputs.count; side++) {
    if (step->is_cogroup) OPEN("if (beam_record_side(*%s.next) == %d)", group, side);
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
  LoopMemory memory, sides[2];
  const char *group = open_group_loop(g, &memory),
             *key = gen_group_key(g, group, type_field(output->type, 0), demand_part(output->demand, 0));
  Strings values = gen_value_lists(g, step, group);
  for (int side = 0; step->join && side < 2; side++)
    values.items[side] = open_join_side(g, step, side, values.items[side], &sides[side]);
  const char *second = step->is_cogroup ? format("{%s}", strings_join(values, ", ")) : values.items[0];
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

static void gen_record_loop(Gen *g, const Step *step) {
  const Collection *output = step_output(step);
  Line *before = out_reserve(g->frame.out);
  const char *records = out_name(g->frame.out, "records");
  OPEN("for (BeamRecords %s = beam_records(cx); %s.next < %s.end; %s.next++)", records, records, records,
       records);
  LoopMemory memory = begin_loop_memory(g, before);
  const char *at = format("beam_record_value(*%s.next)", records);
  at = out_declare(g->frame.out, "const char *", "at",
                   keeps_origin(step) ? format("beam_take_origin(cx, %s)", at) : at);
  const char *element = declare_zero(g, output->type, element_hint(output));
  gen_take(g, at, AS_VALUE, (Encoded){output->type, element, output->demand});
  gen_emit(g, output, element);
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}

void gen_barrier_loop(Gen *g, const Step *step) {
  (step->kind == STEP_COMBINE ? gen_combine_loop
   : step->kind == STEP_GROUP ? gen_group_loop
                              : gen_record_loop)(g, step);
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
    LINE("beam_view_set(%s, %s, &%s);", describe(g, step->view.set->type), view,
         global_name(g, step->view.set));
}
