// Calls. A lambda, a function that emits and a dofn's method are expanded at each use; any other function is
// checked once and becomes a C function.
#include "check/checker.h"

static bool bind_lambda_parameters(Checker *c, Block *block, Ast *lambda, Exprs values) {
  Asts parameters = lambda->lambda.parameters;
  if (values.count == 1 && parameters.count > 1) {
    Span span = span_join(parameters.items[0]->span, parameters.items[parameters.count - 1]->span);
    bind_pattern(c, block, NEW(Ast, AST_TUPLE, span, .items = parameters), meaning_value(values.items[0]));
    return true;
  }
  if (parameters.count != values.count) {
    error_at(c, lambda->span, "this function takes %s, but is given %d", plural(parameters.count, "argument"),
             values.count);
    return false;
  }
  for (int i = 0; i < values.count; i++)
    bind_pattern(c, block, parameters.items[i], meaning_value(values.items[i]));
  return true;
}

static Expr *expand_lambda(Checker *c, Closure *closure, Exprs values) {
  Ast *lambda = closure->lambda;
  Place caller = c->at;
  c->at.scope = scope_new(closure->scope);
  c->at.body = &(Body){.is_lambda = true};
  Block block = {0};
  Expr *result = expr_error();
  if (bind_lambda_parameters(c, &block, lambda, values)) {
    if (lambda->lambda.result) {
      result = check_value(c, lambda->lambda.result);
      result = expr_block(result->span, block, result);
    } else {
      result = check_body(c, block, lambda->lambda.body, NULL, lambda->span, true);
    }
  }
  c->at = caller;
  return result;
}

static Expr *expand_routine(Checker *c, Closure *closure, Span span, Argument **arguments) {
  const AstRoutine *routine = closure->routine;
  closure->is_used = true;
  if (closure->is_broken) return expr_error();
  if (closure->is_expanding) {
    diagnostic_help(error_at(c, span, "`%s` calls itself", routine->name.text),
                    "functions cannot be recursive: use a loop");
    return expr_error();
  }
  Block block = {0};
  Place caller = c->at;
  c->at.scope = bind_parameters(c, closure, &block, arguments);
  closure->is_expanding = true;
  Type *result_type = routine->result_type ? resolve_type(c, routine->result_type) : NULL;
  Expr *result = check_body(c, block, routine->body, result_type, routine->name.span, false);
  closure->is_expanding = false;
  c->at = caller;
  result->span = user_span(c, span);
  return result;
}

static Expr *call_compiled(Checker *c, Closure *closure, Span span, Argument **arguments) {
  Function *function = closure->function;
  Expr *call = NEW(Expr, EXPR_CALL, function->result, user_span(c, span), .function = function);
  for (int i = 0; i < function->parameters.count; i++) {
    Scope *caller = c->at.scope;
    if (!arguments[i]) c->at.scope = closure->scope;
    Expr *value = arguments[i] ? argument_value(c, arguments[i])
                               : check_value(c, closure->routine->parameters.items[i].fallback);
    c->at.scope = caller;
    const Variable *parameter = function->parameters.items[i];
    value = convert(c, value, parameter->type, format("`%s` of %s", parameter->name, function->name));
    if (value->type->has_error) call->type = &type_error;
    vec_push(&call->operands, value);
  }
  if (c->at.needs) needs_merge(c->at.needs, &function->needs);
  return call;
}

static Expr *call_function(Checker *c, Meaning *callee, Span span, Arguments arguments) {
  if (callee->kind == MEANING_BUILTIN) return call_builtin(c, callee->builtin, span, arguments);
  Closure *closure = callee->closure;
  if (closure->lambda) {
    Exprs values = {0};
    vec_each (argument, arguments) {
      if (argument->name) error_at(c, argument->span, "a lambda takes no named arguments");
      vec_push(&values, argument_value(c, argument));
    }
    return expand_lambda(c, closure, values);
  }
  const char *name = closure->routine->name.text;
  Argument **matched = match_arguments(c, name, span, closure->routine, arguments);
  if (!matched) return expr_error();
  if (closure->function) return call_compiled(c, closure, span, matched);
  if (closure->is_method || c->at.emitter) return expand_routine(c, closure, span, matched);
  diagnostic_help(error_at(c, span, "`%s` emits, so it can only be used in ParDo", name), "write `ParDo(%s)`",
                  name);
  return expr_error();
}

