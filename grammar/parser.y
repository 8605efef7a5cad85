// The grammar. Its tokens have been through compiler/syntax/layout.c, which settles whatever depends on
// context: which newlines end a statement, which braces hold a block, and which `?` marks an optional type.
// There are no error rules, because compiler/syntax/parse.c starts again at the next statement.

%require "3.8"
%expect 0
%define api.pure full
%define api.value.type union
%define api.location.type {Span}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define lr.type ielr
%define parse.lac full
%define parse.error custom
%locations
%param {Parser *p}

%code requires {
#include "syntax/ast.h"

typedef struct Parser Parser;

// An entry between braces, before it is known to belong to a record or a dict. A spread has no key.
typedef struct {
  Span span;
  Ast *key, *value;
} Member;
typedef Vec(Member) Members;
}

%code {
#include "syntax/build.h"
#include "syntax/explain.h"
#include "syntax/literal.h"

// No level of nesting takes 20 entries, so only a program that is past the limit fills the stack.
#define YYMAXDEPTH (20 * MAX_NESTING)
#define yyerror(span, p, message) parser_too_deep(p, *(span))
#define yylex(value, span, p) parser_next_token(p, span)
#define YYLLOC_DEFAULT(result, parts, count) \
  ((result) = span_join(YYRHSLOC(parts, (count) ? 1 : 0), YYRHSLOC(parts, count)))
}

%initial-action { (void)yynerrs; }

// The order matters: compiler/syntax tests for ranges of kinds.
%token NAME INT FLOAT DURATION STRING
%token FORMAT_OPEN FORMAT_TEXT FORMAT_SPEC FORMAT_CLOSE HOLE_OPEN HOLE_CLOSE
%token LET "let" VAR "var" FN "fn" IF "if" ELSE "else" FOR "for" WHILE "while" IN "in" BREAK "break"
%token CONTINUE "continue" RETURN "return" EMIT "emit" AND "and" OR "or" NOT "not"
%token TRUE "true" FALSE "false" NULL "null"
%token TYPE "type" OPTION "option" TRANSFORM "transform" DOFN "dofn" STATE "state" IMPORT "import"
%token EXTERN "extern"
%token PAREN_OPEN "(" PAREN_CLOSE ")" BRACKET_OPEN "[" BRACKET_CLOSE "]" BRACE_OPEN "{" BRACE_CLOSE "}"
%token BLOCK_OPEN BLOCK_CLOSE NEWLINE SEMICOLON ";" COMMA "," COLON ":" ARROW "->" FAT_ARROW "=>"
%token ASSIGN "=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" STAR_ASSIGN "*="
%token PIPE "|" LABEL ">>" QUESTION "?" OPTIONAL COALESCE "??" RANGE ".." ELLIPSIS "..."
%token EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
%token PLUS "+" MINUS "-" STAR "*" SLASH "/" SLASH_SLASH "//" PERCENT "%" DOT "." QUESTION_DOT "?." BANG "!"
%token STRAY UNCLOSED // in no rule

%type <AstBlock> statements block otherwise
%type <AstStmt *> statement declaration branch
%type <AstRoutine> signature parameters parameter_list
%type <AstParameter> parameter
%type <Ast *> expression optional_expression pipeline step conditional disjunction conjunction negation
%type <Ast *> comparison range coalescing sum product unary postfix primary literal group pieces
%type <Ast *> pattern variable type annotation result_type initializer
%type <Asts> expressions lambda_parameters
%type <AstEntries> arguments argument_list
%type <AstEntry> argument
%type <AstPiece> piece
%type <Members> members
%type <Member> member
%type <Name> name
%type <Operator> compound_assignment comparator additive multiplicative

%%

program: statements { p->program = $1; };

// Statements

statements:
  %empty                          { $$ = (AstBlock){0}; }
| statement                       { $$ = (AstBlock){0}; vec_push(&$$, $1); }
| statements terminator           { $$ = $1; }
| statements terminator statement { $$ = $1; vec_push(&$$, $3); }
;

terminator: NEWLINE | ";";

block: BLOCK_OPEN statements BLOCK_CLOSE { $$ = $2; };

statement:
  declaration
| branch
| "for" pattern "in" expression block       { $$ = build_loop(p, @$, $2, $4, $5); }
| "while" expression block                  { $$ = build_loop(p, @$, NULL, $2, $3); }
| "break"                                   { $$ = build_simple(AST_BREAK, @$, NULL); }
| "continue"                                { $$ = build_simple(AST_CONTINUE, @$, NULL); }
| "return" optional_expression              { $$ = build_simple(AST_RETURN, @$, $2); }
| "emit" expression                         { $$ = build_emit(@$, (Name){0}, $2); }
| "emit" name ":" expression                { $$ = build_emit(@$, $2, $4); }
| postfix "=" expression                    { $$ = build_assign(@$, $1, $3); }
| postfix compound_assignment expression    { $$ = build_compound_assign(@$, $1, $2, $3); }
| expression                                { $$ = build_simple(AST_EXPRESSION, @$, $1); }
;

