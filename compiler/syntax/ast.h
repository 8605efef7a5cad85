// The syntax tree. Types and patterns are written like expressions, so they are `Ast` nodes too, and the
// checker reads a node as whichever its place calls for.
#pragma once

#include "support/operator.h"
#include "support/source.h"

typedef struct Ast Ast;
typedef struct AstStmt AstStmt;
typedef Vec(Ast *) Asts;
typedef Vec(AstStmt *) AstBlock;

typedef struct {
  const char *text; // without backticks; NULL where a name is optional and absent
  Span span;
} Name;

// An argument (the name is optional) or a field of a record (without a name, a spread).
typedef struct {
  Name name;
  Ast *value;
} AstEntry;
typedef Vec(AstEntry) AstEntries;

// A part of an f-string. Literal text is an AST_STRING with no spec.
typedef struct {
  Ast *value;
  Name spec; // what follows the colon, if there is one
} AstPiece;

typedef enum {
  AST_INT,
  AST_FLOAT,
  AST_DURATION,
  AST_BOOL,
  AST_STRING,
  AST_NULL,
  AST_FORMAT,
  AST_NAME, // `_` too
  AST_TUPLE,
  AST_LIST,
  AST_DICT,
  AST_RECORD,
  AST_UNARY,
  AST_BINARY,
  AST_CONDITIONAL,
  AST_FIELD,
  AST_INDEX,
  AST_SLICE,
  AST_CALL, // `x.f(a)` is a call whose callee is an AST_FIELD
  AST_LAMBDA,
  AST_PIPE,
  AST_LABELLED,
  AST_OPTIONAL_TYPE,
} AstKind;

struct Ast {
  AstKind kind;
  Span span;
  int depth;          // of the tree below, for the nesting limit
  bool parenthesized; // `(x)` is x itself with this set
  union {
    int64_t integer; // AST_INT, and AST_DURATION in microseconds; a minus sign directly before is folded in
    double real;
    bool boolean;
    Text string;
    const char *name;
    Vec(AstPiece) pieces;
    Asts items; // AST_TUPLE; AST_LIST; AST_DICT as key, value, key, value; AST_PIPE from its source on
    Ast *inner; // AST_OPTIONAL_TYPE
    struct {
      AstEntries fields;
      bool is_open; // ends in a bare `...`
    } record;
    struct {
      Operator op;
      Ast *operand;
    } unary;
    struct {
      Operator op;
      Ast *left, *right;
    } binary;
    struct {
      Ast *condition, *then, *otherwise;
    } conditional;
    struct {
      Ast *base;
      Name name;        // digits for `p.0`
      bool is_optional; // `?.`
    } field;
    struct {
      Ast *base;
      Asts indexes; // several only in a type: `dict[K, V]`
    } index;
    struct {
      Ast *base, *start, *end; // a bound may be NULL
    } slice;
    struct {
      Ast *callee;
      AstEntries arguments;
    } call;
    struct {
      Asts parameters; // patterns: `(a, b) =>` has two, `((a, b)) =>` and `x =>` one
      Ast *result;     // NULL if the body is a block
      AstBlock body;
    } lambda;
    struct {
      Ast *label, *transform;
    } labelled;
  };
};

static inline bool ast_is_range(const Ast *ast) {
  return ast->kind == AST_BINARY && ast->binary.op == OP_RANGE;
}

// Whether it is `x.name(...)`.
static inline bool ast_calls_method(const Ast *ast, const char *name) {
  return ast->kind == AST_CALL && ast->call.callee->kind == AST_FIELD &&
         same(ast->call.callee->field.name.text, name);
}

typedef struct {
  Name name;
  Ast *type;     // may be NULL
  Ast *fallback; // the default, or NULL
} AstParameter;

// A `fn`, `extern fn`, `transform` or `dofn`.
typedef struct {
  Name name;
  Vec(AstParameter) parameters;
  Ast *result_type; // may be NULL
  AstBlock body;
} AstRoutine;

// The grammar takes any statement in any block; the checker says which belong where.
typedef enum {
  AST_LET,
  AST_VAR,
  AST_STATE,
  AST_OPTION,
  AST_TYPE,
  AST_ASSIGN,
  AST_IF,
  AST_FOR,
  AST_WHILE,
  AST_BREAK,
  AST_CONTINUE,
  AST_RETURN,
  AST_EMIT,
  AST_EXPRESSION,
  AST_FN,
  AST_EXTERN,
  AST_TRANSFORM,
  AST_DOFN,
  AST_IMPORT,
} AstStmtKind;

struct AstStmt {
  AstStmtKind kind;
  Span span;
  int depth;
  union {
    // AST_LET, and with an AST_NAME as the pattern AST_VAR, AST_STATE, AST_OPTION and AST_TYPE
    struct {
      Ast *pattern;
      Ast *type;        // may be NULL, except for an option and a type
      Ast *value;       // NULL for a type and for an option with no default
      const char *help; // the comment lines directly above an option, joined by spaces, or NULL
    } binding;
    struct {
      Ast *target, *value;
      bool is_compound; // `+=`, `-=` or `*=`, with `op`
      Operator op;
    } assign;
    struct {
      Ast *pattern; // of `if let`, or NULL
      Ast *condition;
      AstBlock then, otherwise; // `else if` is a block of one AST_IF
    } branch;
    struct {
      Ast *pattern; // NULL in AST_WHILE
      Ast *subject; // the iterable or the condition
      AstBlock body;
    } loop;
    struct {
      Name tag;
      Ast *value;
    } emit;
    Ast *value; // AST_EXPRESSION; AST_RETURN, where it may be NULL; AST_IMPORT, as an AST_STRING
    AstRoutine routine;
  };
};
