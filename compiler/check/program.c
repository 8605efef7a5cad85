// Files and the statements outside functions: declarations, options, imports and pipelines.
#include "check/checker.h"

#include "syntax/parse.h"

#include <stdlib.h>

__asm__(".pushsection .rodata\n"
        "prelude_text: .incbin \"check/prelude.beam\"\n"
        ".byte 0\n"
        ".popsection");
extern const char prelude_text[] __attribute__((visibility("hidden")));

typedef struct {
  Scope *scope;
  bool is_done;
} File;

static const char *const reserved_flags[] = {"help", "threads", "memory", "temp-dir", "stats", "streaming"};

static const char *real_path(const char *path) {
  char *real = realpath(path, NULL);
  const char *copy = format("%s", real ? real : path);
  free(real);
  return copy;
}

static bool is_declaration(const AstStmt *ast) {
  return ast->kind == AST_TYPE || (ast->kind >= AST_FN && ast->kind <= AST_DOFN);
}

Meaning *check_declaration(Checker *c, Binding *binding) {
  AstStmt *ast = binding->declaration;
  Place caller = c->at;
  c->at = (Place){.scope = binding->scope, .path = ""};
  binding->is_checking = true;
  if (++c->nesting > DEEPEST_EXPANSION) {
    error_at(c, ast->span, "declarations depend on later ones past the nesting limit of 1,000");
    binding->meaning = &meaning_error;
  } else if (ast->kind == AST_TYPE) {
    Type *type = type_alias(resolve_type(c, ast->binding.type), ast->binding.pattern->name);
    binding->meaning = NEW(Meaning, MEANING_TYPE, .type = type);
  } else if (ast->kind == AST_FN || ast->kind == AST_EXTERN) {
    binding->meaning = check_function(c, ast);
  } else {
    Closure *closure = NEW(Closure, .scope = binding->scope, .routine = &ast->routine);
    binding->meaning =
        NEW(Meaning, ast->kind == AST_DOFN ? MEANING_DOFN : MEANING_COMPOSITE, .closure = closure);
  }
  c->nesting--;
  binding->is_checking = false;
  c->at = caller;
  return binding->meaning;
}

static Name declared_name(const AstStmt *ast) {
  return ast->kind == AST_TYPE ? (Name){ast->binding.pattern->name, ast->binding.pattern->span}
                               : ast->routine.name;
}

static void check_option_flag(Checker *c, const Ast *name) {
  char *flag = format("%s", name->name);
  for (char *at = flag; (at = strchr(at, '_'));) *at = '-';
  for (int i = 0; i < COUNT_OF(reserved_flags); i++)
    if (same(flag, reserved_flags[i]))
      diagnostic_help(error_at(c, name->span, "every program already has the flag --%s", flag),
                      "give the option another name");
  const char *earlier = map_get(&c->option_flags, flag);
  if (earlier && !same(earlier, name->name))
    error_at(c, name->span, "the option `%s` already has the flag --%s", earlier, flag);
  if (flag[0] == '-' || strchr(flag, '='))
    error_at(c, name->span, "an option's name cannot start with `_` or `-`, or hold `=`");
  map_put(&c->option_flags, flag, name->name);
}

static void check_option(Checker *c, AstStmt *ast) {
  const Ast *name = ast->binding.pattern;
  Type *type = resolve_type(c, ast->binding.type);
  check_option_flag(c, name);
  if (!type->has_error && !type_is_scalar(type->kind == TYPE_LIST ? type->item : type_required(type))) {
    error_at(c, ast->binding.type->span, "an option is a scalar, an optional or a list of scalars, not %s",
             type_phrase(type));
    type = &type_error;
  }
  Option option = {.variable = variable_new(VARIABLE_GLOBAL, name->name, type), .help = ast->binding.help};
  if (ast->binding.value) {
    option.variable->value =
        convert(c, check_value(c, ast->binding.value), type, format("the option `%s`", name->name));
    check_start_up(c, option.variable->value);
    option.default_text = span_text(ast->binding.value->span).data;
  }
  vec_push(&c->program->options, option);
  vec_push(&c->program->globals, option.variable);
  declare(c, name->name, name->span, meaning_value(expr_variable(name->span, option.variable)));
}

static void report_unnameable(Checker *c, Span span, const Meaning *meaning) {
  Diagnostic *error = error_at(c, span, "`let` cannot name this: it is %s", meaning_phrase(meaning));
  if (meaning->kind == MEANING_FUNCTION)
    diagnostic_help(error, "declare it with `fn name(x: T) -> R { ... }`");
  else if (meaning->kind == MEANING_TYPE)
    diagnostic_help(error, "write `type Name = ...`");
  else
    diagnostic_help(error, "writers and assertions end a pipeline: remove the `let`");
}

