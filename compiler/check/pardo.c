// ParDo: `emit` with its tags, and dofns with their lifecycle.
#include "check/checker.h"

static const char *const lifecycle_methods[] = {"process",      "on_timer",      "setup",
                                                "start_bundle", "finish_bundle", "teardown"};

static Collection *output_tagged(Step *step, const char *tag) {
  vec_each (output, step->outputs)
    if (tag && output->tag ? same(output->tag, tag) : tag == output->tag) return output;
  Collection *output = step_add_output(step, &type_error);
  output->tag = tag;
  return output;
}

Stmt *check_emit(Checker *c, AstStmt *ast) {
  Expr *value = check_value(c, ast->emit.value);
  Emitter *emitter = c->at.emitter;
  if (!emitter) {
    diagnostic_help(error_at(c, ast->span, "nothing can be emitted here"),
                    "`emit` is for the function of a ParDo; in Map and the others, `return` a value");
    return NULL;
  }
  const char *tag = ast->emit.tag.text && !same(ast->emit.tag.text, "main") ? ast->emit.tag.text : NULL;
  value = reject_void(c, value);
  Stmt *stmt = NEW(Stmt, STMT_EMIT, ast->span, value, .output = output_tagged(emitter->step, tag));
  vec_push(&emitter->emits, stmt);
  return stmt;
}

static void settle_output(Checker *c, const Emitter *emitter, Collection *output) {
  Block emits = {0};
  Exprs values = {0};
  vec_each (emit, emitter->emits) {
    if (emit->output != output) continue;
    vec_push(&emits, emit);
    vec_push(&values, emit->value);
  }
  output->type = unify(c, values, "the values emitted to one output");
  if (!output->type->has_error && values.count) output->type = complete(c, values.items[0])->type;
  output->may_dangle = c->at.is_imported;
  for (int i = 0; i < emits.count; i++) emits.items[i]->value = values.items[i];
}

static Meaning *settle_outputs(Checker *c, const Emitter *emitter) {
  Step *step = emitter->step;
  Meaning *group = NEW(Meaning, .kind = MEANING_GROUP);
  vec_each (output, step->outputs) {
    settle_output(c, emitter, output);
    vec_push(&group->members, ((Member){output->tag ? output->tag : "main", meaning_collection(output)}));
  }
  if (step->outputs.count == 0) return &meaning_nothing;
  return step->outputs.count == 1 && !step_output(step)->tag ? group->members.items[0].meaning : group;
}

Meaning *check_dofn_use(Checker *c, Closure *dofn, Span span, Arguments arguments) {
  if (c->at.body) {
    error_at(c, span, "a dofn can only be used in ParDo");
    return &meaning_error;
  }
  Argument **matched = match_arguments(c, dofn->routine->name.text, span, dofn->routine, arguments);
  if (!matched) return &meaning_error;
  Closure *use = NEW(Closure, .scope = bind_parameters(c, dofn, NULL, matched), .routine = dofn->routine);
  return NEW(Meaning, MEANING_DOFN_USE, .closure = use);
}

static void declare_field(Checker *c, Lifecycle *life, AstStmt *ast) {
  const Ast *name = ast->binding.pattern;
  Meaning *meaning = evaluate(c, ast->binding.value);
  meaning = annotate(c, meaning, ast->binding.type, ast->binding.value->span, format("`%s`", name->name));
  Expr *value = complete(c, as_value(c, meaning, ast->span));
  Variable *field = variable_new(VARIABLE_FIELD, name->name, value->type);
  field->is_mutable = true;
  field->value = ast->kind == AST_STATE ? hoist(c, name->name, value) : value;
  vec_push(ast->kind == AST_STATE ? &life->state : &life->fields, field);
  declare(c, name->name, name->span, meaning_value(expr_variable(name->span, field)));
}

static void declare_members(Checker *c, Lifecycle *life, const AstRoutine *dofn) {
  vec_each (ast, dofn->body) {
    if (ast->kind == AST_VAR || ast->kind == AST_STATE) {
      declare_field(c, life, ast);
    } else if (ast->kind == AST_LET) {
      run_statements(c, (AstBlock){&ast, 1, 1});
    } else if (ast->kind == AST_FN) {
      Closure *method = NEW(Closure, .scope = c->at.scope, .routine = &ast->routine, .is_method = true);
      declare(c, ast->routine.name.text, ast->routine.name.span,
              NEW(Meaning, MEANING_FUNCTION, .closure = method));
    } else {
      error_at(c, ast->span, "a dofn holds only fields and methods");
    }
  }
}

static Block as_block(Expr *call) { return block_of(NEW(Stmt, STMT_EXPRESSION, call->span, call)); }

// The method's code, or nothing if the dofn does not have it.
static Block check_method(Checker *c, const char *name, Exprs values, Emitter *emitter) {
  const Binding *binding = map_get(&c->at.scope->bindings, name);
  if (!binding) return (Block){0};
  c->at.emitter = emitter;
  Expr *call = apply(c, argument_of(binding->meaning, binding->span), values, name);
  if (call->type->kind > TYPE_VOID)
    diagnostic_help(error_at(c, binding->span, "`%s` cannot return a value", name), "use `emit`");
  return as_block(call);
}

// A method that nothing calls is most likely one of the lifecycle's, misspelt.
static void check_methods_used(Checker *c) {
  Strings known = {(const char **)lifecycle_methods, COUNT_OF(lifecycle_methods), 0};
  vec_each (name, c->at.scope->names) {
    const Binding *binding = scope_find(c->at.scope, name);
    if (binding->meaning->kind == MEANING_FUNCTION && binding->meaning->closure->is_method &&
        !binding->meaning->closure->is_used)
      suggest(error_at(c, binding->span, "`%s` is not a method of the lifecycle, and nothing calls it", name),
              name, known);
  }
}

