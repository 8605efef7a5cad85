// Combines. Values are folded into a table inside the producing loop, and the tables' accumulators are merged
// after the shuffle. If a combiner needs all its values at once, they cross the shuffle and are folded there.
#include "codegen/accumulator.h"

typedef struct Accumulator {
  Vec(Part) parts;
  const char *c_type, *description;
  Type *input; // a tuple of all that the parts take from an element; NULL if that is nothing
  bool is_holistic, is_batched, has_pointers;
} Accumulator;

static bool has_keys(const Step *step) { return step->combine.key || step_windows(step); }

bool has_table(Gen *g, const Step *step) {
  return step->kind == STEP_COMBINE && !step_code(g, step)->accumulator->is_holistic;
}

static void add_input(Fields *fields, Type *type) { vec_push(fields, (Field){.type = type}); }

static void choose_inputs(Accumulator *accumulator) {
  Fields fields = {0};
  bool runs_user_code = false;
  vec_each (part, accumulator->parts) {
    if (part.combiner->input) add_input(&fields, part.combiner->input->type);
    if (part.combiner->rank) add_input(&fields, part.combiner->rank->type);
    if (part_is_ranked(&part)) add_input(&fields, position_type());
    accumulator->is_holistic |= part_is_holistic(&part);
    accumulator->has_pointers |= part.type && part.type->has_pointers;
    runs_user_code |= part.combiner->accumulator != NULL;
  }
  accumulator->input = fields.count ? type_tuple(fields) : NULL;
  // A batch outlives its elements: it cannot show one when it fails, and must copy what it takes from them.
  accumulator->is_batched = !accumulator->is_holistic && !runs_user_code &&
                            !(accumulator->input && accumulator->input->has_containers);
}

static void declare_struct(Gen *g, const Step *step, Accumulator *accumulator) {
  Builder members = {0};
  vec_each (part, accumulator->parts) {
    builder_format(&members, "  %s %s;\n", part.c_type, part.value);
    if (part.count) builder_format(&members, "  int64_t %s;\n", part.count);
  }
  if (step->combine.has_input) builder_format(&members, "  bool has_input;\n");
  accumulator->c_type = file_name(&g->file, "Accumulator");
  file_add(&g->file, SECTION_TYPES, "typedef struct {\n%s} %s;\n", builder_string(&members),
           accumulator->c_type);
}

static void gen_adds(Gen *g, const Step *step, Site site, const char *inputs) {
  const Accumulator *accumulator = step_code(g, step)->accumulator;
  int next = 0;
  vec_each (part, accumulator->parts) {
    Input input = {0};
    if (part.combiner->input) input.value = c_field(g, accumulator->input, inputs, next++);
    if (part.combiner->rank) input.rank = c_field(g, accumulator->input, inputs, next++);
    if (part_is_ranked(&part)) input.position = c_field(g, accumulator->input, inputs, next++);
    gen_add(g, &part, site, input);
  }
  if (step->combine.has_input) LINE("%shas_input = true;", site.prefix);
}

static void gen_table_adds(Gen *g, const Step *step, const char *table, const char *pointer,
                           const char *inputs) {
  const char *acc =
      out_declare(g->frame.out, format("%s *", step_code(g, step)->accumulator->c_type), "acc", pointer);
  gen_adds(g, step, (Site){format("%s->", acc), format("&%s->home", table), format("&%s->heap", table)},
           inputs);
}

static const char *gen_fold(Gen *g, const Step *step) {
  const Accumulator *accumulator = step_code(g, step)->accumulator;
  Frame outer = begin_function(g);
  const char *table = out_parameter(g->frame.out, "BeamTable *", "table"),
             *index = out_name(g->frame.out, "i"), *count = out_name(g->frame.out, "count");
  OPEN("for (int %s = 0, %s = %s->find(%s); %s < %s; %s++)", index, count, table, table, index, count, index);
  const char *type = accumulator->input ? c_type(g, accumulator->input) : NULL;
  const char *inputs =
      type ? out_declare(g->frame.out, type, "inputs", format("((%s *)%s->inputs)[%s]", type, table, index))
           : NULL;
  gen_table_adds(g, step, table, format("%s->accumulators[%s]", table, index), inputs);
  CLOSE();
  if (accumulator->input && accumulator->input->has_pointers) LINE("beam_batch_forget(%s);", table);
  if (accumulator->has_pointers) LINE("beam_table_tidy(%s);", table);
  const char *name = out_finish_shared(g->frame.out, "static BEAM_APART void", "fold");
  g->frame = outer;
  return name;
}

static const char *describe_pointers(Gen *g, const Accumulator *accumulator) {
  Strings fields = {0};
  vec_each (part, accumulator->parts)
    if (part.type && part.type->has_pointers)
      vec_push(&fields, format("{.offset = offsetof(%s, %s), .type = %s}", accumulator->c_type, part.value,
                               describe(g, part.type)));
  if (fields.count == 0) return "NULL";
  return format(
      "&(const BeamType){.kind = BEAM_KIND_TUPLE, .field_count = %d, .fields = (const BeamField[]){%s}}",
      fields.count, strings_join(fields, ", "));
}

