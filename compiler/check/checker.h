// What the files of the checker share.
//
// The checker evaluates a program at compile time. An expression's meaning is a value, which becomes a
// typed Expr, or something that exists only now: a collection, a function, a transform, a type.
#pragma once

#include "check/check.h"
#include "support/limits.h"
#include "syntax/ast.h"

// Expansion can stack expressions deeper than any one is written.
enum { DEEPEST_EXPANSION = 20 * MAX_NESTING };

typedef struct Checker Checker;
typedef struct Meaning Meaning;

typedef struct Scope {
  struct Scope *parent;
  Map bindings;
  Strings names;
} Scope;

typedef struct {
  const char *name;
  Span span;
  Ast *ast;         // evaluated when first needed, since it may be a type
  Meaning *meaning; // or given directly
} Argument;
typedef Vec(Argument *) Arguments;

// A lambda, or a declared `fn`, `transform` or `dofn`, with the names that it can see.
typedef struct {
  Scope *scope;
  Ast *lambda;
  AstRoutine *routine;
  Function *function; // of a `fn` that is compiled once; any other is expanded at each use
  bool is_method, is_used, is_expanding, is_broken;
} Closure;

// One use of a transform.
typedef struct {
  const char *name;
  Span span;
  Meaning *input;
  Arguments arguments;
  int variant; // of the primitive
} Use;

// A built-in transform. `signature` leaves out the piped input; it is NULL if the arguments are Create's.
typedef struct {
  const char *name;
  enum { TAKES_NOTHING, TAKES_COLLECTION, TAKES_GROUP } takes;
  const char *signature;
  Meaning *(*check)(Checker *c, Use *use, Argument **arguments);
  int variant;
} Primitive;

typedef struct {
  const char *name; // NULL in a tuple
  Meaning *meaning;
} Member;

typedef enum {
  MEANING_ERROR,
  MEANING_NOTHING,
  MEANING_VALUE,
  MEANING_TYPE,
  MEANING_COLLECTION,
  MEANING_GROUP, // a tuple, record or partition of things that are not all values
  MEANING_FUNCTION,
  MEANING_BUILTIN,
  MEANING_COMPOSITE,
  MEANING_PRIMITIVE,
  MEANING_DOFN,
  MEANING_DOFN_USE, // `Name(args)`, for ParDo
  MEANING_MAKER,    // the name of a built-in combiner, windowing or trigger
  MEANING_MADE,     // and a call of it
} MeaningKind;

typedef struct {
  const char *name;
  const char *signature;
  enum { MAKES_COMBINER, MAKES_WINDOWS, MAKES_TRIGGER } makes;
  int variant;
} Maker;

struct Meaning {
  MeaningKind kind;
  union {
    Expr *value;
    Type *type;
    Collection *collection;
    Vec(Member) members;
    Closure *closure; // MEANING_FUNCTION, MEANING_COMPOSITE, MEANING_DOFN, MEANING_DOFN_USE
    const char *builtin;
    const Primitive *primitive;
    struct {
      const Maker *maker;
      Argument **arguments;
      Span span;
    } made;
  };
};

typedef struct {
  Span span;
  Meaning *meaning; // NULL until a declaration has been checked
  AstStmt *declaration;
  Scope *scope;
  struct Body *owner; // the function that may assign to it
  bool is_checking;
} Binding;

// The function or lambda being checked.
typedef struct Body {
  Expr *block;  // that `return` leaves
  Type *result; // if it is declared
  int loop_depth;
  bool is_lambda;
} Body;

// The ParDo whose function is being checked.
typedef struct {
  Step *step;
  Block emits;
} Emitter;

typedef struct Expansion {
  struct Expansion *outer;
  const char *name;
  Span span;
  bool is_prelude;
  int depth;
} Expansion;

// Where the checker is in the program. Saved and restored as a whole.
typedef struct {
  Scope *scope;
  Body *body; // NULL outside functions
  Emitter *emitter;
  Needs *needs;
  Expansion *expansion;
  const char *path;  // the names of the composites around this point, as "Outer/Inner/"
  const char *label; // of the transform being applied
  const Composite *composite;
  const Use *use; // of the transform that the user wrote
  Step *handler;
  Type *wanted_element; // from `let xs: PCollection[T] =`, for `Create()`
  bool is_imported;
} Place;

struct Checker {
  Diagnostics *diagnostics;
  Program *program;
  Place at;
  Scope *prelude;
  Map files;      // real path to the file's scope
  Map signatures; // text to AstRoutine
  Map option_flags;
  Map top_level_values;        // name to the Ast that declares it, even if that has not been reached
  const Step *standard_reader; // the first step that reads standard input
  int import_depth, nesting, step_count;
  int64_t work;
  bool is_stopped; // a limit was passed
};

