// Classes of token. A range of kinds follows the order of the declarations in grammar/parser.y.
#include "syntax/token.h"

bool token_spells(const Source *source, Token token, const char *text) {
  size_t size = token.end - token.start;
  return strlen(text) == size && memcmp(source->text.data + token.start, text, size) == 0;
}

bool token_is_reserved(TokenKind kind) { return kind >= TOKEN_LET && kind <= TOKEN_NULL; }

bool token_is_word(TokenKind kind) { return kind == TOKEN_NAME || token_is_reserved(kind); }

bool token_is_number(TokenKind kind) { return kind >= TOKEN_INT && kind <= TOKEN_DURATION; }

bool token_is_comparison(TokenKind kind) { return kind >= TOKEN_EQUAL && kind <= TOKEN_GREATER_EQUAL; }

bool token_is_terminator(TokenKind kind) { return kind == TOKEN_NEWLINE || kind == TOKEN_SEMICOLON; }

bool token_opens(TokenKind kind) {
  return kind == TOKEN_PAREN_OPEN || kind == TOKEN_BRACKET_OPEN || kind == TOKEN_BRACE_OPEN ||
         kind == TOKEN_BLOCK_OPEN || kind == TOKEN_FORMAT_OPEN || kind == TOKEN_HOLE_OPEN;
}

bool token_closes(TokenKind kind) {
  return kind == TOKEN_PAREN_CLOSE || kind == TOKEN_BRACKET_CLOSE || kind == TOKEN_BRACE_CLOSE ||
         kind == TOKEN_BLOCK_CLOSE || kind == TOKEN_FORMAT_CLOSE || kind == TOKEN_HOLE_CLOSE;
}

bool token_ends_value(TokenKind kind) {
  return (kind >= TOKEN_NAME && kind <= TOKEN_STRING) || (kind >= TOKEN_TRUE && kind <= TOKEN_NULL) ||
         token_closes(kind) || kind == TOKEN_BANG || kind == TOKEN_OPTIONAL;
}
