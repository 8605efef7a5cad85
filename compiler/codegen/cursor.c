// Gives a cursor to each index, slice and length of a string that stays the same all through a loop.
#include "codegen/gen.h"

typedef struct {
  Walker walker;
  Map changing; // the variables that the loop declares or assigns to
  Exprs calls;
} LoopContents;

static const char *key_of(const void *node) { return format("%p", node); }

static bool note_call(Walker *walker, Expr *expr) {
  if (expr->kind == EXPR_BUILTIN && expr->builtin->with_cursor)
    vec_push(&((LoopContents *)walker)->calls, expr);
  return true;
}

static bool note_change(Walker *walker, Stmt *stmt) {
  Map *changing = &((LoopContents *)walker)->changing;
  if (stmt->kind == STMT_LET || stmt->kind == STMT_FOR) map_put(changing, key_of(stmt->variable), stmt);
  if (stmt->kind == STMT_ASSIGN) map_put(changing, key_of(expr_root(stmt->place)), stmt);
  return true;
}

static bool stays_the_same(const LoopContents *loop, const Expr *text) {
  while (text->kind == EXPR_FIELD || text->kind == EXPR_PRESENT_VALUE || text->kind == EXPR_UNWRAP)
    text = operand(text, 0);
  return text->kind == EXPR_STRING ||
         (text->kind == EXPR_VARIABLE && !map_get(&loop->changing, key_of(text->variable)));
}

const char *cursor_of(Gen *g, const Expr *call) { return map_get(&g->cursors, key_of(call)); }

Exprs begin_cursors(Gen *g, Stmt *loop) {
  LoopContents contents = {.walker = {note_call, note_change}};
  note_change(&contents.walker, loop);
  walk_block(&contents.walker, loop->body);
  if (loop->kind == STMT_WHILE) walk_expr(&contents.walker, loop->value);
  Exprs calls = {0};
  vec_each (call, contents.calls) {
    if (cursor_of(g, call) || !stays_the_same(&contents, operand(call, 0))) continue;
    map_put(&g->cursors, key_of(call), out_declare(g->frame.out, "BeamCursor", "cursor", "{}"));
    vec_push(&calls, call);
  }
  return calls;
}

void end_cursors(Gen *g, Exprs calls) {
  vec_each (call, calls) map_put(&g->cursors, key_of(call), NULL);
}
