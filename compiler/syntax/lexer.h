// The interface of grammar/lexer.l.
#pragma once

#include "syntax/token.h"

typedef enum {
  LEXER_CODE,
  LEXER_HOLE,          // code in an f-string, at a place where a colon starts the format spec
  LEXER_TUPLE_INDEX,   // digits after a dot, so that `p.0.1` holds no float
  LEXER_DOUBLE_QUOTED, // the text of an f-string
  LEXER_SINGLE_QUOTED,
} LexerMode;

typedef struct {
  void *flex;
  uint32_t size;
} Lexer;

Lexer lexer_open(Text text);
Token lexer_next(Lexer lexer, LexerMode mode);
void lexer_close(Lexer lexer);