typedef struct {
  Walker walker;
  Checker *c;
  const Lifecycle *life;
} StateFinder;

static bool reject_state(Walker *walker, Expr *expr) {
  const StateFinder *finder = (StateFinder *)walker;
  vec_each (field, finder->life->state)
    if (expr->kind == EXPR_VARIABLE && expr->variable == field)
      error_at(finder->c, expr->span,
               "`%s` is state, which belongs to a key: only `process` and `on_timer` have one", field->name);
  return true;
}

static Block check_outside_element(Checker *c, const Lifecycle *life, const char *name, Emitter *emitter) {
  Needs *step_needs = c->at.needs, needs = {0};
  c->at.needs = &needs;
  Block block = check_method(c, name, (Exprs){0}, emitter);
  for (int need = NEEDS_SOURCE; need < NEEDS_COUNT; need++)
    if (needs.needs[need].source) error_at(c, needs.needs[need], "there is no current element in `%s`", name);
  walk_block(&(StateFinder){{.on_expr = reject_state}, c, life}.walker, block);
  c->at.needs = step_needs;
  needs_merge(step_needs, &needs);
  return block;
}

static bool is_stateful(const AstRoutine *dofn) {
  vec_each (ast, dofn->body)
    if (ast->kind == AST_STATE || (ast->kind == AST_FN && same(ast->routine.name.text, "on_timer")))
      return true;
  return false;
}

static bool add_timeline(Checker *c, Use *use, const AstRoutine *dofn) {
  Type *type = use->input->collection->type;
  if (!type_is_pair(type)) {
    diagnostic_help(
        error_at(
            c, use->span,
            "`%s` keeps state or a timer for each key, so it needs (key, value) pairs, but its element is %s",
            dofn->name.text, type_phrase(type)),
        "give each a key with `WithKeys(f)`");
    return false;
  }
  use->input = add_result(c, add_element_step(c, use, STEP_TIMELINE, "pair"), type);
  return true;
}

static void check_dofn(Checker *c, Emitter *emitter, const Closure *dofn, Span span) {
  Step *step = emitter->step;
  Lifecycle *life = step->pardo.lifecycle = allocate(sizeof *life);
  c->at.scope = scope_new(dofn->scope);
  c->at.expansion = NEW(Expansion, c->at.expansion, dofn->routine->name.text, span);
  int errors_before = c->diagnostics->error_count;
  declare_members(c, life, dofn->routine);
  if (!map_get(&c->at.scope->bindings, "process"))
    error_at(c, dofn->routine->name.span, "a dofn needs `fn process(element: T)`");
  step->pardo.body = check_method(c, "process", EXPRS(element_of(step)), emitter);
  life->is_stateful = is_stateful(dofn->routine);
  const Binding *on_timer = map_get(&c->at.scope->bindings, "on_timer");
  if (on_timer && !life->is_stateful) {
    error_at(c, on_timer->span, "`on_timer` must be a method: `fn on_timer(key: K)`");
  } else if (on_timer) {
    life->key = variable_new(VARIABLE_BORROWED, "key", type_field(step->element->type, 0));
    life->on_timer = check_method(c, "on_timer", EXPRS(expr_variable(span, life->key)), emitter);
  }
  life->setup = check_outside_element(c, life, "setup", NULL);
  life->start_bundle = check_outside_element(c, life, "start_bundle", NULL);
  int emits_before = emitter->emits.count;
  life->finish_bundle = check_outside_element(c, life, "finish_bundle", emitter);
  life->emits_at_end = emitter->emits.count > emits_before;
  for (int i = emits_before; i < emitter->emits.count; i++)
    if (emitter->emits.items[i]->output->origin == ORIGIN_FILE)
      emitter->emits.items[i]->output->origin = ORIGIN_MIXED;
  life->teardown = check_outside_element(c, life, "teardown", NULL);
  if (c->diagnostics->error_count == errors_before) check_methods_used(c);
}

Meaning *check_pardo(Checker *c, Use *use, Argument **arguments) {
  const Meaning *function = argument_meaning(c, arguments[0]);
  if (function->kind == MEANING_DOFN) {
    diagnostic_help(error_at(c, arguments[0]->span, "a dofn needs parentheses"), "write `ParDo(%s())`",
                    function->closure->routine->name.text);
    return &meaning_error;
  }
  const AstRoutine *dofn = function->kind == MEANING_DOFN_USE ? function->closure->routine : NULL;
  if (dofn && is_stateful(dofn) && !add_timeline(c, use, dofn)) return &meaning_error;
  int errors_before = c->diagnostics->error_count;
  Step *step = add_element_step(c, use, STEP_PARDO, parameter_name(c, arguments[0], "element"));
  Emitter emitter = {.step = step};
  if (dofn) {
    check_dofn(c, &emitter, function->closure, arguments[0]->span);
  } else {
    c->at.emitter = &emitter;
    Expr *call = apply(c, arguments[0], EXPRS(element_of(step)), use->name);
    if (call->type->has_error) return &meaning_error;
    if (call->type->kind > TYPE_VOID)
      diagnostic_help(error_at(c, arguments[0]->span,
                               "the function of a ParDo must `emit` its results, but this returns %s",
                               type_phrase(call->type)),
                      "use `Map` for one result, or `FlatMap` for a list of them");
    step->pardo.body = as_block(call);
  }
  Meaning *result = settle_outputs(c, &emitter);
  return c->diagnostics->error_count > errors_before ? &meaning_error : result;
}