// report.c
Diagnostic *error_at(Checker *c, Span span, const char *template, ...) PRINTF_LIKE(3, 4);
// Adds "did you mean" if a candidate is close, or else a hint if `word` is another language's spelling.
void suggest(Diagnostic *diagnostic, const char *word, Strings candidates);
// Places in the prelude stand for the user's call.
Span user_span(Checker *c, Span span);
const char *meaning_phrase(const Meaning *meaning);
const char *plural(int count, const char *noun);
// Counts a unit of work. False once the program has expanded past all reason.
bool keep_working(Checker *c, Span span);

// scope.c
extern Meaning meaning_error, meaning_nothing;
Meaning *meaning_value(Expr *value);
Meaning *meaning_collection(Collection *collection);
Scope *scope_new(Scope *parent);
Binding *scope_find(Scope *scope, const char *name);
Binding *declare(Checker *c, const char *name, Span span, Meaning *meaning);
Meaning *resolve_name(Checker *c, const char *name, Span span);
// Like `resolve_name`, but looks past values, so that a variable named `len` does not hide the function.
Meaning *resolve_callee(Checker *c, const char *name, Span span);
// `Filter.LessThan`, if `ast` has that form; otherwise NULL.
Meaning *resolve_dotted(Checker *c, Ast *ast);
// Binds the names of a pattern to the parts of a value. `block` is NULL outside functions.
void bind_pattern(Checker *c, Block *block, Ast *pattern, Meaning *meaning);
// Rejects a value that needs a view or a current element.
void check_start_up(Checker *c, Expr *value);
// A name for a value that is computed once at start-up.
Expr *hoist(Checker *c, const char *name, Expr *value);

// annotation.c
Type *scalar_type_named(const char *name);
Type *resolve_type(Checker *c, Ast *ast);
// T if `ast` is `PCollection[T]`, and otherwise NULL.
Type *resolve_element_type(Checker *c, Ast *ast);
// Checks or converts `meaning` to fit an annotation, which may be NULL.
Meaning *annotate(Checker *c, Meaning *meaning, Ast *annotation, Span span, const char *what);
// `type`, or the error type if it is past a limit.
Type *limit_type(Checker *c, Span span, Type *type);

// convert.c
// NULL if the value does not convert.
Expr *try_convert(Expr *value, Type *type);
// `what` is the subject of "... needs an int, but this is a float".
Expr *convert(Checker *c, Expr *value, Type *type, const char *what);
// The type that siblings share. They are converted to it.
Type *unify(Checker *c, Exprs values, const char *what);
// Rejects a value whose type is not fully known, such as a bare `[]`.
Expr *complete(Checker *c, Expr *value);
// Rejects only a call that gives no value, so that `null` or `[]` can still take a type later.
Expr *reject_void(Checker *c, Expr *value);
// `complete` where a type is needed even for `fail(...)`, which is given `stand_in`.
Expr *complete_or(Checker *c, Expr *value, Type *stand_in);
void hint_conversion(Diagnostic *diagnostic, const Expr *value, Type *wanted);

// constant.c
Expr *fold(Expr *expr);
// The literal that `value` must be, or NULL after an error.
Expr *require_constant(Checker *c, Expr *value, Type *type, const char *what);
// Checks a regular expression, time format or separator, if it is constant.
void check_pattern(Checker *c, Expr *pattern, PatternKind kind);
int count_regex_groups(Text pattern);
const BeamFormat *check_format_spec(Checker *c, Name spec, Type *type);

// expression.c
Meaning *evaluate(Checker *c, Ast *ast);
Expr *as_value(Checker *c, Meaning *meaning, Span span);
Expr *check_value(Checker *c, Ast *ast);
Expr *check_condition(Checker *c, Ast *ast, const char *what);
Expr *make_list(Checker *c, Span span, Exprs items, const char *what);

// operator.c
Expr *check_unary(Checker *c, Ast *ast);
Expr *check_binary(Checker *c, Ast *ast);
Expr *check_conditional(Checker *c, Ast *ast);
Expr *make_arithmetic(Checker *c, Span span, Operator op, Expr *left, Expr *right);

// access.c
Meaning *check_record(Checker *c, Ast *ast);
Meaning *check_field(Checker *c, Ast *ast);
Meaning *check_index(Checker *c, Ast *ast);
Expr *check_slice(Checker *c, Ast *ast);
int find_field(Checker *c, Type *type, Name name);