// A function of two parameters, given one pair, gets the pair's halves.
static Expr *call_unpacked(Checker *c, Meaning *callee, Span span, Exprs values) {
  const AstRoutine *routine = callee->kind == MEANING_FUNCTION ? callee->closure->routine : NULL;
  Type *type = values.count == 1 ? values.items[0]->type : &type_void;
  if (!routine || type->kind != TYPE_TUPLE || routine->parameters.count != type->fields.count ||
      type->fields.count < 2 || routine->parameters.items[1].fallback)
    return call_function(c, callee, span, value_arguments(values));
  Block block = {0};
  Expr *tuple = expr_bind(&block, "tuple", values.items[0]);
  Exprs parts = {0};
  for (int i = 0; i < type->fields.count; i++) vec_push(&parts, expr_field(span, tuple, i));
  return expr_block(span, block, call_function(c, callee, span, value_arguments(parts)));
}

Expr *apply(Checker *c, Argument *function, Exprs values, const char *what) {
  Meaning *callee = argument_meaning(c, function);
  if (callee->kind == MEANING_FUNCTION || callee->kind == MEANING_BUILTIN) {
    Exprs placed = {0};
    vec_each (value, values) {
      if (value->type->has_error) return value;
      vec_push(&placed, value->kind == EXPR_VARIABLE
                            ? expr_variable(user_span(c, function->span), value->variable)
                            : value);
    }
    return call_unpacked(c, callee, function->span, placed);
  }
  if (callee->kind != MEANING_ERROR)
    diagnostic_help(
        error_at(c, function->span, "%s needs a function, but this is %s", what, meaning_phrase(callee)),
        "write a lambda, `x => ...`, or a function's name");
  return expr_error();
}

Expr *apply_to(Checker *c, Argument *function, Expr *value, const char *what) {
  Expr *result = apply(c, function, EXPRS(value), what);
  if (result->type->kind != TYPE_VOID) return complete(c, result);
  diagnostic_help(error_at(c, function->span, "%s needs a function that gives a value", what),
                  "end it with `return`");
  return expr_error();
}

const char *parameter_name(Checker *c, Argument *function, const char *fallback) {
  const Meaning *meaning = function ? argument_meaning(c, function) : &meaning_nothing;
  if (meaning->kind != MEANING_FUNCTION) return fallback;
  const AstRoutine *routine = meaning->closure->routine;
  if (routine) return routine->parameters.count ? routine->parameters.items[0].name.text : fallback;
  Asts parameters = meaning->closure->lambda->lambda.parameters;
  bool is_named =
      parameters.count == 1 && parameters.items[0]->kind == AST_NAME && !same(parameters.items[0]->name, "_");
  if (is_named) return parameters.items[0]->name;
  return parameters.count > 1 ? "pair" : fallback;
}

typedef struct {
  Checker *c;
  Meaning *callee;
  Span span;
  Arguments arguments;
} MethodCall;

static Expr *call_on(Expr *receiver, void *context) {
  MethodCall *call = context;
  call->arguments.items[0] = argument_of(meaning_value(receiver), receiver->span);
  return complete(call->c, call_function(call->c, call->callee, call->span, call->arguments));
}

// `x.f(a)` is `f(x, a)`, and `x?.f(a)` is null if `x` is.
static Meaning *check_method_call(Checker *c, Ast *ast) {
  Ast *base = ast->call.callee->field.base;
  Name name = ast->call.callee->field.name;
  Meaning *receiver = evaluate(c, base);
  if (receiver->kind == MEANING_ERROR) return receiver;
  if (receiver->kind == MEANING_COLLECTION || receiver->kind == MEANING_GROUP) {
    diagnostic_help(error_at(c, name.span, "a collection has no methods"),
                    "apply a transform with `|`: `lines | Map(f)`");
    return &meaning_error;
  }
  if (same(name.text, "push") && !scope_find(c->at.scope, "push")) {
    error_at(c, ast->span, "`push` is a statement, and gives no value");
    return &meaning_error;
  }
  MethodCall call = {c, resolve_callee(c, name.text, name.span), ast->span, {0}};
  if (call.callee->kind != MEANING_FUNCTION && call.callee->kind != MEANING_BUILTIN) {
    if (call.callee->kind != MEANING_ERROR)
      error_at(c, name.span, "`%s` is %s, not a function", name.text, meaning_phrase(call.callee));
    return &meaning_error;
  }
  vec_push(&call.arguments, argument_of(receiver, base->span));
  Arguments rest = make_arguments(ast->call.arguments);
  vec_each (argument, rest) vec_push(&call.arguments, argument);
  if (ast->call.callee->field.is_optional && receiver->kind == MEANING_VALUE &&
      receiver->value->type->kind == TYPE_OPTIONAL && !receiver->value->type->has_never)
    return meaning_value(expr_if_present(receiver->value, call_on, &call));
  return meaning_value(call_function(c, call.callee, ast->span, call.arguments));
}

