// Literals, constants and global values.
#include "codegen/gen.h"

#include "value/number_text.h"

static const char *c_float(double value) {
  char text[BEAM_FLOAT_TEXT + BEAM_SLACK];
  *beam_put_float(text, value) = '\0';
  return format(*text == '-' ? "(%s)" : "%s", text);
}

const char *c_beam_string(const char *text) { return format("BEAM_STRING(%s)", c_string(text_of(text))); }

const char *gen_literal(Gen *g, const Expr *literal) {
  if (literal->kind == EXPR_FLOAT) return c_float(literal->real);
  if (literal->kind == EXPR_BOOL) return literal->boolean ? "true" : "false";
  if (literal->kind == EXPR_STRING) return format("BEAM_STRING(%s)", c_string(literal->string));
  if (literal->kind == EXPR_EMPTY)
    return *c_zero(literal->type) == '{' ? format("(%s){}", c_type(g, literal->type)) : c_zero(literal->type);
  if (literal->integer == INT64_MIN || literal->integer == INT64_MAX)
    return literal->integer < 0 ? "INT64_MIN" : "INT64_MAX";
  return format(literal->integer < 0 ? "(%lld)" : "%lld", (long long)literal->integer);
}

static const char *initializer(Gen *g, Expr *expr);

static const char *join_initializers(Gen *g, const Expr *expr) {
  Builder text = {0};
  size_t line_start = 0;
  vec_each (item, expr->operands) {
    bool is_full = text.size - line_start > 80;
    if (text.size) builder_format(&text, is_full ? ",\n    " : ", ");
    if (is_full) line_start = text.size;
    builder_format(&text, "%s", initializer(g, item));
  }
  return text.data;
}

static const char *list_initializer(Gen *g, const Expr *list) {
  if (list->operands.count == 0) return "{}";
  const char *key = format("%p", (void *)list->operands.items), *array = map_get(&g->constants, key);
  if (!array) {
    const char *items = join_initializers(g, list), *type = c_type(g, list->type->item);
    map_put(&g->constants, key, array = file_name(&g->file, "constant_items"));
    file_add(&g->file, SECTION_DATA, "static const %s %s[] = {%s};", type, array, items);
  }
  return format("{(void *)%s, %d, NULL}", array, list->operands.count);
}

static const char *initializer(Gen *g, Expr *expr) {
  if (expr->kind == EXPR_VARIABLE) return initializer(g, expr->variable->value);
  if (expr->kind == EXPR_STRING) return format("BEAM_STRING_INIT(%s)", c_string(expr->string));
  if (expr->kind == EXPR_EMPTY) return c_zero(expr->type);
  if (expr->kind == EXPR_LIST) return list_initializer(g, expr);
  if (expr->kind == EXPR_STRUCT || expr->kind == EXPR_SOME)
    return format("{%s%s}", join_initializers(g, expr), expr->kind == EXPR_SOME ? ", true" : "");
  return bare(gen_literal(g, expr));
}

const char *global_name(Gen *g, Variable *global) {
  if (global->c) return global->c;
  const char *type = c_type(g, global->type),
             *value = global->is_constant ? initializer(g, global->value) : NULL;
  global->c = file_name(&g->file, format("the_%s", global->name));
  if (value)
    file_add(&g->file, SECTION_DATA, "static const %s %s = %s;", type, global->c, value);
  else
    file_add(&g->file, SECTION_DATA, "static %s %s;", type, global->c);
  return global->c;
}

// A dict needs this run's hash seed, so a constant one is made at start-up rather than for each element.
static const char *late_constant(Gen *g, Expr *dict) {
  const char *key = format("%s %s %p", dict->builtin->name, describe(g, dict->type),
                           (void *)expr_constant(operand(dict, 0))),
             *name = map_get(&g->constants, key);
  if (name) return name;
  Variable *global = variable_new(VARIABLE_GLOBAL, "dict", dict->type);
  global->value = dict;
  vec_push(&g->late_constants, global);
  map_put(&g->constants, key, name = global_name(g, global));
  return name;
}

const char *gen_constant(Gen *g, Expr *expr) {
  if (expr->kind == EXPR_BUILTIN &&
      (same(expr->builtin->name, "dict") || same(expr->builtin->name, "$set")) &&
      expr_constant(operand(expr, 0)))
    return late_constant(g, expr);
  if (expr_is_literal(expr) || expr->kind == EXPR_EMPTY) return gen_literal(g, expr);
  return expr->kind == EXPR_LIST && expr_constant(expr) ? format("(BeamList)%s", list_initializer(g, expr))
                                                        : NULL;
}
