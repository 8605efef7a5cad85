// Finds which parts of each collection's elements are used, so that a shuffle carries no others.
// Everything is still evaluated, and so still fails where it would.
#include "plan/passes.h"

static Demand whole = {.is_whole = true};

Demand *demand_part(Demand *demand, int index) {
  return !demand || demand->is_whole ? demand : demand->parts ? demand->parts[index] : NULL;
}

static int part_count(Type *type) {
  return type_required(type)->kind == TYPE_LIST ? 1 : type_required(type)->fields.count;
}

static Type *part_type(Type *type, int index) {
  return type_required(type)->kind == TYPE_LIST ? type_required(type)->item
                                                : type_field(type_required(type), index);
}

static Demand *with_part(Type *type, int index, Demand *part) {
  if (part && type_required(type)->is_open && index == type_declared_count(type_required(type)))
    part = &whole;
  Demand *demand = NEW(Demand, .parts = allocate(sizeof(Demand *) * (size_t)part_count(type)));
  demand->parts[index] = part;
  return demand;
}

// Neither argument changes, so demands can be shared.
static Demand *unite(Type *type, Demand *a, Demand *b) {
  if (!a || a == b || (b && (b->is_whole || (!a->is_whole && !a->parts)))) return b;
  if (!b || a->is_whole || !b->parts) return a;
  Demand *both = with_part(type, 0, NULL);
  for (int i = 0; i < part_count(type); i++)
    both->parts[i] = unite(part_type(type, i), a->parts[i], b->parts[i]);
  return both;
}

static Demand *existence(void) { return NEW(Demand, .is_whole = false); }

static void demand_block(Block block);

static void demand_expr(Expr *expr, Demand *demand) {
  if (!expr) return;
  ExprKind kind = expr->kind;
  bool is_length =
      kind == EXPR_BUILTIN && same(expr->builtin->name, "len") && operand(expr, 0)->type->kind == TYPE_LIST;
  if (kind == EXPR_VARIABLE) expr->variable->demand = unite(expr->type, expr->variable->demand, demand);
  for (int i = expr->operands.count - 1; i >= 0; i--) {
    Expr *child = operand(expr, i);
    Demand *needed = &whole;
    if (kind == EXPR_FIELD)
      needed = demand ? with_part(child->type, expr->field, demand) : NULL;
    else if (kind == EXPR_STRUCT)
      needed = demand_part(demand, i);
    else if (kind == EXPR_BLOCK || kind == EXPR_SOME || (kind == EXPR_CONDITIONAL && i > 0))
      needed = demand;
    else if (kind == EXPR_PRESENT_VALUE || kind == EXPR_UNWRAP)
      needed = demand ? demand : existence();
    else if (kind == EXPR_IS_PRESENT || is_length)
      needed = existence();
    else if (kind == EXPR_INDEX && i == 0 && child->type->kind == TYPE_LIST)
      needed = with_part(child->type, 0, demand);
    else if (kind == EXPR_CALL && expr->function->body)
      needed = expr->function->parameters.items[i]->demand;
    demand_expr(child, needed);
  }
  if (kind == EXPR_BLOCK) demand_block(expr->block.statements);
}

// Backwards, so that a name's uses are seen before the value that it is given.
static void demand_block(Block block) {
  for (int i = block.count - 1; i >= 0; i--) {
    const Stmt *stmt = block.items[i];
    demand_block(stmt->body);
    demand_block(stmt->otherwise);
    Demand *needed = &whole;
    if (stmt->kind == STMT_LET && !stmt->variable->is_mutable)
      needed = stmt->variable->demand;
    else if (stmt->kind == STMT_FOR && stmt->value->kind != EXPR_RANGE)
      needed = with_part(stmt->value->type, 0, stmt->variable->demand);
    else if (stmt->kind == STMT_EMIT)
      needed = stmt->output->demand;
    else if (stmt->kind == STMT_EXPRESSION)
      needed = NULL;
    else if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_PUSH)
      demand_expr(stmt->place, &whole);
    demand_expr(stmt->value, needed);
  }
}

static void demand_in_combine(const Step *step) {
  demand_expr(step->combine.key, &whole);
  vec_each (combiner, step->combine.combiners) {
    demand_expr(combiner->input, &whole);
    demand_expr(combiner->rank, &whole);
  }
  demand_block(step->combine.prepare);
}

static void demand_in_writer(const Step *step) {
  demand_expr(step->write.by, &whole);
  demand_expr(step->write.value, &whole);
}

Demand *demand_of_group_values(const Step *step, int side) {
  Demand *values = demand_part(step_output(step)->demand, 1);
  if (step->join != JOIN_NONE) return demand_part(values, side);
  return demand_part(step->is_cogroup ? demand_part(values, side) : values, 0);
}

Expr *demand_of_sort(const Step *sort) {
  Steps consumers = step_output(sort)->consumers;
  bool is_limited = consumers.count == 1 && consumers.items[0]->kind == STEP_LIMIT && !step_windows(sort);
  return is_limited ? consumers.items[0]->limit : NULL;
}

static void demand_in_group(const Step *step) {
  for (int side = 0; side < step->inputs.count; side++) {
    Collection *input = step->inputs.items[side];
    Demand *pair = with_part(input->type, 1, demand_of_group_values(step, side));
    pair->parts[0] = &whole;
    input->demand = unite(input->type, input->demand, pair);
  }
}

// What the step's own code needs of its element.
static Demand *demand_in_step(Step *step) {
  if (step->kind == STEP_PARDO)
    demand_block(step->pardo.body);
  else if (step->kind == STEP_COMBINE)
    demand_in_combine(step);
  else if (step->kind == STEP_PARTITION)
    demand_expr(step->index, &whole);
  else if (step->kind == STEP_TIMESTAMPS)
    demand_expr(step->clock.time, &whole);
  else if (step->kind == STEP_TIMELINE)
    return with_part(step->element->type, 0, &whole);
  else if (step->kind == STEP_SORT)
    demand_expr(step->sort.key, &whole);
  else if (step->kind == STEP_VIEW || step->kind == STEP_TRY)
    return &whole;
  else if (step->kind == STEP_WRITE)
    demand_in_writer(step);
  return step->element->demand;
}

void find_demands(Program *program) {
  vec_each (function, program->functions)
    demand_expr(function->body, &whole); // a callee comes before its callers
  for (int i = program->steps.count - 1; i >= 0; i--) {
    Step *step = program->steps.items[i];
    if (step->kind == STEP_GROUP) demand_in_group(step);
    if (step->kind == STEP_GROUP || step->inputs.count == 0) continue;
    Demand *demand = demand_in_step(step);
    bool passes_element_on = step->kind != STEP_PARDO && step->kind != STEP_COMBINE && step->kind != STEP_TRY;
    vec_each (output, step->outputs)
      if (passes_element_on) demand = unite(output->type, demand, output->demand);
    vec_each (input, step->inputs) input->demand = unite(input->type, input->demand, demand);
  }
  vec_each (step, program->steps) {
    bool is_pruned = step_is_barrier(step) && step->kind != STEP_COMBINE;
    vec_each (input, step->inputs) is_pruned |= input->is_pruned && step->kind != STEP_COMBINE;
    vec_each (output, step->outputs) output->is_pruned = is_pruned;
  }
}
