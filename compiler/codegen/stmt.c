// Statements, loops, and the memory that a loop's turns use.
#include "codegen/gen.h"

static void gen_let(Gen *g, Variable *variable, Expr *value) {
  Out *out = g->frame.out;
  int lines_before = out->lines.count;
  const char *text = gen_named(g, value, variable->name);
  const Expr *source = value;
  while (source->kind == EXPR_FIELD || source->kind == EXPR_PRESENT_VALUE) source = operand(source, 0);
  // A name that was made for this value, or that never changes, needs no copy.
  bool is_fixed = source->kind == EXPR_VARIABLE && !source->variable->is_mutable && source == value &&
                  !variable->is_mutable;
  bool is_new = false;
  for (int i = lines_before; i < out->lines.count; i++)
    is_new |= out->lines.items[i]->declares && same(out->lines.items[i]->declares, text);
  variable->c = is_identifier(text) && (is_fixed || is_new)
                    ? text
                    : out_declare(out, c_type(g, variable->type), variable->name, text);
}

// Makes each container on the way to a place safe to change. `adds_key` is for `d[k] = v` itself.
static const char *gen_place(Gen *g, Expr *place, bool adds_key) {
  if (place->kind == EXPR_VARIABLE) return place->variable->c;
  Type *type = operand(place, 0)->type;
  const char *whole = gen_place(g, operand(place, 0), false);
  if (place->kind == EXPR_FIELD) return c_field(g, type, whole, place->field);
  const char *key = gen_stored(g, operand(place, 1), "key"), *item = c_type(g, place->type),
             *pointer = format("%s *", item), *found;
  g->frame.allocates = true;
  if (type->kind == TYPE_DICT && adds_key)
    return format("*(%s)beam_dict_insert(cx, %s, &%s, &%s)", pointer, describe(g, type), whole, key);
  LINE("beam_%s_make_exclusive(cx, %s, &%s);", type->kind == TYPE_DICT ? "dict" : "list", describe(g, type),
       whole);
  if (type->kind == TYPE_DICT) {
    found = out_declare(g->frame.out, pointer, "place",
                        format("beam_dict_find(%s, %s, &%s)", describe(g, type), whole, key));
    gen_check(g, format("(%s || beam_dict_missing(cx, %s, &%s))", found, describe(g, type), key),
              &place->span);
  } else {
    found = out_declare(g->frame.out, pointer, "place",
                        format("beam_list_find(%s, sizeof(%s), %s)", whole, item, key));
    gen_check(g, format("(%s || beam_list_missing(cx, %s, %s))", found, whole, key), &place->span);
  }
  return format("(*%s)", found);
}

static void gen_change(Gen *g, const Stmt *stmt) {
  const char *value = gen_expr(g, stmt->value);
  bool is_simple = stmt->kind == STMT_ASSIGN && stmt->place->kind == EXPR_VARIABLE;
  if (!is_simple && !expr_is_literal(stmt->value) && !is_identifier(value))
    value = out_declare(g->frame.out, c_type(g, stmt->value->type), "value", value);
  const char *place = gen_place(g, stmt->place, stmt->kind == STMT_ASSIGN);
  g->frame.allocates |= stmt->kind == STMT_PUSH;
  if (stmt->kind == STMT_PUSH)
    LINE("BEAM_PUSH(cx, %s, %s) = %s;", place, c_type(g, stmt->value->type), bare(value));
  else if (!same(place, value))
    LINE("%s = %s;", place, bare(value));
}

static void gen_if(Gen *g, const Stmt *stmt) {
  OPEN("if (%s)", bare(gen_named(g, stmt->value, "condition")));
  gen_block(g, stmt->body);
  if (stmt->otherwise.count) ELSE();
  gen_block(g, stmt->otherwise);
  CLOSE();
}

LoopMemory begin_loop_memory(Gen *g, Line *before) {
  LoopMemory loop = {before, out_reserve(g->frame.out), g->frame.allocates};
  g->frame.allocates = false;
  return loop;
}

