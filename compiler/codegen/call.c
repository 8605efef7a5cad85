// Calls of built-ins and of the user's functions, and what happens when one fails.
#include "codegen/gen.h"

Frame begin_function(Gen *g) {
  Frame outer = g->frame;
  g->frame = (Frame){.out = out_new(&g->file)};
  out_parameter(g->frame.out, "BeamContext *", "cx");
  g->frame.first_line = out_reserve(g->frame.out);
  return outer;
}

const char *site_of(Span span) {
  return c_string(text_of(format("%s:%d", span.source->path, span_line(span))));
}

// The element is passed by value, so that it can stay in registers until something fails.
static const char *failure_helper(Gen *g, Type *type, Demand *demand) {
  const char *description = describe_used(g, type, demand ? demand : &whole_demand),
             *key = format("failed %s %s", c_type(g, type), description);
  const char *name = map_get(&g->constants, key);
  if (name) return name;
  Frame outer = begin_function(g);
  const char *site = out_parameter(g->frame.out, "const char *", "site"),
             *step = out_parameter(g->frame.out, "const BeamStep *", "step");
  LINE("return beam_failed(cx, %s, %s, %s, &%s);", site, step, description,
       out_parameter(g->frame.out, c_type(g, type), "element"));
  name =
      out_finish_shared(g->frame.out, "static BEAM_COLD bool",
                        format("failed_on_%s", type_is_scalar(type) ? scalar_word(type) : c_type(g, type)));
  map_put(&g->constants, key, name);
  g->frame = outer;
  return name;
}

const char *gen_failure(Gen *g, const Span *span) {
  Blame blame = g->frame.blame;
  const char *site = span ? site_of(*span) : "NULL",
             *step = blame.step ? format("&%s", step_info(g, blame.step)) : "NULL";
  if (blame.which) {
    step = blame.which;
    site = format("%s->site", step);
  }
  bool is_handled = blame.step && blame.step->handler;
  const char *failure = !span && !blame.step ? "false"
                        : blame.element && !is_handled
                            ? format("%s(cx, %s, %s, %s)", failure_helper(g, blame.type, blame.demand), site,
                                     step, blame.element)
                            : format("beam_failed(cx, %s, %s, NULL, NULL)", site, step);
  return blame.arena && is_handled ? format("return beam_swap_arena(cx, &%s), %s;", blame.arena, failure)
                                   : format("return %s;", failure);
}

void gen_check(Gen *g, const char *call, const Span *span) {
  LINE("if (!%s)", call);
  LINE("  %s", gen_failure(g, span));
}

static const char *gen_regex(Gen *g, const Expr *call, const char *pattern) {
  const char *regex = out_declare(g->frame.out, "BeamRegex *", "regex", "NULL");
  if (operand(call, 1)->kind != EXPR_STRING) {
    gen_check(g, format("beam_regex(cx, %s, &%s)", pattern, regex), &call->span);
    return regex;
  }
  if (!map_get(&g->regex_slots, pattern))
    map_put(&g->regex_slots, pattern, NEW(int, (int)g->regex_slots.count));
  gen_check(g,
            format("beam_constant_regex(cx, %d, %s, &%s)", *(int *)map_get(&g->regex_slots, pattern), pattern,
                   regex),
            &call->span);
  return regex;
}

static int count_uses(const char *template, int index) {
  int count = 0;
  for (const char *at = template; (at = strchr(at, '$')); at++)
    count += at[1] == '0' + index ? 1 : at[1] == '&' && at[2] == '0' + index ? 2 : 0;
  return count;
}

static Strings gen_arguments(Gen *g, const Expr *call) {
  Strings arguments = {allocate(sizeof(char *) * (size_t)call->operands.count), 0, call->operands.count};
  for (int i = 0; i < call->operands.count; i++) {
    Expr *argument = operand(call, i);
    bool is_reused = count_uses(call->builtin->c, i) > 1 ||
                     (call->builtin->pattern == PATTERN_SEPARATOR && !expr_is_literal(argument));
    vec_push(&arguments, is_reused ? gen_stored(g, argument, "argument") : gen_expr(g, argument));
  }
  if (call->builtin->pattern == PATTERN_REGEX) arguments.items[1] = gen_regex(g, call, arguments.items[1]);
  if (call->builtin->pattern == PATTERN_SEPARATOR && !expr_is_literal(operand(call, 1)))
    gen_check(g, format("beam_check_separator(cx, %s)", arguments.items[1]), &call->span);
  return arguments;
}

