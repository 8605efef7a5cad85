// Finds the look-ups in views whose keys follow from a stage's first element, so that a scout can fetch their
// memory ahead of the loop. A key is only a hint, so conditions on the way to it are ignored.
#include "plan/passes.h"

#include "support/map.h"

enum { MOST_LOOKUPS = 8, MOST_EFFORT = 200 };

typedef struct {
  Walker walker;
  Step *source;
  Map meanings; // the Expr that a variable or a collection's element stands for, and functions already seen
  int effort;   // spent on the current key
} Tracer;

static const char *name_of(const void *thing) { return format("%p", thing); }
static Expr *meaning_of(const Tracer *t, const void *thing) { return map_get(&t->meanings, name_of(thing)); }

static void bind(Tracer *t, const Variable *variable, Expr *meaning) {
  if (variable && !variable->is_mutable) map_put(&t->meanings, name_of(variable), meaning);
}

// Sees through names, blocks, and fields of records that were just made.
static Expr *unwrapped(Tracer *t, Expr *expr) {
  while (t->effort++ < MOST_EFFORT) {
    Expr *base = expr->kind == EXPR_FIELD ? unwrapped(t, operand(expr, 0)) : NULL;
    Expr *next = expr->kind == EXPR_VARIABLE                        ? meaning_of(t, expr->variable)
                 : expr->kind == EXPR_BLOCK && expr->operands.count ? operand(expr, 0)
                 : base && base->kind == EXPR_STRUCT                ? operand(base, expr->field)
                                                                    : NULL;
    if (!next) break;
    expr = next;
  }
  return expr;
}

static bool is_harmless(const Expr *expr) {
  if (expr->kind != EXPR_BUILTIN)
    return expr->kind == EXPR_FIELD || expr->kind == EXPR_STRUCT || expr->kind == EXPR_SOME;
  const Builtin *row = expr->builtin;
  bool may_be_huge = same(row->name, "replace") || same(row->name, "join");
  return row->shape == BUILTIN_PURE && !row->need && !row->has_effect && !expr->type->has_containers &&
         !may_be_huge;
}

// `expr` in terms of the stage's first element, or NULL.
static Expr *traced(Tracer *t, Expr *expr) {
  expr = unwrapped(t, expr);
  if (expr_is_literal(expr)) return expr;
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable == t->source->scouted || expr->variable->kind == VARIABLE_GLOBAL
               ? expr_variable(expr->span, expr->variable)
               : NULL;
  if (t->effort >= MOST_EFFORT || !is_harmless(expr)) return NULL;
  Expr *copy = duplicate(expr, sizeof *expr);
  copy->operands = (Exprs){0};
  copy->shares = false;
  vec_each (part, expr->operands) {
    Expr *known = traced(t, part);
    if (!known) return NULL;
    vec_push(&copy->operands, known);
  }
  return copy;
}

static void note_lookup(Tracer *t, Expr *dict, Expr *key) {
  if (dict->type->kind != TYPE_DICT || t->source->lookups.count == MOST_LOOKUPS) return;
  t->effort = 0;
  dict = unwrapped(t, dict);
  if (dict->kind == EXPR_VARIABLE && dict->variable->kind == VARIABLE_VIEW && (key = traced(t, key)))
    vec_push(&t->source->lookups, ((Lookup){dict->variable, key}));
}

static void enter_function(Tracer *t, const Expr *call) {
  Function *function = call->function;
  if (!function->body || meaning_of(t, function)) return;
  map_put(&t->meanings, name_of(function), function->body);
  for (int i = 0; i < call->operands.count; i++) bind(t, function->parameters.items[i], operand(call, i));
  walk_expr(&t->walker, function->body);
}

static bool trace_expr(Walker *walker, Expr *expr) {
  Tracer *t = (Tracer *)walker;
  if (expr->kind == EXPR_BLOCK) walk_block(walker, expr->block.statements);
  vec_each (part, expr->operands) walk_expr(walker, part);
  if (expr->kind == EXPR_INDEX || expr->kind == EXPR_GET) note_lookup(t, operand(expr, 0), operand(expr, 1));
  if (expr->kind == EXPR_BUILTIN && same(expr->builtin->name, "in"))
    note_lookup(t, operand(expr, 1), operand(expr, 0));
  if (expr->kind == EXPR_CALL) enter_function(t, expr);
  return false; // its parts have gone first, so that their names are known
}

static bool trace_stmt(Walker *walker, Stmt *stmt) {
  Tracer *t = (Tracer *)walker;
  if (stmt->kind == STMT_LET) bind(t, stmt->variable, stmt->value);
  if (stmt->kind == STMT_EMIT) map_put(&t->meanings, name_of(stmt->output), stmt->value);
  return true;
}

static bool gives_records(const Step *source) {
  return source->kind == STEP_READ || source->kind == STEP_SPOOL ||
         (source->kind == STEP_SORT && !step_windows(source));
}

void foresee_lookups(const Stage *stage) {
  Step *source = stage->source;
  bool uses_views = false;
  vec_each (step, stage->steps) uses_views |= step->needs.views.count > 0;
  if (!uses_views || !gives_records(source)) return;
  Tracer t = {{trace_expr, trace_stmt}, source};
  source->scouted = variable_new(VARIABLE_BORROWED, "element", step_output(source)->type);
  map_put(&t.meanings, name_of(step_output(source)), expr_variable(source->span, source->scouted));
  vec_each (step, stage->steps) {
    if (step->inputs.count == 0) continue; // a reader's handler
    Expr *element = NULL;
    vec_each (input, step->inputs)
      if (!element && type_same(input->type, step_input(step)->type)) element = meaning_of(&t, input);
    bind(&t, step->element, element);
    if (step->kind != STEP_PARDO && !step_is_barrier(step))
      vec_each (output, step->outputs)
        if (type_same(output->type, step_input(step)->type) && !output->is_failures)
          map_put(&t.meanings, name_of(output), element);
    walk_step(&t.walker, step);
  }
}