const char *c_roots(Gen *g, Variables roots) {
  Strings rows = {0};
  vec_each (root, roots) vec_push(&rows, format("{%s, &%s}", describe(g, root->type), root->c));
  return format("(BeamRoot[]){%s}, %d", strings_join(rows, ", "), roots.count);
}

void end_loop_memory(Gen *g, LoopMemory loop, Variables roots) {
  if (g->frame.allocates && roots.count == 0) {
    const char *mark = out_name(g->frame.out, "mark");
    loop.before->text = format("BeamMark %s = cx->arena.top;", mark);
    loop.inside->text = format("beam_arena_release(&cx->arena, %s);", mark);
  } else if (g->frame.allocates) {
    const char *heap = out_name(g->frame.out, "heap");
    loop.before->text = format("BeamHeap %s = beam_heap_begin(&cx->arena);", heap);
    loop.inside->text =
        format("if (beam_heap_is_due(&cx->arena, &%s)) beam_heap_compact(&cx->arena, &%s, %s);", heap, heap,
               c_roots(g, roots));
  }
  g->frame.allocates |= loop.allocated_before;
}

// What outlives one turn of a loop.
typedef struct {
  Walker walker;
  Map seen;
  Variables roots;
  bool emits;
} Survivors;

static bool find_survivor(Walker *walker, Stmt *stmt) {
  Survivors *found = (Survivors *)walker;
  bool is_change = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_PUSH;
  Variable *variable = is_change ? expr_root(stmt->place) : stmt->kind == STMT_LET ? stmt->variable : NULL;
  found->emits |= stmt->kind == STMT_EMIT;
  if (!variable || !variable->is_mutable || !variable->type->has_pointers) return true;
  const char *key = format("%p", (void *)variable);
  if (is_change && !map_get(&found->seen, key)) vec_push(&found->roots, variable);
  map_put(&found->seen, key, variable);
  return true;
}

static void end_loop(Gen *g, Stmt *loop, LoopMemory memory) {
  Survivors found = {.walker.on_stmt = find_survivor};
  walk_block(&found.walker, loop->body);
  if (loop->kind == STMT_WHILE) walk_expr(&found.walker, loop->value);
  bool outputs_are_held = found.emits && g->frame.blame.step && g->frame.blame.step->handler;
  if (outputs_are_held)
    g->frame.allocates |= memory.allocated_before;
  else
    end_loop_memory(g, memory, found.roots);
  CLOSE();
}

static void gen_while(Gen *g, Stmt *loop) {
  Line *before = out_reserve(g->frame.out);
  OPEN("for (;;)");
  LoopMemory memory = begin_loop_memory(g, before);
  const char *condition = gen_named(g, loop->value, "condition");
  if (!same(condition, "true")) LINE("if (!%s) break;", condition);
  gen_block(g, loop->body);
  end_loop(g, loop, memory);
}

static const char *open_range_loop(Gen *g, const Expr *range, const char *hint, Line **before) {
  const char *start = gen_expr(g, operand(range, 0)), *end = gen_expr(g, operand(range, 1));
  if (!expr_is_literal(operand(range, 1))) end = out_declare(g->frame.out, "int64_t", "end", end);
  *before = out_reserve(g->frame.out);
  const char *item = out_name(g->frame.out, hint);
  OPEN("for (int64_t %s = %s; %s < %s; %s++)", item, bare(start), item, end, item);
  return item;
}

static const char *open_list_loop(Gen *g, Expr *list, const char *hint, Line **before) {
  const char *items = out_declare(g->frame.out, "BeamList", "items", gen_named(g, list, "items")),
             *type = c_type(g, list->type->item);
  *before = out_reserve(g->frame.out);
  const char *index = out_name(g->frame.out, "i");
  OPEN("for (int64_t %s = 0; %s < %s.count; %s++)", index, index, items, index);
  return out_declare(g->frame.out, type, hint, format("BEAM_ITEMS(%s, %s)[%s]", type, items, index));
}