// argument.c
Arguments make_arguments(AstEntries entries);
Arguments value_arguments(Exprs values);
Argument *argument_of(Meaning *meaning, Span span);
Meaning *argument_meaning(Checker *c, Argument *argument);
Expr *argument_value(Checker *c, Argument *argument);
// The argument as a value of `type` that is computed at start-up; NULL if there is no argument.
Expr *argument_global(Checker *c, Argument *argument, Type *type, const char *what);
// A type that JSON can be read into.
Type *argument_json_type(Checker *c, Argument *argument);
Type *argument_type(Checker *c, Argument *argument);
AstRoutine *parse_signature(Checker *c, const char *signature);
// An argument for each parameter, NULL where the default applies. A NULL `callee` reports no errors.
Argument **match_arguments(Checker *c, const char *callee, Span span, const AstRoutine *routine,
                           Arguments arguments);
// Declares each parameter in a new scope inside the closure's, and returns that scope.
Scope *bind_parameters(Checker *c, Closure *closure, Block *block, Argument **arguments);

// call.c
Meaning *check_call(Checker *c, Ast *ast);
// Calls the function that `function` means. `what` names whoever wanted one.
Expr *apply(Checker *c, Argument *function, Exprs values, const char *what);
// `apply` with one value, for a result of a known type.
Expr *apply_to(Checker *c, Argument *function, Expr *value, const char *what);
// The name that a function gives its first parameter, or `fallback`.
const char *parameter_name(Checker *c, Argument *function, const char *fallback);
Meaning *check_function(Checker *c, AstStmt *declaration);

// overload.c
Expr *call_builtin(Checker *c, const char *name, Span span, Arguments arguments);
// NULL if no row fits.
Expr *try_builtin(Checker *c, const char *name, Span span, Exprs values);
#define EXPRS(...) ((Exprs){(Expr *[]){__VA_ARGS__}, sizeof((Expr *[]){__VA_ARGS__}) / sizeof(Expr *), 0})

// special.c
// NULL if `name` is not one of the built-ins that take a function or a type.
Expr *call_special(Checker *c, const char *name, Span span, Arguments arguments);
void list_specials(Strings *names);

// statement.c
// Checks a function's statements. `result` is the declared type, or NULL.
Expr *check_body(Checker *c, Block prologue, AstBlock statements, Type *result, Span span, bool is_lambda);
// What a loop runs over, and the type of its items.
Expr *check_iterable(Checker *c, Expr *value, Type **item, const char *what);

// program.c
Meaning *check_declaration(Checker *c, Binding *binding);
// Runs statements outside any function. The result is what a composite returns, or NULL.
Meaning *run_statements(Checker *c, AstBlock statements);

// transform.c
const Primitive *primitive_find(const char *name);
void list_primitives(Strings *names);
// Whether `ast` has the form of a transform's use that is more than a plain call.
bool is_modified_transform(Ast *ast);
Meaning *apply_transform(Checker *c, Ast *ast, Meaning *input);
Meaning *use_transform(Checker *c, Meaning *transform, Use *use);
Step *add_step(Checker *c, const Use *use, StepKind kind);
// Starts a step whose functions see the input's element as `name`.
Step *add_element_step(Checker *c, const Use *use, StepKind kind, const char *name);
Expr *element_of(const Step *step);
Meaning *add_result(Checker *c, Step *step, Type *type);
// Emits `value` to the step's first output.
Block emit_block(const Step *step, Expr *value);
// The collections of a group, or false after an error.
bool collections_of(Checker *c, const Use *use, Collections *collections);

// whole.c
// The checks that need the whole graph.
void check_graph(Checker *c);

// handler.c
Meaning *check_handler(Checker *c, Ast *call, Meaning *input);

// elementwise.c, files.c and keyed.c
// The built-in transforms, each table ending in a zeroed row.
extern const Primitive elementwise_primitives[], file_primitives[], keyed_primitives[];
// The items that Create's arguments stand for, as a list.
Expr *check_create_items(Checker *c, const Use *use, Type *wanted);

// time.c
extern const Primitive time_primitives[];
extern const Maker time_makers[];
void check_timing(Checker *c, const Step *step);

// pardo.c
Meaning *check_pardo(Checker *c, Use *use, Argument **arguments);
Meaning *check_dofn_use(Checker *c, Closure *dofn, Span span, Arguments arguments);
Stmt *check_emit(Checker *c, AstStmt *ast);

// columns.c
void check_columns(Checker *c, Step *writer);

// combiner.c
const Maker *maker_find(const char *name);
void list_makers(Strings *names);
Meaning *check_made(Checker *c, const Maker *maker, Span span, Arguments arguments);
// Adds to a combine step what the combiner in `argument` does to `input`, and returns the result.
// `may_be_empty` is for a global combine, which may be given no elements.
Expr *check_combiner(Checker *c, Step *step, Argument *argument, Expr *input, bool may_be_empty);
