// How each kind of combiner adds a value, merges two accumulators and gives its result.
#include "codegen/accumulator.h"

static Type *triple(Type *a, Type *b, Type *c) {
  const Field fields[] = {{.type = a}, {.type = b}, {.type = c}};
  return type_tuple((Fields){duplicate(fields, sizeof fields), 3, 3});
}

Type *position_type(void) { return triple(&type_int, &type_int, &type_int); }

static bool is_extreme(const Combiner *combiner) {
  return combiner->kind == COMBINER_MIN || combiner->kind == COMBINER_MAX;
}

// The type of a value once any null has been skipped.
static Type *value_type(const Combiner *combiner) {
  return combiner_skips_nulls(combiner) ? type_required(combiner->input->type) : combiner->input->type;
}

static Type *rank_type(const Combiner *combiner) {
  if (!combiner->rank) return value_type(combiner);
  return is_extreme(combiner) ? type_required(combiner->rank->type) : combiner->rank->type;
}

// Without a rank, equal values differ only if they hold 0.0 and -0.0.
bool part_is_ranked(const Part *part) {
  const Combiner *combiner = part->combiner;
  if (!is_extreme(combiner)) return combiner->kind == COMBINER_TOP;
  return combiner->rank || (value_type(combiner)->has_floats && !type_is_scalar(value_type(combiner)));
}

bool part_is_holistic(const Part *part) {
  return part->combiner->kind == COMBINER_TO_LIST || part->combiner->kind == COMBINER_QUANTILE;
}

static Type *entry_type(const Combiner *combiner) {
  return triple(rank_type(combiner), position_type(), value_type(combiner));
}

static Type *member_type(const Part *part) {
  const Combiner *combiner = part->combiner;
  switch (combiner->kind) {
  case COMBINER_SUM:
  case COMBINER_MEAN:
  case COMBINER_STDDEV: return NULL;
  case COMBINER_COUNT: return &type_int;
  case COMBINER_MIN:
  case COMBINER_MAX: return type_maybe(part_is_ranked(part) ? entry_type(combiner) : value_type(combiner));
  case COMBINER_TOP: return type_list(entry_type(combiner));
  case COMBINER_COUNT_DISTINCT: return type_dict(value_type(combiner), &type_bool);
  case COMBINER_TO_LIST: return type_list(value_type(combiner));
  case COMBINER_QUANTILE: return type_list(&type_float);
  case COMBINER_REDUCE:
  case COMBINER_CUSTOM: return type_maybe(combiner->accumulator->type);
  }
  __builtin_unreachable();
}

Part part_new(Gen *g, const Combiner *combiner, int number) {
  static const char *const names[] = {"count", "sum",  "min",  "max",    "sum",     "moments",
                                      "top",   "seen", "list", "values", "reduced", "custom"};
  Part part = {combiner, format("%s_%d", names[combiner->kind], number),
               combiner->kind == COMBINER_MEAN ? format("count_%d", number) : NULL};
  part.type = member_type(&part);
  part.c_type = part.type                                  ? c_type(g, part.type)
                : combiner->kind == COMBINER_STDDEV        ? "BeamMoments"
                : value_type(combiner)->kind == TYPE_FLOAT ? "BeamSum"
                                                           : "BeamIntSum";
  return part;
}

static const char *heap_of(Site site) { return site.heap ? site.heap : "&cx->arena"; }
static bool sums_floats(const Part *part) { return same(part->c_type, "BeamSum"); }

static const char *direction_of(Gen *g, const Combiner *combiner) {
  return is_extreme(combiner) ? (combiner->kind == COMBINER_MAX ? "1" : "-1")
                              : format("(%s ? -1 : 1)", gen_expr(g, combiner->reverse));
}