static void check_let(Checker *c, AstStmt *ast) {
  Ast *pattern = ast->binding.pattern;
  c->at.wanted_element = resolve_element_type(c, ast->binding.type);
  Meaning *meaning = evaluate(c, ast->binding.value);
  c->at.wanted_element = NULL;
  if (meaning->kind == MEANING_NOTHING || meaning->kind == MEANING_TYPE ||
      (meaning->kind == MEANING_FUNCTION && meaning->closure->lambda)) {
    if (meaning->kind != MEANING_NOTHING || pattern->kind != AST_NAME || !same(pattern->name, "_"))
      report_unnameable(c, ast->binding.value->span, meaning);
    meaning = &meaning_error;
  }
  const char *what = pattern->kind == AST_NAME ? format("`%s`", pattern->name) : "this pattern";
  meaning = annotate(c, meaning, ast->binding.type, ast->binding.value->span, what);
  if (meaning->kind == MEANING_VALUE && expr_view(meaning->value) && pattern->kind == AST_NAME)
    meaning->value->variable->name = pattern->name;
  bind_pattern(c, NULL, pattern, meaning);
}

static void run_for(Checker *c, AstStmt *ast) {
  Ast *range = ast->loop.subject;
  if (!ast_is_range(range)) {
    error_at(c, range->span, "outside a function, `for` runs over a range of constants, such as `0..3`");
    return;
  }
  const Expr *start =
      require_constant(c, check_value(c, range->binary.left), &type_int, "the start of a top-level `for`");
  const Expr *end =
      require_constant(c, check_value(c, range->binary.right), &type_int, "the end of a top-level `for`");
  if (!start || !end) return;
  Scope *outer = c->at.scope;
  int errors_before = c->diagnostics->error_count;
  for (int64_t i = start->integer; i < end->integer && c->diagnostics->error_count == errors_before; i++) {
    c->work += 8; // a scope costs more than an expression
    if (!keep_working(c, ast->span)) break;
    c->at.scope = scope_new(outer);
    bind_pattern(c, NULL, ast->loop.pattern, meaning_value(expr_int(range->span, i)));
    if (run_statements(c, ast->loop.body))
      error_at(c, ast->span, "a transform cannot `return` from inside a loop");
  }
  c->at.scope = outer;
}

static bool is_require(Checker *c, const Ast *ast) {
  return ast->kind == AST_CALL && ast->call.callee->kind == AST_NAME &&
         same(ast->call.callee->name, "require") && !scope_find(c->at.scope, "require");
}

// False if the condition does not hold.
static bool check_require(Checker *c, Ast *call) {
  Argument **arguments = match_arguments(c, "require", call->span, parse_signature(c, "(condition, message)"),
                                         make_arguments(call->call.arguments));
  if (!arguments) return true;
  const Expr *condition =
      require_constant(c, argument_value(c, arguments[0]), &type_bool, "the condition of `require`");
  const Expr *message =
      require_constant(c, argument_value(c, arguments[1]), &type_string, "the message of `require`");
  if (!condition || !message || condition->boolean) return true;
  Expansion *use = c->at.expansion;
  if (use) c->at.expansion = use->outer;
  Diagnostic *error = error_at(c, use ? use->span : call->span, "%s", message->string.data);
  if (use) diagnostic_note(error, call->span, "`%s` requires this", use->name);
  c->at.expansion = use;
  return false;
}

static void run_pipeline(Checker *c, AstStmt *ast) {
  const Meaning *meaning = evaluate(c, ast->value);
  bool is_view = meaning->kind == MEANING_VALUE && expr_view(meaning->value);
  if (meaning->kind <= MEANING_NOTHING || meaning->kind == MEANING_COLLECTION ||
      meaning->kind == MEANING_GROUP)
    return;
  diagnostic_help(
      error_at(c, ast->span, "this is %s, and nothing uses it", is_view ? "a view" : meaning_phrase(meaning)),
      "name it with `let`, or start a pipeline: `Create(...) | Log()`");
}

static void report_misplaced(Checker *c, AstStmt *ast) {
  if (ast->kind == AST_ASSIGN && ast->assign.target->kind == AST_NAME &&
      !scope_find(c->at.scope, ast->assign.target->name)) {
    const Ast *name = ast->assign.target;
    diagnostic_help(error_at(c, name->span, "`%s` is not defined", name->name), "declare it: `let %s = ...`",
                    name->name);
    bind_pattern(c, NULL, ast->assign.target, evaluate(c, ast->assign.value));
  } else if (ast->kind == AST_ASSIGN || ast->kind == AST_VAR) {
    diagnostic_help(error_at(c, ast->span, "only a function's variables can change"),
                    "give each value its own name with `let`");
    if (ast->kind == AST_VAR) bind_pattern(c, NULL, ast->binding.pattern, &meaning_error);
  } else if (is_declaration(ast) || ast->kind == AST_OPTION || ast->kind == AST_IMPORT) {
    error_at(c, ast->span, "this declaration belongs at the top level of a file");
  } else {
    Diagnostic *error = error_at(c, ast->span, "this statement belongs inside a %s",
                                 ast->kind == AST_STATE ? "dofn" : "function");
    if (ast->kind == AST_IF)
      diagnostic_help(error, "the graph is fixed at compile time: use `Filter` or `Partition`");
  }
}

