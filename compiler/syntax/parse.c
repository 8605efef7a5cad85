// Runs the passes from text to tree, and starts the grammar again after each syntax error.
#include "syntax/parse.h"

#include "syntax/state.h"

#include <utf8proc.h>

enum { MAX_SYNTAX_ERRORS = 100 };

void parser_too_deep(Parser *p, Span span) {
  if (p->is_too_deep) return;
  p->is_too_deep = true;
  Diagnostic *error =
      diagnostic_error(p->diagnostics, span, "this is past the nesting limit of 1,000 levels");
  diagnostic_help(error, "move parts of it into `let` statements or functions");
}

TokenKind parser_next_token(Parser *p, Span *span) {
  Token token = p->tokens.items[++p->current];
  *span = token_span(p->source, token);
  // A run that began inside a block ends with that block.
  bool leaves_block = token.kind == TOKEN_BLOCK_CLOSE && token.opener < p->first;
  return leaves_block || p->is_too_deep ? TOKEN_YYEOF : token.kind;
}

static bool check_encoding(const Parser *p) {
  Text text = p->source->text;
  for (uint32_t at = 0; at < text.size;) {
    const uint8_t *bytes = (const uint8_t *)text.data + at;
    int32_t code_point;
    utf8proc_ssize_t size =
        *bytes < 0x80 ? 1 : utf8proc_iterate(bytes, (utf8proc_ssize_t)(text.size - at), &code_point);
    if (size < 0) {
      Span span = {p->source, at, at + 1};
      diagnostic_help(diagnostic_error(p->diagnostics, span, "the byte 0x%02X is not valid UTF-8", *bytes),
                      "save the file with the UTF-8 encoding");
      return false;
    }
    at += (uint32_t)size;
  }
  return true;
}

static size_t line_indent(const Parser *p, int token) {
  int line = span_line(token_span(p->source, p->tokens.items[token]));
  return strspn(p->source->text.data + p->source->line_starts.items[line - 1], " \t");
}

// Where to go on from `current`, or NO_TOKEN. Lines indented under the abandoned statement, and a block that
// was itself the error, are passed over: they are most likely more of the same mistake.
static int next_statement(const Parser *p) {
  const Token *tokens = p->tokens.items;
  int at = p->current;
  if (tokens[at].kind == TOKEN_BLOCK_OPEN)
    while (tokens[at].kind != TOKEN_BLOCK_CLOSE || tokens[at].opener != p->current) at++;
  int abandoned = tokens[p->current].statement;
  for (; tokens[at].kind != TOKEN_YYEOF; at++) {
    TokenKind kind = tokens[at].kind;
    bool may_resume = kind == TOKEN_BLOCK_OPEN || kind == TOKEN_SEMICOLON ||
                      (kind == TOKEN_NEWLINE && line_indent(p, at + 1) <= line_indent(p, abandoned));
    if (may_resume && tokens[at + 1].kind != TOKEN_BLOCK_OPEN) return at + 1;
  }
  return NO_TOKEN;
}

AstBlock parse_source(const Source *source, Diagnostics *diagnostics) {
  Parser p = {.source = source, .diagnostics = diagnostics};
  if (!check_encoding(&p) || !scan_tokens(&p)) return (AstBlock){0};
  layout_tokens(&p);
  for (int errors = 0; p.first != NO_TOKEN && !p.is_too_deep && errors < MAX_SYNTAX_ERRORS;) {
    p.current = p.first - 1;
    errors += yyparse(&p) != 0;
    p.first = next_statement(&p);
  }
  return p.program;
}