// A condition that `a` comes before `b` in the order of keys, where both can have their addresses taken.
static const char *c_precedes(Gen *g, Type *type, const char *a, const char *b, bool parts_zeros) {
  if (type->kind == TYPE_FLOAT)
    return format(parts_zeros ? "beam_float_precedes(%s, %s)" : "beam_float_precedes(%s + 0.0, %s + 0.0)", a,
                  b);
  if (type->kind == TYPE_STRING) return format("beam_string_compare(%s, %s) < 0", a, b);
  return type_is_scalar(type) ? format("%s < %s", a, b)
                              : format("beam_order(%s, &%s, &%s) < 0", describe(g, type), a, b);
}

static const char *c_beats(Gen *g, const Part *part, const char *a, const char *b) {
  const Combiner *combiner = part->combiner;
  const char *low = combiner->kind == COMBINER_MAX ? b : a, *high = combiner->kind == COMBINER_MAX ? a : b;
  if (!part_is_ranked(part)) return c_precedes(g, value_type(combiner), low, high, true);
  low = format("%s._0", low);
  high = format("%s._0", high);
  return format("%s || (!(%s) && %s)", c_precedes(g, rank_type(combiner), low, high, false),
                c_precedes(g, rank_type(combiner), high, low, false),
                c_precedes(g, position_type(), format("%s._1", a), format("%s._1", b), false));
}

static void gen_keep_best(Gen *g, const Part *part, Site site, const char *member, const char *candidate) {
  OPEN("if (!%s.present || %s)", member, c_beats(g, part, candidate, format("%s.value", member)));
  LINE("%s = (%s){%s, true};", member, part->c_type,
       site.heap ? gen_owned(g, site.heap, part->type->item, candidate) : candidate);
  CLOSE();
}

static void gen_top_add(Gen *g, const Part *part, Site site, const char *member, const char *entry) {
  const Combiner *combiner = part->combiner;
  const char *limit = gen_expr(g, combiner->parameter), *direction = direction_of(g, combiner),
             *rank = format("%s._0", entry);
  const char *worst = format("BEAM_ITEMS(%s, %s)->_0", c_type(g, part->type->item), member);
  LINE("if (%s.count < %s || (%s.count && !(%s > 0 ? %s : %s)))", member, limit, member, direction,
       c_precedes(g, rank_type(combiner), rank, worst, false),
       c_precedes(g, rank_type(combiner), worst, rank, false));
  LINE("  beam_top_add(%s, %s, &%s, &%s, %s, %s);", heap_of(site), describe(g, part->type), member, entry,
       limit, direction);
}

// Runs a user's function of two values in the accumulator's arena, so that its result can stay there.
static void gen_user_update(Gen *g, const Part *part, Site site, const char *member, Expr *update,
                            Variable *given, const char *value) {
  const Combiner *combiner = part->combiner;
  bool swaps = site.heap && part->type->has_pointers;
  if (swaps) LINE("beam_swap_arena(cx, %s);", site.heap);
  given->c = swaps ? gen_owned(g, "&cx->arena", given->type, value) : value;
  bool starts_from_value = given == combiner->other;
  if (starts_from_value) OPEN("if (%s.present)", member);
  const char *current = starts_from_value ? format("%s.value", member)
                                          : format("%s.present ? %s.value : %s", member, member,
                                                   gen_expr(g, combiner->parameter));
  combiner->accumulator->c =
      out_declare(g->frame.out, c_type(g, combiner->accumulator->type), "accumulator", current);
  LINE("%s.value = %s;", member, bare(gen_expr(g, update)));
  if (starts_from_value) {
    ELSE();
    LINE("%s.value = %s;", member, given->c);
    CLOSE();
  }
  LINE("%s.present = true;", member);
  if (swaps) LINE("beam_swap_arena(cx, %s);", site.heap);
}

static const char *gen_entry(Gen *g, const Part *part, Input input) {
  if (!part_is_ranked(part)) return input.value;
  return out_declare(
      g->frame.out, c_type(g, entry_type(part->combiner)), "entry",
      format("{%s, %s, %s}", input.rank ? input.rank : input.value, input.position, input.value));
}

