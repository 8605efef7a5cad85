// Marks where a list or dict gets a second name, so that `xs[i] = v` and `xs = xs[a:b]` can otherwise change
// it in place.
//
// A read shares its value unless it only looks at it, or is the variable's last use and so moves it. The walk
// runs backwards, keeping the variables that are still to be read. Other programs need no marks.
#include "plan/passes.h"

#include <assert.h>

enum { ALL_FIELDS = -1 };

typedef struct {
  const Variable *variable;
  int field;
} Read;
typedef Vec(Read) Reads;

typedef struct Exit {
  struct Exit *outer;
  const Expr *block; // NULL for a loop
  Reads live;
} Exit;

typedef struct {
  Walker walker;
  Reads live;
  Exit *exits;
  bool overwrites;
} Sharing;

static bool is_path(const Expr *expr) {
  return expr->kind == EXPR_FIELD || expr->kind == EXPR_PRESENT_VALUE || expr->kind == EXPR_UNWRAP;
}

// The variable and first field that `expr` lies in; no variable if it is a temporary.
static Read read_of(const Expr *expr) {
  int field = ALL_FIELDS;
  for (; is_path(expr) || expr->kind == EXPR_INDEX; expr = operand(expr, 0))
    field = expr->kind == EXPR_FIELD ? expr->field : ALL_FIELDS;
  return (Read){expr->kind == EXPR_VARIABLE && expr->type->has_containers ? expr->variable : NULL, field};
}

static bool is_live(Reads live, Read read) {
  vec_each (later, live)
    if (later.variable == read.variable &&
        (later.field == read.field || later.field == ALL_FIELDS || read.field == ALL_FIELDS))
      return true;
  return false;
}

static void make_live(Reads *live, Read read) {
  vec_each (later, *live)
    if (later.variable == read.variable && (later.field == read.field || later.field == ALL_FIELDS)) return;
  if (read.variable) vec_push(live, read);
}

static Reads without(Reads live, Read dead) {
  Reads kept = {0};
  vec_each (read, live)
    if (read.variable != dead.variable || (dead.field != ALL_FIELDS && dead.field != read.field))
      vec_push(&kept, read);
  return kept;
}

static Reads copy_of(Reads live) { return without(live, (Read){0}); }

static void unite(Reads *live, Reads other) {
  vec_each (read, other) make_live(live, read);
}

static void visit_block(Sharing *s, Block block);
static void visit(Sharing *s, Expr *expr, bool escapes);

static bool calls(const Expr *expr, const char *builtin) {
  return expr->kind == EXPR_BUILTIN && same(expr->builtin->name, builtin);
}

static bool only_looks(const Expr *parent, int index) {
  if (parent->kind == EXPR_INDEX || parent->kind == EXPR_GET || calls(parent, "$shrink")) return index == 0;
  if (parent->kind == EXPR_CALL && parent->function->overwrites) return false;
  return is_path(parent) ||
         (parent->kind != EXPR_BLOCK && parent->kind != EXPR_CONDITIONAL && !parent->type->has_containers);
}

static void visit_place(Sharing *s, Expr *expr, bool escapes) {
  Read read = read_of(expr);
  bool is_item = false;
  Expr *base = expr;
  for (; is_path(base) || base->kind == EXPR_INDEX; base = operand(base, 0))
    is_item |= base->kind == EXPR_INDEX;
  bool moves =
      !is_item && (!read.variable || (read.variable->kind == VARIABLE_LOCAL && !is_live(s->live, read)));
  bool is_frozen =
      read.variable && (read.variable->kind == VARIABLE_GLOBAL || read.variable->kind == VARIABLE_VIEW);
  expr->shares = escapes && expr->type->has_containers && !moves && !is_frozen;
  make_live(&s->live, read);
  for (; expr != base; expr = operand(expr, 0))
    if (expr->kind == EXPR_INDEX) visit(s, operand(expr, 1), true);
  if (base->kind != EXPR_VARIABLE) visit(s, base, true);
}

static void visit_conditional(Sharing *s, Expr *expr) {
  Reads after = copy_of(s->live);
  visit(s, operand(expr, 1), true);
  Reads then = s->live;
  s->live = after;
  visit(s, operand(expr, 2), true);
  unite(&s->live, then);
  visit(s, operand(expr, 0), false);
}

// What a built-in gives may be an item of something else, unless it is only its list grown or shrunk.
static bool may_be_item(const Expr *expr) {
  return expr->kind == EXPR_GET ||
         (expr->kind == EXPR_BUILTIN && !calls(expr, "+") && !calls(expr, "$shrink"));
}

static void visit(Sharing *s, Expr *expr, bool escapes) {
  if (!expr) return;
  if (expr->kind == EXPR_VARIABLE || is_path(expr) || expr->kind == EXPR_INDEX) {
    visit_place(s, expr, escapes);
  } else if (expr->kind == EXPR_CONDITIONAL) {
    visit_conditional(s, expr);
  } else {
    expr->shares = escapes && expr->type->has_containers && may_be_item(expr);
    Exit *outer = s->exits;
    if (expr->kind == EXPR_BLOCK) s->exits = NEW(Exit, outer, expr, copy_of(s->live));
    for (int i = 0; i < expr->operands.count; i++)
      if (only_looks(expr, i)) make_live(&s->live, read_of(operand(expr, i)));
    for (int i = expr->operands.count - 1; i >= 0; i--) visit(s, operand(expr, i), !only_looks(expr, i));
    if (expr->kind == EXPR_BLOCK) visit_block(s, expr->block.statements);
    s->exits = outer;
  }
}

