// Applying transforms: labels, composites, and what every primitive needs in order to add a step.
#include "check/checker.h"

#include "exec/machine.h"

static const Primitive *const tables[] = {elementwise_primitives, file_primitives, keyed_primitives,
                                          time_primitives};

const Primitive *primitive_find(const char *name) {
  for (int i = 0; i < COUNT_OF(tables); i++)
    for (const Primitive *row = tables[i]; row->name; row++)
      if (same(row->name, name)) return row;
  return NULL;
}

void list_primitives(Strings *names) {
  for (int i = 0; i < COUNT_OF(tables); i++)
    for (const Primitive *row = tables[i]; row->name; row++) vec_push(names, row->name);
}

static const char *step_name(Checker *c, const Use *use) {
  if (c->at.label) return format("%s%s", c->at.path, c->at.label);
  return format("%s%s (line %d)", c->at.path, use->name, span_line(use->span));
}

Step *add_step(Checker *c, const Use *use, StepKind kind) {
  if (c->at.use) use = c->at.use;
  Step *step = NEW(Step, .kind = kind, .id = c->program->steps.count, .name = step_name(c, use),
                   .transform = use->name, .span = use->span, .label = c->at.label,
                   .composite = c->at.composite, .use = c->at.use, .handler = c->at.handler);
  vec_push(&c->program->steps, step);
  c->at.needs = &step->needs;
  if (kind != STEP_TRY && kind != STEP_HOLD && ++c->step_count > MAX_STEPS) {
    error_at(c, use->span, "the program has more than 100,000 steps, which is the limit");
    c->is_stopped = true;
  }
  return step;
}

Step *add_element_step(Checker *c, const Use *use, StepKind kind, const char *name) {
  Step *step = add_step(c, use, kind);
  step_add_input(step, use->input->collection);
  step->element = variable_new(VARIABLE_BORROWED, name, use->input->collection->type);
  return step;
}

Expr *element_of(const Step *step) { return expr_variable(step->span, step->element); }

Meaning *add_result(Checker *c, Step *step, Type *type) {
  Collection *output = step_add_output(step, limit_type(c, step->span, type));
  output->may_dangle = c->at.is_imported;
  return meaning_collection(output);
}

Block emit_block(const Step *step, Expr *value) {
  return block_of(NEW(Stmt, STMT_EMIT, step->span, value, .output = step_output(step)));
}

bool collections_of(Checker *c, const Use *use, Collections *collections) {
  vec_each (member, use->input->members) {
    if (member.meaning->kind == MEANING_GROUP && same(use->name, "Flatten")) {
      if (!collections_of(c, &(Use){.name = use->name, .span = use->span, .input = member.meaning},
                          collections))
        return false;
    } else if (member.meaning->kind == MEANING_COLLECTION) {
      vec_push(collections, member.meaning->collection);
    } else {
      if (member.meaning->kind != MEANING_ERROR)
        error_at(c, use->span, "%s needs collections, but one of its inputs is %s", use->name,
                 meaning_phrase(member.meaning));
      return false;
    }
  }
  return true;
}

static bool has_right_input(Checker *c, const Primitive *row, const Use *use) {
  MeaningKind wanted = row->takes == TAKES_GROUP ? MEANING_GROUP : MEANING_COLLECTION;
  if (row->takes == TAKES_NOTHING ? !use->input : use->input && use->input->kind == wanted) return true;
  if (row->takes == TAKES_NOTHING) {
    error_at(c, use->span, "%s starts a pipeline, so nothing can be piped into it", row->name);
  } else if (!use->input) {
    diagnostic_help(error_at(c, use->span, "%s needs an input", row->name),
                    "pipe one into it: `%s | %s(...)`", wanted == MEANING_GROUP ? "(a, b)" : "lines",
                    row->name);
  } else {
    Diagnostic *error = error_at(
        c, use->span, "%s needs %s, but its input is %s",
        c->at.expansion && c->at.expansion->is_prelude ? c->at.expansion->name : row->name,
        wanted == MEANING_GROUP ? "several collections" : "a collection", meaning_phrase(use->input));
    if (wanted == MEANING_GROUP)
      diagnostic_help(error, "write `(a, b) | %s()`", row->name);
    else if (use->input->kind == MEANING_GROUP)
      diagnostic_help(error, "take it apart with `let (a, b) = ...`, or merge it with `Flatten()`");
    else if (use->input->kind == MEANING_VALUE)
      diagnostic_help(error, "`Create(...)` makes a collection from values");
  }
  return false;
}

