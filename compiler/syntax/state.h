// What the passes from text to tree share: scan.c, layout.c, then the grammar and its actions.
#pragma once

#include "support/diagnostic.h"
#include "support/limits.h"
#include "syntax/token.h"

struct Parser {
  const Source *source;
  Diagnostics *diagnostics;
  Tokens tokens; // the last is TOKEN_YYEOF
  int first;     // the token at which this run of the grammar began
  int current;   // the token that the grammar read last
  bool is_too_deep;
  AstBlock program;
};

// Fills `tokens`. False after an error that leaves the shape of the program unknown: a string or bracket
// that is not closed, or too much nesting. Later passes can therefore rely on brackets that match.
bool scan_tokens(Parser *p);
// Rewrites `tokens` into those that the grammar takes.
void layout_tokens(Parser *p);

TokenKind parser_next_token(Parser *p, Span *span);
// Reports the nesting limit, once, and ends the parse.
void parser_too_deep(Parser *p, Span span);