static void describe_accumulator(Gen *g, const Step *step, Accumulator *accumulator) {
  Strings sums = {0};
  vec_each (part, accumulator->parts) {
    if (same(part.c_type, "BeamSum"))
      vec_push(&sums, format("offsetof(%s, %s)", accumulator->c_type, part.value));
    if (!same(part.c_type, "BeamMoments")) continue;
    vec_push(&sums, format("offsetof(%s, %s.terms)", accumulator->c_type, part.value));
    vec_push(&sums, format("offsetof(%s, %s.squares)", accumulator->c_type, part.value));
  }
  const char *pointers = describe_pointers(g, accumulator),
             *fold = accumulator->is_batched ? gen_fold(g, step) : "NULL";
  const char *input_size = accumulator->is_batched && accumulator->input
                               ? format("sizeof(%s)", c_type(g, accumulator->input))
                               : "0";
  accumulator->description = file_name(&g->file, format("accumulator_%d", step->id + 1));
  step_code(g, step)->fold = fold;
  file_add(&g->file, SECTION_FUNCTIONS,
           "static const BeamAccumulator %s = {\n    sizeof(%s), %s, %s, %d, %s, %s};\n",
           accumulator->description, accumulator->c_type, pointers,
           sums.count ? format("(const size_t[]){%s}", strings_join(sums, ", ")) : "NULL", sums.count,
           input_size, fold);
}

static void check_parameters(Gen *g, const Step *step) {
  vec_each (combiner, step->combine.combiners) {
    bool is_top = combiner->kind == COMBINER_TOP;
    if ((is_top || combiner->kind == COMBINER_QUANTILE) && !expr_is_literal(combiner->parameter))
      LINE("beam_check_range(&%s, \"%s\", (double)%s, 0, %s);", step_info(g, step),
           is_top ? "Top's count" : "the quantile", gen_expr(g, combiner->parameter), is_top ? "1e19" : "1");
  }
}

void init_combine(Gen *g, const Step *step) {
  file_include(&g->file, "keyed/combiners.h");
  file_include(&g->file, "keyed/table.h");
  Accumulator *accumulator = NEW(Accumulator, .is_holistic = has_sessions(step));
  StepCode *code = step_code(g, step);
  code->accumulator = accumulator;
  vec_each (combiner, step->combine.combiners)
    vec_push(&accumulator->parts, part_new(g, combiner, accumulator->parts.count + 1));
  choose_inputs(accumulator);
  accumulator->is_batched &= has_keys(step);
  declare_struct(g, step, accumulator);
  check_parameters(g, step);
  const char *arrangement = has_keys(step) ? "BEAM_GROUPED" : "BEAM_GLOBAL";
  if (accumulator->is_holistic) {
    declare_object(g, step, "BeamShuffle ", "shuffle", ".sink");
    LINE("beam_shuffle_init(&%s, &%s, %s);", code->object, step_info(g, step), arrangement);
  } else {
    declare_object(g, step, "BeamCombine ", "combine", ".shuffle.sink");
    describe_accumulator(g, step, accumulator);
    LINE("beam_combine_init(&%s, &%s, %s, &%s);", code->object, step_info(g, step), arrangement,
         accumulator->description);
  }
}

const char *shuffle_of(Gen *g, const Step *step) {
  return format(has_table(g, step) ? "&%s.shuffle" : "&%s", step_code(g, step)->object);
}

static const char *gen_inputs(Gen *g, const Accumulator *accumulator) {
  Strings values = {0};
  vec_each (part, accumulator->parts) {
    if (part.combiner->input) vec_push(&values, bare(gen_expr(g, part.combiner->input)));
    if (part.combiner->rank) vec_push(&values, bare(gen_named(g, part.combiner->rank, "rank")));
    if (!part_is_ranked(&part)) continue;
    const char *position = out_declare(g->frame.out, "BeamPosition", "position", "beam_position(cx)");
    vec_push(&values, format("{%s.lane, %s.bundle, %s.element}", position, position, position));
  }
  return values.count ? out_declare(g->frame.out, c_type(g, accumulator->input), "inputs",
                                    format("{%s}", strings_join(values, ", ")))
                      : NULL;
}