static Meaning *use_primitive(Checker *c, const Primitive *row, Use *use) {
  if (!has_right_input(c, row, use)) return &meaning_error;
  use->variant = row->variant;
  if (!row->signature) return row->check(c, use, NULL);
  Argument **arguments =
      match_arguments(c, row->name, use->span, parse_signature(c, row->signature), use->arguments);
  return arguments ? row->check(c, use, arguments) : &meaning_error;
}

static Meaning *use_composite(Checker *c, Closure *composite, Use *use) {
  Arguments all = {0};
  if (use->input) vec_push(&all, argument_of(use->input, use->span));
  vec_each (argument, use->arguments) vec_push(&all, argument);
  Argument **arguments = match_arguments(c, use->name, use->span, composite->routine, all);
  if (!arguments) return &meaning_error;
  Expansion expansion = {.outer = c->at.expansion,
                         .name = use->name,
                         .span = use->span,
                         .is_prelude = composite->routine->name.span.source->is_prelude,
                         .depth = c->at.expansion ? c->at.expansion->depth : 0};
  if (!expansion.is_prelude && ++expansion.depth > MAX_EXPANSION_DEPTH) {
    error_at(c, use->span,
             "composites are nested more than 100 deep, which is the limit; does `%s` use itself?",
             use->name);
    c->is_stopped = true;
    return &meaning_error;
  }
  c->at.scope = scope_new(bind_parameters(c, composite, NULL, arguments));
  if (!expansion.is_prelude) {
    c->at.composite = NEW(Composite, c->at.composite, c->at.label ? c->at.label : use->name);
    c->at.path = format("%s%s/", c->at.path, c->at.composite->name);
    c->at.label = NULL;
    c->at.use = NULL;
  }
  c->at.expansion = &expansion;
  c->at.wanted_element = NULL;
  Meaning *result = run_statements(c, composite->routine->body);
  return result ? annotate(c, result, composite->routine->result_type, use->span, use->name)
                : &meaning_nothing;
}

Meaning *use_transform(Checker *c, Meaning *transform, Use *use) {
  use->name = transform->kind == MEANING_PRIMITIVE ? transform->primitive->name
                                                   : transform->closure->routine->name.text;
  if (c->at.body)
    error_at(c, use->span, "%s is a transform, so it cannot be used inside a function", use->name);
  if (c->at.body || (use->input && use->input->kind == MEANING_ERROR)) return &meaning_error;
  Place caller = c->at;
  if (!use->span.source->is_prelude)
    c->at.use = duplicate(use, sizeof *use); // so a prelude's steps show as one
  Meaning *result = transform->kind == MEANING_PRIMITIVE ? use_primitive(c, transform->primitive, use)
                                                         : use_composite(c, transform->closure, use);
  c->at = caller;
  return result;
}

static bool is_combine_shorthand(const Ast *ast) {
  return (ast_calls_method(ast, "Globally") || ast_calls_method(ast, "PerKey")) &&
         ast->call.callee->field.base->kind == AST_NAME && maker_find(ast->call.callee->field.base->name);
}

bool is_modified_transform(Ast *ast) {
  return ast_calls_method(ast, "with_exception_handling") || ast_calls_method(ast, "with_resource_hints") ||
         is_combine_shorthand(ast);
}