compound_assignment: "+=" { $$ = OP_ADD; } | "-=" { $$ = OP_SUBTRACT; } | "*=" { $$ = OP_MULTIPLY; };

branch:
  "if" expression block otherwise                   { $$ = build_branch(p, @$, NULL, $2, $3, $4); }
| "if" "let" pattern "=" expression block otherwise { $$ = build_branch(p, @$, $3, $5, $6, $7); }
;

otherwise:
  %empty        { $$ = (AstBlock){0}; }
| "else" block  { $$ = $2; }
| "else" branch { $$ = (AstBlock){0}; vec_push(&$$, $2); }
;

// Declarations

declaration:
  "let" pattern annotation "=" expression    { $$ = build_binding(AST_LET, @$, $2, $3, $5); }
| "var" variable annotation "=" expression   { $$ = build_binding(AST_VAR, @$, $2, $3, $5); }
| "state" variable annotation "=" expression { $$ = build_binding(AST_STATE, @$, $2, $3, $5); }
| "option" variable ":" type initializer     { $$ = build_option(@$, $2, $4, $5); }
| "type" variable "=" type                   { $$ = build_binding(AST_TYPE, @$, $2, $4, NULL); }
| "fn" signature result_type block           { $$ = build_routine(p, AST_FN, @$, $2, $3, $4); }
| "extern" "fn" signature result_type        { $$ = build_routine(p, AST_EXTERN, @$, $3, $4, (AstBlock){0}); }
| "transform" signature result_type block    { $$ = build_routine(p, AST_TRANSFORM, @$, $2, $3, $4); }
| "dofn" signature block                     { $$ = build_routine(p, AST_DOFN, @$, $2, NULL, $3); }
| "import" STRING                            { $$ = build_simple(AST_IMPORT, @$, literal_string(p, @2)); }
;

signature: name "(" parameters ")" { $$ = $3; $$.name = $1; };

parameters: %empty { $$ = (AstRoutine){0}; } | parameter_list optional_comma { $$ = $1; };

parameter_list:
  parameter                    { $$ = (AstRoutine){0}; vec_push(&$$.parameters, $1); }
| parameter_list "," parameter { $$ = $1; vec_push(&$$.parameters, $3); }
;

parameter: name annotation initializer { $$ = (AstParameter){$1, $2, $3}; };

annotation:  %empty { $$ = NULL; } | ":" type       { $$ = $2; };
result_type: %empty { $$ = NULL; } | "->" type      { $$ = $2; };
initializer: %empty { $$ = NULL; } | "=" expression { $$ = $2; };

type: postfix;
pattern: variable | group;

// Expressions, loosest first

expression:
  pipeline
| lambda_parameters "=>" expression { $$ = build_lambda(p, @$, $1, $3, (AstBlock){0}); }
| lambda_parameters "=>" block      { $$ = build_lambda(p, @$, $1, NULL, $3); }
;

lambda_parameters: "(" ")" { $$ = (Asts){0}; } | pattern { $$ = build_lambda_parameters($1); };

pipeline: step | pipeline "|" step { $$ = build_pipe(p, @$, $1, $3); };

step: conditional | conditional ">>" conditional { $$ = build_labelled(p, @$, $1, $3); };

conditional:
  disjunction
| disjunction "?" expression ":" conditional { $$ = build_conditional(p, @$, $1, $3, $5); }
;

disjunction: conjunction | disjunction "or" conjunction { $$ = build_binary(p, @$, $1, OP_OR, $3); };
conjunction: negation    | conjunction "and" negation   { $$ = build_binary(p, @$, $1, OP_AND, $3); };
negation:    comparison  | "not" negation               { $$ = build_unary(p, @$, OP_NOT, $2); };
comparison:  range       | range comparator range       { $$ = build_binary(p, @$, $1, $2, $3); };
range:       coalescing  | coalescing ".." coalescing   { $$ = build_binary(p, @$, $1, OP_RANGE, $3); };
coalescing:  sum         | sum "??" coalescing          { $$ = build_binary(p, @$, $1, OP_COALESCE, $3); };
sum:         product     | sum additive product         { $$ = build_binary(p, @$, $1, $2, $3); };
product:     unary       | product multiplicative unary { $$ = build_binary(p, @$, $1, $2, $3); };
unary:       postfix     | "-" unary                    { $$ = build_unary(p, @$, OP_NEGATE, $2); };

comparator:
  "==" { $$ = OP_EQUAL; }   | "!="       { $$ = OP_NOT_EQUAL; }