static bool note_read(Walker *walker, Expr *expr) {
  if (expr->kind == EXPR_VARIABLE) make_live(&((Sharing *)walker)->live, read_of(expr));
  return true;
}

static bool forget_declared(Walker *walker, Stmt *stmt) {
  Sharing *s = (Sharing *)walker;
  if (stmt->kind == STMT_LET && stmt->variable->type->has_containers)
    s->live = without(s->live, (Read){stmt->variable, ALL_FIELDS});
  return true;
}

// All that a loop reads from outside may be read again by its next turn.
static void visit_loop(Sharing *s, Stmt *loop) {
  s->walker = (Walker){.on_expr = note_read};
  walk_block(&s->walker, loop->body);
  if (loop->kind == STMT_WHILE) walk_expr(&s->walker, loop->value);
  s->walker = (Walker){.on_stmt = forget_declared};
  walk_block(&s->walker, loop->body);
  Exit exit = {s->exits, NULL, copy_of(s->live)};
  s->exits = &exit;
  visit_block(s, loop->body);
  s->exits = exit.outer;
  unite(&s->live, exit.live);
  visit(s, loop->value, true);
}

static void visit_jump(Sharing *s, const Stmt *stmt) {
  const Exit *exit = s->exits;
  assert(exit); // the checker allows a jump only inside a loop or a function
  while (exit->outer && exit->block != (stmt->kind == STMT_RETURN ? stmt->from : NULL)) exit = exit->outer;
  s->live = copy_of(exit->live);
  visit(s, stmt->value, true);
}

static void visit_if(Sharing *s, const Stmt *stmt) {
  Reads after = copy_of(s->live);
  visit_block(s, stmt->body);
  Reads then = s->live;
  s->live = after;
  visit_block(s, stmt->otherwise);
  unite(&s->live, then);
  visit(s, stmt->value, false);
}

static void visit_change(Sharing *s, const Stmt *stmt) {
  const Expr *place = stmt->place;
  bool replaces =
      stmt->kind == STMT_ASSIGN && (place->kind == EXPR_VARIABLE ||
                                    (place->kind == EXPR_FIELD && operand(place, 0)->kind == EXPR_VARIABLE));
  if (!replaces)
    visit(s, stmt->place, false);
  else if (read_of(place).variable)
    s->live = without(s->live, read_of(place));
  visit(s, stmt->value, true);
}

static void visit_block(Sharing *s, Block block) {
  for (int i = block.count - 1; i >= 0; i--) {
    Stmt *stmt = block.items[i];
    if (stmt->kind == STMT_LET) forget_declared(&s->walker, stmt);
    if (stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE)
      visit_loop(s, stmt);
    else if (stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE || stmt->kind == STMT_RETURN)
      visit_jump(s, stmt);
    else if (stmt->kind == STMT_IF)
      visit_if(s, stmt);
    else if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_PUSH)
      visit_change(s, stmt);
    else
      visit(s, stmt->value, stmt->kind != STMT_EXPRESSION);
  }
}

static bool is_same_place(const Expr *a, const Expr *b) {
  if (a->kind != b->kind) return false;
  if (a->kind == EXPR_VARIABLE) return a->variable == b->variable;
  return a->kind == EXPR_FIELD && a->field == b->field && is_same_place(operand(a, 0), operand(b, 0));
}

static bool find_overwrite(Walker *walker, Stmt *stmt) {
  if (stmt->kind != STMT_ASSIGN && stmt->kind != STMT_PUSH) return true;
  Expr *value = stmt->value;
  if (stmt->kind == STMT_ASSIGN && calls(value, "$slice") && value->type->kind == TYPE_LIST &&
      is_same_place(stmt->place, operand(value, 0)))
    value->builtin = builtin_find("$shrink");
  ((Sharing *)walker)->overwrites |= calls(value, "$shrink");
  for (const Expr *place = stmt->place; place->kind != EXPR_VARIABLE; place = operand(place, 0))
    ((Sharing *)walker)->overwrites |= place->kind == EXPR_INDEX;
  return true;
}

static bool find_overwriting_call(Walker *walker, Expr *expr) {
  ((Sharing *)walker)->overwrites |= expr->kind == EXPR_CALL && expr->function->overwrites;
  return true;
}

static bool visit_root_expr(Walker *walker, Expr *expr) {
  (void)walker;
  visit(&(Sharing){0}, expr, true);
  return false;
}

static bool visit_root_stmt(Walker *walker, Stmt *stmt) {
  (void)walker;
  visit_block(&(Sharing){0}, (Block){&stmt, 1, 1});
  return false;
}

void mark_sharing(Program *program) {
  Sharing finder = {.walker = {find_overwriting_call, find_overwrite}};
  bool overwrites = false;
  vec_each (function, program->functions) {
    finder.overwrites = false;
    walk_expr(&finder.walker, function->body);
    overwrites |= function->overwrites = finder.overwrites;
  }
  vec_each (step, program->steps) walk_step(&finder.walker, step);
  vec_each (global, program->globals) walk_expr(&finder.walker, global->value);
  if (!overwrites && !finder.overwrites) return;
  Walker roots = {visit_root_expr, visit_root_stmt};
  vec_each (function, program->functions) walk_expr(&roots, function->body);
  vec_each (step, program->steps) walk_step(&roots, step);
  vec_each (global, program->globals) walk_expr(&roots, global->value);
}