Meaning *check_call(Checker *c, Ast *ast) {
  Ast *name = ast->call.callee;
  Meaning *callee =
      name->kind == AST_NAME ? resolve_callee(c, name->name, name->span) : resolve_dotted(c, name);
  if (!callee && name->kind == AST_FIELD) return check_method_call(c, ast);
  if (!callee) callee = evaluate(c, name);
  Arguments arguments = make_arguments(ast->call.arguments);
  if (callee->kind == MEANING_FUNCTION || callee->kind == MEANING_BUILTIN)
    return meaning_value(call_function(c, callee, ast->span, arguments));
  if (callee->kind == MEANING_PRIMITIVE || callee->kind == MEANING_COMPOSITE)
    return use_transform(c, callee, &(Use){.span = ast->span, .arguments = arguments});
  if (callee->kind == MEANING_DOFN) return check_dofn_use(c, callee->closure, ast->span, arguments);
  if (callee->kind == MEANING_MAKER) return check_made(c, callee->made.maker, ast->span, arguments);
  if (callee->kind == MEANING_TYPE)
    diagnostic_help(error_at(c, name->span, "a type cannot be called"),
                    "write a record as `{name: value, ...}`");
  else if (callee->kind != MEANING_ERROR)
    error_at(c, name->span, "this is %s, not a function", meaning_phrase(callee));
  return &meaning_error;
}

static void declare_parameters(Checker *c, const AstRoutine *routine, Function *function) {
  Scope *outer = c->at.scope, *scope = scope_new(outer);
  vec_each (parameter, routine->parameters) {
    const char *name = parameter.name.text;
    c->at.scope = outer;
    if (!parameter.type)
      diagnostic_help(error_at(c, parameter.name.span, "the parameter `%s` needs a type", name),
                      "write, for example, `%s: int`", name);
    Variable *variable =
        variable_new(VARIABLE_LOCAL, name, parameter.type ? resolve_type(c, parameter.type) : &type_error);
    if (parameter.fallback)
      convert(c, check_value(c, parameter.fallback), variable->type, format("the default of `%s`", name));
    vec_push(&function->parameters, variable);
    c->at.scope = scope;
    declare(c, name, parameter.name.span, meaning_value(expr_variable(parameter.name.span, variable)));
  }
  c->at.scope = scope;
}

static void check_extern_type(Checker *c, Type *type, Span span) {
  if (type->has_error || (type->kind >= TYPE_VOID && type->kind <= TYPE_STRING)) return;
  error_at(c, span, "an extern fn can take and give only int, float, bool and string, not %s",
           type_text(type));
}

static void check_extern(Checker *c, const AstRoutine *routine, Function *function) {
  for (int i = 0; i < function->parameters.count; i++)
    check_extern_type(c, function->parameters.items[i]->type, routine->parameters.items[i].name.span);
  if (!function->result) function->result = &type_void;
  check_extern_type(c, function->result, routine->name.span);
  const char *name = function->name;
  if (name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] ||
      (name[0] >= '0' && name[0] <= '9'))
    error_at(c, routine->name.span, "`%s` is not the name of a C function", name);
}

Meaning *check_function(Checker *c, AstStmt *declaration) {
  AstRoutine *routine = &declaration->routine;
  Function *function = NEW(Function, .name = routine->name.text, .span = routine->name.span);
  Closure *closure = NEW(Closure, .scope = c->at.scope, .routine = routine);
  int errors_before = c->diagnostics->error_count;
  // An emitting function is checked here too, so that one that nothing uses still has its errors reported.
  Emitter emitter = {.step = NEW(Step, .kind = STEP_PARDO)};
  c->at.emitter = &emitter;
  c->at.needs = &function->needs;
  c->at.body = &(Body){0};
  function->result = routine->result_type ? resolve_type(c, routine->result_type) : NULL;
  declare_parameters(c, routine, function);
  if (declaration->kind == AST_EXTERN) {
    check_extern(c, routine, function);
  } else {
    function->body = check_body(c, (Block){0}, routine->body, function->result, routine->name.span, false);
    if (function->body->type->kind != TYPE_VOID) function->body = complete(c, function->body);
    if (!function->result) function->result = function->body->type;
  }
  closure->is_broken = c->diagnostics->error_count > errors_before;
  if (emitter.emits.count == 0) {
    closure->function = function;
    vec_push(&c->program->functions, function);
  }
  return NEW(Meaning, MEANING_FUNCTION, .closure = closure);
}