// Whether the `$0` at `at` is a whole argument of a C call, which needs no parentheses.
static bool stands_alone(const char *template, const char *at) {
  const char *before = at > template && at[-1] == ' ' ? at - 1 : at;
  return before > template && strchr("(,", before[-1]) && at[2] && strchr(",)", at[2]);
}

static const char *fill_template(Gen *g, const Expr *call, Strings arguments, const char *result) {
  Builder text = {0};
  const char *cursor = cursor_of(g, call), *template = cursor ? call->builtin->with_cursor : call->builtin->c;
  for (const char *at = template; *at;) {
    if (*at != '$') {
      builder_add(&text, at++, 1);
    } else if (at[1] == 'R' || at[1] == 'C') {
      builder_format(&text, "&%s", at[1] == 'R' ? result : cursor);
      at += 2;
    } else if (at[1] == '&') {
      builder_format(&text, "&%s", arguments.items[at[2] - '0']);
      at += 3;
    } else if (at[1] == 'T') {
      builder_format(&text, "%s", describe(g, at[2] == 'R' ? call->type : operand(call, at[2] - '0')->type));
      at += 3;
    } else {
      const char *argument = arguments.items[at[1] - '0'];
      builder_format(&text, "%s", stands_alone(template, at) ? bare(argument) : argument);
      at += 2;
    }
  }
  return text.data;
}

const char *gen_iterator(Gen *g, Expr *call, const char *hint, Line **before_loop) {
  const Builtin *row = call->builtin;
  const char *iterator = out_declare(g->frame.out, row->iterator, "pieces",
                                     fill_template(g, call, gen_arguments(g, call), NULL));
  *before_loop = out_reserve(g->frame.out);
  const char *item = out_name(g->frame.out, hint);
  OPEN("for (%s %s; %s(&%s, &%s);)", c_type(g, call->type->item), item, row->next, iterator, item);
  return item;
}

static const char *gen_collected(Gen *g, Expr *call, const char *hint) {
  const char *list = declare_zero(g, call->type, hint), *item = gen_iterator(g, call, "piece", &(Line *){0});
  LINE("BEAM_PUSH(cx, %s, %s) = %s;", list, c_type(g, call->type->item), item);
  CLOSE();
  g->frame.allocates = true;
  return list;
}

const char *gen_builtin(Gen *g, Expr *call, const char *hint) {
  const Builtin *row = call->builtin;
  if (row->shape == BUILTIN_ITERATES) return gen_collected(g, call, hint);
  Strings arguments = gen_arguments(g, call);
  bool uses_context = strstr(row->c, "cx") != NULL, reads_containers = false;
  vec_each (argument, call->operands) reads_containers |= argument->type->has_containers;
  g->frame.allocates |= uses_context && (call->type->has_pointers || reads_containers);
  if (row->shape == BUILTIN_PURE) {
    const char *value = fill_template(g, call, arguments, NULL);
    if (call->type->kind == TYPE_VOID) LINE("%s;", value);
    // A container may change in place before a later use of the result, so it is read now.
    bool is_needed_now = uses_context || reads_containers || cursor_of(g, call);
    return call->type->kind == TYPE_VOID ? ""
           : is_needed_now               ? out_declare(g->frame.out, c_type(g, call->type), hint, value)
                                         : value;
  }
  const char *result = strstr(row->c, "$R")            ? declare_zero(g, call->type, hint)
                       : call->type->kind == TYPE_VOID ? ""
                                                       : "false";
  if (row->shape == BUILTIN_FAILS)
    gen_check(g, fill_template(g, call, arguments, result), &call->span);
  else
    LINE("%s.present = %s;", result, fill_template(g, call, arguments, format("%s.value", result)));
  return result;
}

typedef struct {
  Walker walker;
  bool can_fail;
} FailureFinder;