static void gen_for(Gen *g, Stmt *loop) {
  Expr *subject = loop->value;
  for (; subject->kind == EXPR_BLOCK && subject->operands.count; subject = operand(subject, 0))
    gen_block(g, subject->block.statements);
  const char *hint = loop->variable->name;
  if (loop->body.count == 1 && loop->body.items[0]->kind == STMT_EMIT && same(hint, "item"))
    hint = element_hint(loop->body.items[0]->output);
  Line *before = NULL;
  if (subject->kind == EXPR_RANGE)
    loop->variable->c = open_range_loop(g, subject, hint, &before);
  else if (subject->kind == EXPR_BUILTIN && subject->builtin->shape == BUILTIN_ITERATES)
    loop->variable->c = gen_iterator(g, subject, hint, &before);
  else
    loop->variable->c = open_list_loop(g, subject, hint, &before);
  LoopMemory memory = begin_loop_memory(g, before);
  gen_block(g, loop->body);
  end_loop(g, loop, memory);
}

static void gen_loop(Gen *g, Stmt *loop) {
  Exprs calls = begin_cursors(g, loop);
  (loop->kind == STMT_FOR ? gen_for : gen_while)(g, loop);
  end_cursors(g, calls);
}

static void gen_function_return(Gen *g, const char *value) {
  if (value && g->frame.result) LINE("*%s = %s;", g->frame.result, value);
  if (g->frame.function->can_fail) value = "true";
  LINE("return%s%s;", value ? " " : "", value ? value : "");
}

static void gen_return(Gen *g, const Stmt *stmt) {
  Return *target = g->frame.returns;
  while (target->block != stmt->from) target = target->outer;
  const char *value = stmt->value ? bare(gen_named(g, stmt->value, "value")) : NULL;
  if (target->is_function) {
    gen_function_return(g, value);
    return;
  }
  if (value) LINE("%s = %s;", target->result, value);
  if (stmt == target->last) return;
  if (!target->label) target->label = out_name(g->frame.out, "done");
  LINE("goto %s;", target->label);
}

static void gen_statement(Gen *g, Stmt *stmt) {
  out_locate(g->frame.out, stmt->span);
  switch (stmt->kind) {
  case STMT_LET: gen_let(g, stmt->variable, stmt->value); break;
  case STMT_ASSIGN:
  case STMT_PUSH: gen_change(g, stmt); break;
  case STMT_IF: gen_if(g, stmt); break;
  case STMT_FOR:
  case STMT_WHILE: gen_loop(g, stmt); break;
  case STMT_BREAK: LINE("break;"); break;
  case STMT_CONTINUE: LINE("continue;"); break;
  case STMT_RETURN: gen_return(g, stmt); break;
  case STMT_EXPRESSION: gen_discard(g, stmt->value); break;
  case STMT_EMIT:
    if (stmt->output->consumers.count) {
      gen_emit(g, stmt->output, gen_stored(g, stmt->value, element_hint(stmt->output)));
    } else {
      gen_discard(g, stmt->value);
      gen_count(g, stmt->output, NULL);
    }
  }
}

void gen_block(Gen *g, Block block) {
  vec_each (stmt, block) gen_statement(g, stmt);
}

static const Stmt *last_of(Block block) { return block.count ? block.items[block.count - 1] : NULL; }

const char *gen_block_value(Gen *g, Expr *block, const char *hint) {
  if (block->operands.count) {
    gen_block(g, block->block.statements);
    return gen_named(g, operand(block, 0), hint);
  }
  Return target = {g->frame.returns, block,
                   block->type->kind == TYPE_VOID ? "" : declare_zero(g, block->type, hint),
                   .last = last_of(block->block.statements)};
  g->frame.returns = &target;
  gen_block(g, block->block.statements);
  g->frame.returns = target.outer;
  if (target.label) LINE("%s:;", target.label);
  return target.result;
}

void gen_function_body(Gen *g, const Function *function) {
  Block statements = function->body->block.statements;
  g->frame.returns = NEW(Return, .block = function->body, .is_function = true);
  gen_block(g, statements);
  if (statements.count && last_of(statements)->kind == STMT_RETURN) return;
  if (function->result->kind != TYPE_VOID)
    LINE("__builtin_unreachable();");
  else if (function->can_fail)
    LINE("return true;");
}