Meaning *run_statements(Checker *c, AstBlock statements) {
  vec_each (ast, statements) {
    if (ast->kind == AST_LET)
      check_let(c, ast);
    else if (ast->kind == AST_FOR)
      run_for(c, ast);
    else if (ast->kind == AST_RETURN && c->at.expansion)
      return ast->value ? evaluate(c, ast->value) : &meaning_nothing;
    else if (ast->kind != AST_EXPRESSION)
      report_misplaced(c, ast);
    else if (!is_require(c, ast->value))
      run_pipeline(c, ast);
    else if (!check_require(c, ast->value) && c->at.expansion)
      return &meaning_error;
  }
  return NULL;
}

static Scope *check_file(Checker *c, const Source *source, bool is_imported);

static Scope *load_import(Checker *c, const Ast *name) {
  const char *importer = name->span.source->path, *slash = strrchr(importer, '/');
  const char *path = name->string.data[0] == '/' || !slash
                         ? name->string.data
                         : format("%.*s/%s", (int)(slash - importer), importer, name->string.data);
  const char *problem = NULL;
  const File *file = map_get(&c->files, real_path(path));
  if (file && file->is_done) return file->scope;
  const Source *source = file || c->import_depth >= MAX_EXPANSION_DEPTH ? NULL : source_read(path, &problem);
  if (file)
    error_at(c, name->span, "this import forms a cycle: %s is already being imported", path);
  else if (problem)
    error_at(c, name->span, "cannot import %s: %s", path, problem);
  else if (!source)
    error_at(c, name->span, "imports are nested more than 100 deep, which is the limit");
  c->import_depth++;
  Scope *scope = source ? check_file(c, source, true) : NULL;
  c->import_depth--;
  return scope;
}

static void check_import(Checker *c, AstStmt *ast) {
  Scope *imported = load_import(c, ast->value), *scope = c->at.scope;
  if (!imported) {
    c->is_stopped = true; // every name that it would have given is now a false error
    return;
  }
  vec_each (name, imported->names) {
    const Binding *binding = map_get(&imported->bindings, name), *earlier = map_get(&scope->bindings, name);
    if (earlier && earlier != binding)
      diagnostic_note(
          error_at(c, earlier->span, "`%s` is also declared in %s", name, binding->span.source->path),
          binding->span, "the other `%s` is here", name);
    if (earlier) continue;
    map_put(&scope->bindings, name, binding);
    vec_push(&scope->names, name);
  }
}

static void announce(Checker *c, AstStmt *ast) {
  if (is_declaration(ast))
    declare(c, declared_name(ast).text, declared_name(ast).span, NULL)->declaration = ast;
  else if ((ast->kind == AST_LET || ast->kind == AST_OPTION) && ast->binding.pattern->kind == AST_NAME)
    map_put(&c->top_level_values, ast->binding.pattern->name, ast->binding.pattern);
}

// Types, functions and transforms may be used above their declarations; values may not.
static void check_statements(Checker *c, AstBlock statements) {
  vec_each (ast, statements)
    if (ast->kind == AST_IMPORT) check_import(c, ast);
  vec_each (ast, statements) announce(c, ast);
  vec_each (ast, statements) {
    Binding *binding = is_declaration(ast) ? scope_find(c->at.scope, declared_name(ast).text) : NULL;
    if (binding && !binding->meaning) check_declaration(c, binding);
    if (is_declaration(ast) || ast->kind == AST_IMPORT) continue;
    if (ast->kind == AST_OPTION)
      check_option(c, ast);
    else if (!c->at.is_imported || (ast->kind != AST_EXPRESSION && ast->kind != AST_FOR))
      run_statements(c, (AstBlock){&ast, 1, 1});
  }
}

// NULL after a syntax error.
static Scope *check_file(Checker *c, const Source *source, bool is_imported) {
  int errors_before = c->diagnostics->error_count;
  AstBlock statements = parse_source(source, c->diagnostics);
  if (c->diagnostics->error_count > errors_before) return NULL;
  File *file = NEW(File, .scope = scope_new(c->prelude));
  if (!source->is_prelude) map_put(&c->files, real_path(source->path), file);
  Place importer = c->at;
  c->at = (Place){.scope = file->scope, .path = "", .is_imported = is_imported};
  check_statements(c, statements);
  c->at = importer;
  file->is_done = true;
  return file->scope;
}

Program *check_program(const Source *source, Diagnostics *diagnostics) {
  Checker c = {.diagnostics = diagnostics, .program = NEW(Program, .source = source)};
  Source *prelude = source_new("prelude", text_of(prelude_text));
  prelude->is_prelude = true;
  c.prelude = check_file(&c, prelude, true);
  check_file(&c, source, false);
  if (diagnostics->error_count == 0) check_graph(&c);
  return diagnostics->error_count ? NULL : c.program;
}