static bool find_failure(Walker *walker, Expr *expr) {
  ExprKind kind = expr->kind;
  ((FailureFinder *)walker)->can_fail |=
      kind == EXPR_INDEX || kind == EXPR_UNWRAP || kind == EXPR_PARSE_JSON || kind == EXPR_TO_JSON ||
      (kind == EXPR_CALL && expr->function->can_fail) ||
      (kind == EXPR_BUILTIN && (expr->builtin->shape == BUILTIN_FAILS || expr->builtin->pattern));
  return true;
}

void find_failing_functions(const Program *program) {
  vec_each (function, program->functions) { // a callee comes before its callers
    FailureFinder finder = {{.on_expr = find_failure},
                            !function->body && function->result->kind == TYPE_STRING};
    vec_each (parameter, function->parameters)
      finder.can_fail |= !function->body && parameter->type->kind == TYPE_STRING;
    walk_expr(&finder.walker, function->body);
    function->can_fail = finder.can_fail;
  }
}

static const char *extern_type(Gen *g, Type *type) {
  return type->kind == TYPE_STRING ? "const char *" : c_type(g, type);
}

// The C function is declared under a name of our own, so that it cannot clash with a header's declaration.
static void gen_extern_body(Gen *g, const Function *function) {
  Strings types = {0}, arguments = {0};
  vec_each (parameter, function->parameters) {
    const char *value = parameter->c;
    if (parameter->type->kind == TYPE_STRING) {
      value = out_declare(g->frame.out, "const char *", "c_text", "NULL");
      gen_check(g, format("beam_to_c_string(cx, %s, &%s)", parameter->c, value), &function->span);
    }
    vec_push(&types, extern_type(g, parameter->type));
    vec_push(&arguments, value);
  }
  const char *name = file_name(&g->file, format("extern_%s", function->name)),
             *call = format("%s(%s)", name, strings_join(arguments, ", "));
  file_add(&g->file, SECTION_DATA, "extern %s %s(%s) __asm__(\"%s\");", extern_type(g, function->result),
           name, types.count ? strings_join(types, ", ") : "void", function->name);
  if (function->result->kind == TYPE_STRING)
    gen_check(g, format("beam_from_c_string(cx, %s, %s)", call, g->frame.result), &function->span);
  else if (g->frame.result)
    LINE("*%s = %s;", g->frame.result, call);
  else
    LINE("%s%s;", function->result->kind == TYPE_VOID ? "" : "return ", call);
  g->frame.allocates = function->can_fail;
  if (function->can_fail) LINE("return true;");
}

static void gen_function(Gen *g, Function *function) {
  Frame outer = begin_function(g);
  function->c = file_name(&g->file, format("fn_%s", function->name));
  g->frame.function = function;
  vec_each (parameter, function->parameters)
    parameter->c = out_parameter(g->frame.out, c_type(g, parameter->type), parameter->name);
  if (function->can_fail && function->result->kind != TYPE_VOID)
    g->frame.result = out_parameter(g->frame.out, format("%s *", c_type(g, function->result)), "result");
  if (function->body)
    gen_function_body(g, function);
  else
    gen_extern_body(g, function);
  function->allocates = g->frame.allocates;
  out_finish(g->frame.out, format("%s:%d", function->span.source->path, span_line(function->span)),
             format("static inline %s", function->can_fail ? "bool" : c_type(g, function->result)),
             function->c);
  g->frame = outer;
}

const char *gen_call(Gen *g, Expr *call, const char *hint) {
  Function *function = call->function;
  if (!function->c) gen_function(g, function);
  Strings arguments = {0};
  vec_push(&arguments, "cx");
  for (int i = 0; i < call->operands.count; i++)
    vec_push(&arguments, bare(gen_named(g, operand(call, i), function->parameters.items[i]->name)));
  g->frame.allocates |= function->allocates;
  bool has_result = call->type->kind != TYPE_VOID;
  const char *result = has_result && function->can_fail ? declare_zero(g, call->type, hint) : "";
  if (*result) vec_push(&arguments, format("&%s", result));
  const char *text = format("%s(%s)", function->c, strings_join(arguments, ", "));
  if (function->can_fail)
    gen_check(g, text, NULL);
  else if (has_result)
    result = out_declare(g->frame.out, c_type(g, call->type), hint, text);
  else
    LINE("%s;", text);
  return result;
}