static void gen_add_present(Gen *g, const Part *part, Site site, Input input) {
  const Combiner *combiner = part->combiner;
  const char *member = format("%s%s", site.prefix, part->value);
  if (part->count) LINE("%s%s++;", site.prefix, part->count);
  switch (combiner->kind) {
  case COMBINER_COUNT: LINE("%s++;", member); break;
  case COMBINER_SUM:
  case COMBINER_MEAN:
    if (sums_floats(part))
      LINE("beam_sum_add(%s, &%s, %s);", site.home, member, input.value);
    else
      LINE("%s += %s;", member, input.value);
    break;
  case COMBINER_STDDEV:
    LINE("beam_moments_add_%s(%s, &%s, %s);", scalar_word(value_type(combiner)), site.home, member,
         input.value);
    break;
  case COMBINER_MIN:
  case COMBINER_MAX: gen_keep_best(g, part, site, member, gen_entry(g, part, input)); break;
  case COMBINER_TOP: gen_top_add(g, part, site, member, gen_entry(g, part, input)); break;
  case COMBINER_COUNT_DISTINCT:
    LINE("beam_set_add(%s, %s, &%s, &%s);", heap_of(site), describe(g, part->type), member, input.value);
    break;
  case COMBINER_TO_LIST:
  case COMBINER_QUANTILE:
    LINE("BEAM_ITEMS(%s, %s)[%s.count++] = %s%s;", c_type(g, part->type->item), member, member,
         combiner->kind == COMBINER_QUANTILE ? "(double)" : "", input.value);
    break;
  case COMBINER_REDUCE:
    gen_user_update(g, part, site, member, combiner->merge, combiner->other, input.value);
    break;
  case COMBINER_CUSTOM:
    gen_user_update(g, part, site, member, combiner->add, combiner->item, input.value);
    break;
  }
}

void gen_reserve(Gen *g, const Part *part, Site site, const char *count) {
  if (part_is_holistic(part))
    LINE("%s%s.items = beam_list_new(cx, sizeof(%s), %s).items;", site.prefix, part->value,
         c_type(g, part->type->item), count);
}

static const char *skip_null(Strings *tests, const Expr *expr, const char *value) {
  if (!expr || expr->type->kind != TYPE_OPTIONAL) return value;
  vec_push(tests, format("%s.present", value));
  return format("%s.value", value);
}

void gen_add(Gen *g, const Part *part, Site site, Input input) {
  Strings tests = {0};
  if (combiner_skips_nulls(part->combiner)) {
    input.value = skip_null(&tests, part->combiner->input, input.value);
    input.rank = skip_null(&tests, part->combiner->rank, input.rank);
    OPEN("if (%s)", strings_join(tests, " && "));
  }
  gen_add_present(g, part, site, input);
  if (tests.count) CLOSE();
}

static void gen_merge_items(Gen *g, const Part *part, Site site, const char *member, const char *other) {
  const char *items = part->type->kind == TYPE_DICT
                          ? store(g, type_list(part->type->item), "items",
                                  format("%s ? %s->pairs : (BeamList){}", other, other))
                          : other;
  const char *index = out_name(g->frame.out, "i");
  OPEN("for (int64_t %s = 0; %s < %s.count; %s++)", index, index, items, index);
  const char *item = format("BEAM_ITEMS(%s, %s)[%s]", c_type(g, part->type->item), items, index);
  if (part->type->kind == TYPE_DICT)
    LINE("beam_dict_insert(cx, %s, &%s, &%s);", describe(g, part->type), member, item);
  else
    gen_top_add(g, part, site, member, item);
  CLOSE();
}

