// Tokens, and the classes of token that more than one pass asks about.
#pragma once

#include "parser.h"

typedef yytoken_kind_t TokenKind;

enum { TOKEN_KIND_COUNT = TOKEN_UNCLOSED + 1, NO_TOKEN = -1 };

typedef struct {
  TokenKind kind;
  uint32_t start, end;
  // Indexes of other tokens, set by `layout_tokens`.
  int statement; // the first token of the innermost statement
  int opener;    // the innermost open bracket, which for a closing bracket is its own; or NO_TOKEN
} Token;

typedef Vec(Token) Tokens;

typedef struct {
  bool has[TOKEN_KIND_COUNT];
} TokenSet;

static inline Span token_span(const Source *source, Token token) {
  return (Span){source, token.start, token.end};
}
bool token_spells(const Source *source, Token token, const char *text);

bool token_is_reserved(TokenKind kind);
bool token_is_word(TokenKind kind);
bool token_is_number(TokenKind kind);
bool token_is_comparison(TokenKind kind);
bool token_is_terminator(TokenKind kind);
bool token_opens(TokenKind kind);
bool token_closes(TokenKind kind);
bool token_ends_value(TokenKind kind);
