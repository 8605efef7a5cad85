// Constructors for the grammar's actions. Those that take the parser add a level and check the nesting limit.
#pragma once

#include "syntax/state.h"

Ast *build_unary(Parser *p, Span span, Operator op, Ast *operand);
Ast *build_binary(Parser *p, Span span, Ast *left, Operator op, Ast *right);
Ast *build_conditional(Parser *p, Span span, Ast *condition, Ast *then, Ast *otherwise);
Ast *build_field(Parser *p, Span span, Ast *base, Name name, bool is_optional);
Ast *build_index(Parser *p, Span span, Ast *base, Asts indexes);
Ast *build_slice(Parser *p, Span span, Ast *base, Ast *start, Ast *end);
Ast *build_call(Parser *p, Span span, Ast *callee, AstEntries arguments);
Ast *build_optional_type(Parser *p, Span span, Ast *inner);
Ast *build_sequence(Parser *p, AstKind kind, Span span, Asts items);
Ast *build_record_or_dict(Parser *p, Span span, Members members);
Ast *build_labelled(Parser *p, Span span, Ast *label, Ast *transform);
Ast *build_lambda(Parser *p, Span span, Asts parameters, Ast *result, AstBlock body);
Asts build_lambda_parameters(Ast *pattern);
// These two extend their first node where they can.
Ast *build_pipe(Parser *p, Span span, Ast *input, Ast *step);
Ast *build_piece(Parser *p, Span span, Ast *string, AstPiece piece);

AstStmt *build_simple(AstStmtKind kind, Span span, Ast *value);
AstStmt *build_emit(Span span, Name tag, Ast *value);
AstStmt *build_assign(Span span, Ast *target, Ast *value);
AstStmt *build_compound_assign(Span span, Ast *target, Operator op, Ast *value);
AstStmt *build_binding(AstStmtKind kind, Span span, Ast *pattern, Ast *type, Ast *value);
AstStmt *build_option(Span span, Ast *name, Ast *type, Ast *fallback);
AstStmt *build_branch(Parser *p, Span span, Ast *pattern, Ast *condition, AstBlock then, AstBlock otherwise);
AstStmt *build_loop(Parser *p, Span span, Ast *pattern, Ast *subject, AstBlock body);
AstStmt *build_routine(Parser *p, AstStmtKind kind, Span span, AstRoutine signature, Ast *result_type,
                       AstBlock body);