| "<"  { $$ = OP_LESS; }    | "<="       { $$ = OP_LESS_EQUAL; }
| ">"  { $$ = OP_GREATER; } | ">="       { $$ = OP_GREATER_EQUAL; }
| "in" { $$ = OP_IN; }      | "not" "in" { $$ = OP_NOT_IN; }
;

additive: "+" { $$ = OP_ADD; } | "-" { $$ = OP_SUBTRACT; };

multiplicative:
  "*"  { $$ = OP_MULTIPLY; }     | "/" { $$ = OP_DIVIDE; }
| "//" { $$ = OP_FLOOR_DIVIDE; } | "%" { $$ = OP_MODULO; }
;

postfix:
  primary
| postfix "." name                           { $$ = build_field(p, @$, $1, $3, false); }
| postfix "?." name                          { $$ = build_field(p, @$, $1, $3, true); }
| postfix "!"                                { $$ = build_unary(p, @$, OP_UNWRAP, $1); }
| postfix OPTIONAL                           { $$ = build_optional_type(p, @$, $1); }
| postfix "(" arguments ")"                  { $$ = build_call(p, @$, $1, $3); }
| postfix "[" expressions optional_comma "]" { $$ = build_index(p, @$, $1, $3); }
| postfix "[" optional_expression ":" optional_expression "]" { $$ = build_slice(p, @$, $1, $3, $5); }
;

primary:
  literal
| variable
| group
| "[" "]"                            { $$ = build_sequence(p, AST_LIST, @$, (Asts){0}); }
| "[" expressions optional_comma "]" { $$ = build_sequence(p, AST_LIST, @$, $2); }
| "{" members optional_comma "}"     { $$ = build_record_or_dict(p, @$, $2); }
| FORMAT_OPEN pieces FORMAT_CLOSE    { $$ = $2; $$->span = @$; }
;

literal:
  INT      { $$ = literal_int(p, @1); }
| FLOAT    { $$ = literal_float(p, @1); }
| DURATION { $$ = literal_duration(p, @1); }
| STRING   { $$ = literal_string(p, @1); }
| "true"   { $$ = NEW(Ast, .kind = AST_BOOL, .span = @1, .boolean = true); }
| "false"  { $$ = NEW(Ast, .kind = AST_BOOL, .span = @1, .boolean = false); }
| "null"   { $$ = NEW(Ast, .kind = AST_NULL, .span = @1); }
;

variable: name { $$ = NEW(Ast, .kind = AST_NAME, .span = @1, .name = $1.text); };

name: NAME { $$ = literal_name(p, @1); };

group:
  "(" expression ")"                 { $$ = $2; $$->parenthesized = true; }
| "(" expressions "," ")"            { $$ = build_sequence(p, AST_TUPLE, @$, $2); }
| "(" expressions "," expression ")" { vec_push(&$2, $4); $$ = build_sequence(p, AST_TUPLE, @$, $2); }
;

expressions:
  expression                 { $$ = (Asts){0}; vec_push(&$$, $1); }
| expressions "," expression { $$ = $1; vec_push(&$$, $3); }
;

arguments: %empty { $$ = (AstEntries){0}; } | argument_list optional_comma { $$ = $1; };

argument_list:
  argument                   { $$ = (AstEntries){0}; vec_push(&$$, $1); }
| argument_list "," argument { $$ = $1; vec_push(&$$, $3); }
;

argument: expression { $$ = (AstEntry){.value = $1}; } | name "=" expression { $$ = (AstEntry){$1, $3}; };

members:
  member             { $$ = (Members){0}; vec_push(&$$, $1); }
| members "," member { $$ = $1; vec_push(&$$, $3); }
;

member:
  unary ":" expression      { $$ = (Member){@$, $1, $3}; }
| "..." optional_expression { $$ = (Member){@$, NULL, $2}; }
;

pieces:
  %empty       { $$ = NEW(Ast, .kind = AST_FORMAT); }
| pieces piece { $$ = build_piece(p, @$, $1, $2); }
;

piece:
  FORMAT_TEXT                                 { $$ = (AstPiece){.value = literal_format_text(p, @1)}; }
| HOLE_OPEN expression HOLE_CLOSE             { $$ = (AstPiece){.value = $2}; }
| HOLE_OPEN expression FORMAT_SPEC HOLE_CLOSE { $$ = (AstPiece){$2, literal_format_spec(p, @3)}; }
;

optional_expression: %empty { $$ = NULL; } | expression;
optional_comma: %empty | ",";

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *p) {
  yysymbol_kind_t symbols[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
  TokenSet expected = {0};
  for (int i = 0; i < count; i++) expected.has[symbols[i]] = true;
  explain_syntax_error(p, &expected);
  return 0;
}