static void gen_keyed_update(Gen *g, const Step *step, const char *table, Encoded key, const char *inputs) {
  const StepCode *code = step_code(g, step);
  const char *at = out_declare(g->frame.out, "char *", "at",
                               format("beam_record_begin(&%s->keys, %s)", table,
                                      gen_room(g, key, (Encoded){0}, step_windows(step) ? 8 : 0)));
  gen_put_key(g, step, at, key);
  const char *stage = format("beam_table_stage(%s, %s)", table, at);
  if (code->accumulator->is_batched && inputs)
    LINE("((%s *)%s->inputs)[%s] = %s;", c_type(g, code->accumulator->input), table, stage,
         gen_owned(g, format("&%s->copies", table), code->accumulator->input, inputs));
  else
    LINE("%s;", stage);
  if (code->accumulator->is_batched) {
    bool has_copies = inputs && code->accumulator->input->has_pointers;
    LINE("if (beam_batch_is_full(%s)%s) %s(cx, %s);", table,
         has_copies ? format(" || beam_batch_is_heavy(%s)", table) : "", code->fold, table);
    return;
  }
  LINE("%s->find(%s);", table, table);
  gen_table_adds(g, step, table, format("%s->accumulators[0]", table), inputs);
}

void gen_combine_input(Gen *g, const Step *step) {
  const StepCode *code = step_code(g, step);
  const Accumulator *accumulator = code->accumulator;
  gen_block(g, step->combine.prepare);
  Encoded key = {0};
  if (step->combine.key)
    key = (Encoded){step->combine.key->type, gen_stored(g, step->combine.key, "key"), &whole_demand};
  const char *inputs = gen_inputs(g, accumulator);
  if (accumulator->is_holistic) {
    gen_record(g, step, key, (Encoded){accumulator->input, inputs, &whole_demand}, -1);
    return;
  }
  const char *table =
      out_declare(g->frame.out, "BeamTable *", "table", format("beam_table(cx, &%s)", code->object));
  if (has_keys(step))
    gen_keyed_update(g, step, table, key, inputs);
  else
    gen_table_adds(g, step, table, format("%s->only", table), inputs);
  if (accumulator->has_pointers && !accumulator->is_batched) LINE("beam_table_tidy(%s);", table);
  if (waits_for_time(step)) LINE("beam_took(cx, %s);", shuffle_of(g, step));
}

// Most keys have one accumulator, which is taken as it is.
static void gen_merges(Gen *g, const Step *step, const char *group, Site site, const char *acc) {
  const Accumulator *accumulator = step_code(g, step)->accumulator;
  LINE("if (%s.next < %s.end) beam_take_accumulator(cx, &%s, *%s.next++, &%s);", group, group,
       accumulator->description, group, acc);
  OPEN("for (; %s.next < %s.end; %s.next++)", group, group, group);
  const char *other = out_declare(g->frame.out, accumulator->c_type, "other", NULL);
  LINE("beam_take_accumulator(cx, &%s, *%s.next, &%s);", accumulator->description, group, other);
  vec_each (part, accumulator->parts) gen_merge(g, &part, site, format("%s.", other));
  if (step->combine.has_input) LINE("%s.has_input |= %s.has_input;", acc, other);
  CLOSE();
}

static void gen_late_adds(Gen *g, const Step *step, const char *group, Site site) {
  const Accumulator *accumulator = step_code(g, step)->accumulator;
  Type *type = accumulator->input;
  vec_each (part, accumulator->parts) gen_reserve(g, &part, site, format("%s.end - %s.next", group, group));
  OPEN("for (; %s.next < %s.end; %s.next++)", group, group, group);
  const char *inputs = type ? declare_zero(g, type, "inputs") : NULL;
  if (type)
    gen_take(g,
             out_declare(g->frame.out, "const char *", "at", c_record_value(step, format("*%s.next", group))),
             AS_VALUE, (Encoded){type, inputs, &whole_demand});
  gen_adds(g, step, site, inputs);
  CLOSE();
}

void gen_combine_loop(Gen *g, const Step *step) {
  const Accumulator *accumulator = step_code(g, step)->accumulator;
  Variable *key = step->combine.key_result;
  LoopMemory memory = {0};
  const char *group = has_keys(step) ? open_group_loop(g, step, &memory)
                                     : out_declare(g->frame.out, "BeamRecords", "group", "beam_records(cx)");
  if (!has_keys(step)) gen_result_stamp(g, step, NULL);
  if (key) key->c = gen_group_key(g, step, group, key->type, &whole_demand);
  g->frame.blame = (Blame){.step = step, .element = key ? key->c : NULL, .type = key ? key->type : NULL};
  const char *acc = out_declare(g->frame.out, accumulator->c_type, "acc", "{}");
  Site site = {format("%s.", acc), "&cx->arena", NULL};
  if (accumulator->is_holistic)
    gen_late_adds(g, step, group, site);
  else
    gen_merges(g, step, group, site, acc);
  g->frame.allocates = true;
  vec_each (part, accumulator->parts) gen_result(g, &part, site);
  if (step->combine.has_input) step->combine.has_input->c = format("%s.has_input", acc);
  gen_block(g, step->combine.finish);
  if (!has_keys(step)) return;
  end_loop_memory(g, memory, (Variables){0});
  CLOSE();
}