void gen_merge(Gen *g, const Part *part, Site site, const char *other_prefix) {
  const Combiner *combiner = part->combiner;
  const char *member = format("%s%s", site.prefix, part->value),
             *other = format("%s%s", other_prefix, part->value);
  if (part->count) LINE("%s%s += %s%s;", site.prefix, part->count, other_prefix, part->count);
  if (combiner->kind == COMBINER_STDDEV || sums_floats(part)) {
    LINE("beam_%s_merge(%s, &%s, &%s);", sums_floats(part) ? "sum" : "moments", site.home, member, other);
  } else if (!part->type || combiner->kind == COMBINER_COUNT) {
    LINE("%s += %s;", member, other);
  } else if (part->type->kind != TYPE_OPTIONAL) {
    gen_merge_items(g, part, site, member, other);
  } else {
    OPEN("if (%s.present)", other);
    if (is_extreme(combiner))
      gen_keep_best(g, part, site, member, format("%s.value", other));
    else
      gen_user_update(g, part, site, member, combiner->merge, combiner->other, format("%s.value", other));
    CLOSE();
  }
}

static const char *gen_sum_result(Gen *g, const Part *part, const char *member) {
  if (sums_floats(part)) return format("beam_sum_result(&%s)", member);
  const char *sum = declare_zero(g, &type_int, "sum");
  gen_check(g, format("beam_int_sum_result(cx, %s, &%s)", member, sum), &part->combiner->span);
  return sum;
}

static const char *gen_stddev(Gen *g, const Part *part, const char *member) {
  const char *result = declare_zero(g, part->combiner->result->type, "stddev");
  LINE("%s.present = %s.count > 1;", result, member);
  gen_check(g, format("(!%s.present || beam_moments_stddev(cx, &%s, &%s.value))", result, member, result),
            &part->combiner->span);
  return result;
}

static const char *gen_extract(Gen *g, const Combiner *combiner, const char *member) {
  combiner->accumulator->c =
      out_declare(g->frame.out, c_type(g, combiner->accumulator->type), "accumulator",
                  format("%s.present ? %s.value : %s", member, member, gen_expr(g, combiner->parameter)));
  return gen_expr(g, combiner->extract);
}

// The result, given that there is one.
static const char *gen_value(Gen *g, const Part *part, const char *member, const char *count) {
  const Combiner *combiner = part->combiner;
  switch (combiner->kind) {
  case COMBINER_COUNT:
  case COMBINER_TO_LIST: return member;
  case COMBINER_SUM: return gen_sum_result(g, part, member);
  case COMBINER_MEAN:
    return format(sums_floats(part) ? "beam_sum_mean(&%s, %s)" : "beam_int_mean(%s, %s)", member, count);
  case COMBINER_STDDEV: return gen_stddev(g, part, member);
  case COMBINER_MIN:
  case COMBINER_MAX:
  case COMBINER_REDUCE: return format("%s.value%s", member, part_is_ranked(part) ? "._2" : "");
  case COMBINER_TOP:
    return format("beam_top_values(cx, %s, %s, %s)", describe(g, part->type), member,
                  bare(direction_of(g, combiner)));
  case COMBINER_COUNT_DISTINCT: return format("beam_dict_length(%s)", member);
  case COMBINER_QUANTILE: return format("beam_quantile(%s, %s)", member, gen_expr(g, combiner->parameter));
  case COMBINER_CUSTOM: return gen_extract(g, combiner, member);
  }
  __builtin_unreachable();
}

void gen_result(Gen *g, const Part *part, Site site) {
  Variable *result = part->combiner->result;
  const char *member = format("%s%s", site.prefix, part->value),
             *count = part->count ? format("%s%s", site.prefix, part->count) : NULL;
  const char *value = gen_value(g, part, member, count);
  if (part->combiner->needs_input && result->type->kind == TYPE_OPTIONAL) {
    const char *is_present =
        count ? count : format(part->type->kind == TYPE_LIST ? "%s.count" : "%s.present", member);
    value = format("%s ? %s : (%s){}", is_present, c_optional(g, result->type, value, "true"),
                   c_type(g, result->type));
  }
  result->c = store(g, result->type, "result", value);
}
