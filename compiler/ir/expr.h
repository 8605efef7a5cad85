// Typed expressions and statements. Lambdas are gone: each use has become a block.
#pragma once

#include "ir/builtin.h"
#include "ir/type.h"
#include "support/operator.h"
#include "support/source.h"
#include "value/format.h"

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Collection Collection;
typedef struct Step Step;
typedef Vec(Expr *) Exprs;
typedef Vec(Stmt *) Block;
typedef Vec(Step *) Steps;

typedef enum {
  VARIABLE_LOCAL,
  VARIABLE_BORROWED, // a step's element or a loop's item, which belongs to someone else
  VARIABLE_FIELD,    // of a dofn
  VARIABLE_GLOBAL,   // computed once at start-up
  VARIABLE_VIEW,
} VariableKind;

typedef struct Variable {
  VariableKind kind;
  const char *name;
  Type *type;
  bool is_mutable;
  bool is_constant;      // a global whose value is known at compile time
  Expr *value;           // of a global, or a field's first
  Step *view;            // that makes it
  struct Demand *demand; // set by the plan
  const char *c;         // set by the code generator
} Variable;
typedef Vec(Variable *) Variables;

// What some code needs from the step that runs it.
typedef struct {
  Steps views;
  Span needs[NEEDS_COUNT]; // where each is first asked for
} Needs;

typedef struct {
  const char *name;
  Span span;
  Variables parameters;
  Type *result;
  Expr *body; // an EXPR_BLOCK, or NULL for an `extern fn`
  Needs needs;
  bool overwrites;          // set by the plan: it replaces items of a list or dict, itself or through a call
  const char *c;            // set by the code generator
  bool can_fail, allocates; // likewise
} Function;

typedef enum {
  EXPR_INT, // a duration too
  EXPR_FLOAT,
  EXPR_BOOL,
  EXPR_STRING,
  EXPR_EMPTY, // null, or the empty dict
  EXPR_VARIABLE,
  EXPR_STRUCT, // a tuple or a record of the operands
  EXPR_LIST,
  EXPR_FIELD,
  EXPR_INDEX, // of a list or dict; fails if there is no such item
  EXPR_GET,   // likewise, but gives null
  EXPR_SOME,
  EXPR_IS_PRESENT,
  EXPR_PRESENT_VALUE, // of an optional known to have one
  EXPR_UNWRAP,        // fails on null
  EXPR_NOT,
  EXPR_COMPARE,
  EXPR_CONDITIONAL, // `and` and `or` too
  EXPR_RANGE,       // only as what a loop runs over
  EXPR_FORMAT,
  EXPR_TO_JSON,
  EXPR_PARSE_JSON,
  EXPR_BUILTIN,
  EXPR_CALL,
  EXPR_BLOCK, // runs `block`; its value is its operand, or else comes from STMT_RETURN
} ExprKind;

struct Expr {
  ExprKind kind;
  Type *type;
  Span span;
  Exprs operands; // in the order of evaluation
  bool shares;    // set by the plan: the value gets a second name here
  union {
    int64_t integer;
    double real;
    bool boolean;
    Text string;
    Variable *variable;
    int field;
    Operator op;
    const BeamFormat **formats; // one for each operand; NULL for plain text
    const Builtin *builtin;
    Function *function;
    struct {
      Block statements;
      Block returns;
    } block;
  };
};

typedef enum {
  STMT_LET,
  STMT_ASSIGN,
  STMT_PUSH,
  STMT_IF,
  STMT_FOR,
  STMT_WHILE,
  STMT_BREAK,
  STMT_CONTINUE,
  STMT_RETURN,
  STMT_EMIT,
  STMT_EXPRESSION,
} StmtKind;

struct Stmt {
  StmtKind kind;
  Span span;
  Expr *value; // also a condition, or what a loop runs over; may be NULL in STMT_RETURN
  Block body, otherwise;
  union {
    Variable *variable; // STMT_LET, STMT_FOR
    Expr *place;        // STMT_ASSIGN, STMT_PUSH: a variable under any EXPR_FIELD and EXPR_INDEX
    Expr *from;         // STMT_RETURN: the block that it leaves
    Collection *output; // STMT_EMIT
  };
};

// `EXPR(EXPR_NOT, &type_bool, span, operand)`
#define EXPR(kind, type, span, ...) expr_new(kind, type, span, (Expr *[]){__VA_ARGS__, NULL})
Expr *expr_new(ExprKind kind, Type *type, Span span, Expr *const *operands);
static inline Expr *operand(const Expr *expr, int index) { return expr->operands.items[index]; }

Expr *expr_error(void);
Expr *expr_int(Span span, int64_t value);
Expr *expr_bool(Span span, bool value);
Expr *expr_string(Span span, Text value);
Expr *expr_variable(Span span, Variable *variable);
Expr *expr_field(Span span, Expr *base, int index);
Expr *expr_pair(Span span, Expr *first, Expr *second);
Expr *expr_block(Span span, Block statements, Expr *result);

Block block_of(Stmt *stmt);

Variable *variable_new(VariableKind kind, const char *name, Type *type);
// Adds `let name = value` to `block` and returns the name. A literal or an unchanging name needs no `let`.
Expr *expr_bind(Block *block, const char *name, Expr *value);
// `optional?.…`: `make` is given the value, and the result is null if there is none.
Expr *expr_if_present(Expr *optional, Expr *(*make)(Expr *value, void *context), void *context);

static inline bool expr_is_literal(const Expr *expr) { return expr->kind <= EXPR_STRING; }
// The step that makes the view that `expr` names, or NULL.
static inline Step *expr_view(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE ? expr->variable->view : NULL;
}
// The literal, or the tuple, record, list or optional of literals, that `expr` is or names. Otherwise NULL.
Expr *expr_constant(Expr *expr);
// The variable that a place is part of, or NULL.
Variable *expr_root(const Expr *place);

void needs_merge(Needs *into, const Needs *from);

// Visits a whole tree, parents first. Either function may be NULL; returning false skips the children.
typedef struct Walker {
  bool (*on_expr)(struct Walker *, Expr *);
  bool (*on_stmt)(struct Walker *, Stmt *);
} Walker;

void walk_expr(Walker *walker, Expr *expr);
void walk_block(Walker *walker, Block block);