// `Sum.PerKey(f)` is `CombinePerKey(Sum(f))`.
static Meaning *apply_combine_shorthand(Checker *c, Ast *ast, Meaning *input) {
  const Maker *maker = maker_find(ast->call.callee->field.base->name);
  const char *suffix = ast->call.callee->field.name.text;
  const Primitive *combine = primitive_find(format("Combine%s", suffix));
  Primitive *row = duplicate(combine, sizeof *combine);
  row->name = format("%s.%s", maker->name, suffix);
  Use use = {.span = ast->span, .input = input};
  vec_push(&use.arguments,
           argument_of(check_made(c, maker, ast->span, make_arguments(ast->call.arguments)), ast->span));
  return use_transform(c, NEW(Meaning, MEANING_PRIMITIVE, .primitive = row), &use);
}

static Meaning *apply_labelled(Checker *c, Ast *ast, Meaning *input) {
  const Expr *label = require_constant(c, check_value(c, ast->labelled.label), &type_string, "a label");
  const char *outer = c->at.label;
  if (label) c->at.label = label->string.data;
  Meaning *result = apply_transform(c, ast->labelled.transform, input);
  c->at.label = outer;
  return result;
}

static Meaning *apply_hinted(Checker *c, Ast *ast, Meaning *input) {
  Argument **arguments = match_arguments(c, "with_resource_hints", ast->span, parse_signature(c, "(min_ram)"),
                                         make_arguments(ast->call.arguments));
  Expr *size = arguments ? argument_global(c, arguments[0], &type_string, "`min_ram=`") : expr_error();
  if (size->kind == EXPR_STRING && !beam_parse_size(size->string.data))
    error_at(c, size->span, "`min_ram=` needs a size such as \"512MiB\" or \"6GiB\"");
  vec_push(&c->program->memory_hints, ((MemoryHint){ast->span, size}));
  return apply_transform(c, ast->call.callee->field.base, input);
}

static void report_not_transform(Checker *c, Ast *ast, const Meaning *meaning) {
  if (meaning->kind == MEANING_ERROR) return;
  if (meaning->kind == MEANING_PRIMITIVE || meaning->kind == MEANING_COMPOSITE) {
    diagnostic_help(error_at(c, ast->span, "a transform needs parentheses"), "write `%s()`",
                    span_text(ast->span).data);
    return;
  }
  Diagnostic *error = error_at(c, ast->span, "expected a transform, but this is %s", meaning_phrase(meaning));
  if (meaning->kind == MEANING_FUNCTION || meaning->kind == MEANING_BUILTIN)
    diagnostic_help(error, "apply a function with `Map(f)`");
  else if (meaning->kind == MEANING_DOFN || meaning->kind == MEANING_DOFN_USE)
    diagnostic_help(error, "apply a dofn with `ParDo(...)`");
  else if (meaning->kind == MEANING_MAKER && meaning->made.maker->makes == MAKES_COMBINER)
    diagnostic_help(error, "write `%s.Globally(...)` or `%s.PerKey(...)`", meaning->made.maker->name,
                    meaning->made.maker->name);
  else if (meaning->kind == MEANING_VALUE && meaning->value->type->kind == TYPE_BOOL)
    diagnostic_help(error, "write `or` to join conditions");
}

Meaning *apply_transform(Checker *c, Ast *ast, Meaning *input) {
  if (ast->kind == AST_LABELLED) return apply_labelled(c, ast, input);
  if (ast_calls_method(ast, "with_exception_handling")) return check_handler(c, ast, input);
  if (ast_calls_method(ast, "with_resource_hints")) return apply_hinted(c, ast, input);
  if (is_combine_shorthand(ast)) return apply_combine_shorthand(c, ast, input);
  Ast *name = ast->kind == AST_CALL ? ast->call.callee : ast;
  Meaning *callee =
      name->kind == AST_NAME ? resolve_callee(c, name->name, name->span) : resolve_dotted(c, name);
  if (!callee)
    callee = evaluate(c, ast);
  else if (name != ast && (callee->kind == MEANING_PRIMITIVE || callee->kind == MEANING_COMPOSITE))
    return use_transform(
        c, callee,
        &(Use){.span = ast->span, .input = input, .arguments = make_arguments(ast->call.arguments)});
  report_not_transform(c, name, callee);
  return &meaning_error;
}
