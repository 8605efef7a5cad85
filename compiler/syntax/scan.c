// Runs the lexer over a file, following its brackets and f-strings.
#include "syntax/habits.h"
#include "syntax/lexer.h"
#include "syntax/state.h"

#include <ctype.h>

typedef struct {
  Token token;
  uint32_t indent;       // of its line
  int open_conditionals; // in a hole, the `?`s whose `:` is still to come
  Token suspect;         // an inner bracket that, by the indentation, took this one's closer
} Opener;

typedef struct {
  Parser *parser;
  Vec(Opener) openers;
  int format_depth;
  uint32_t line_start, indent;
  Token slashes; // the first `//` on this line, which may have been meant as a comment
  bool failed;
} Scanner;

static Span span_of(const Scanner *s, Token token) { return token_span(s->parser->source, token); }
static const char *text_at(const Scanner *s, uint32_t offset) {
  return s->parser->source->text.data + offset;
}
static Opener *innermost(const Scanner *s) {
  return s->openers.count ? &s->openers.items[s->openers.count - 1] : NULL;
}

static Token last_token(const Scanner *s) {
  Tokens tokens = s->parser->tokens;
  return tokens.count ? tokens.items[tokens.count - 1] : (Token){.kind = TOKEN_NEWLINE};
}

static LexerMode current_mode(const Scanner *s) {
  Token last = last_token(s);
  if ((last.kind == TOKEN_DOT || last.kind == TOKEN_QUESTION_DOT) &&
      isdigit((unsigned char)*text_at(s, last.end)))
    return LEXER_TUPLE_INDEX;
  const Opener *opener = innermost(s);
  if (!opener) return LEXER_CODE;
  if (opener->token.kind == TOKEN_FORMAT_OPEN)
    return *text_at(s, opener->token.end - 1) == '"' ? LEXER_DOUBLE_QUOTED : LEXER_SINGLE_QUOTED;
  return opener->token.kind == TOKEN_HOLE_OPEN && !opener->open_conditionals ? LEXER_HOLE : LEXER_CODE;
}

static Opener pop(Scanner *s) {
  Opener opener = s->openers.items[--s->openers.count];
  s->format_depth -= opener.token.kind == TOKEN_FORMAT_OPEN;
  return opener;
}

// Strings

static void report_unclosed_quote(Scanner *s, Token token) {
  if (s->slashes.end) {
    report_foreign_comment(s->parser, s->slashes);
    return;
  }
  const char *text = text_at(s, token.start);
  int prefix_size = isalpha((unsigned char)*text) ? 1 : 0;
  char quote = text[prefix_size];
  token.end = token.start + prefix_size + 1;
  Diagnostic *error = diagnostic_error(s->parser->diagnostics, span_of(s, token), "this %s is never closed",
                                       quote == '`' ? "quoted name" : "string");
  diagnostic_help(error, "add the closing %c before the end of the line", quote);
}

// Leaves every open f-string, and blames the outermost: a missing `}` makes its closing quote open another.
static void abandon_format(Scanner *s) {
  Opener format = {0}, hole = {0};
  while (s->format_depth) {
    hole = format;
    format = pop(s);
  }
  if (hole.token.kind != TOKEN_HOLE_OPEN) {
    report_unclosed_quote(s, format.token);
    return;
  }
  Diagnostic *error =
      diagnostic_error(s->parser->diagnostics, span_of(s, hole.token), "this `{` is never closed");
  diagnostic_help(error, "end the value with `}`, or write `{{` for a brace in an f-string");
}

static void fail_at_line_end(Scanner *s, Token token) {
  if (s->format_depth)
    abandon_format(s);
  else
    report_unclosed_quote(s, token);
  s->failed = true;
}

// Brackets

static TokenKind closer_of(TokenKind opener) {
  if (opener == TOKEN_PAREN_OPEN) return TOKEN_PAREN_CLOSE;
  if (opener == TOKEN_BRACKET_OPEN) return TOKEN_BRACKET_CLOSE;
  return opener == TOKEN_FORMAT_OPEN ? TOKEN_FORMAT_CLOSE : TOKEN_BRACE_CLOSE;
}

static Diagnostic *report_unclosed_bracket(Scanner *s, const Opener *opener) {
  Token token = opener->suspect.end ? opener->suspect : opener->token;
  char bracket = *text_at(s, token.start);
  Diagnostic *error =
      diagnostic_error(s->parser->diagnostics, span_of(s, token), "this `%c` is never closed", bracket);
  diagnostic_help(error, "add the matching `%c`", bracket == '(' ? ')' : bracket == '[' ? ']' : '}');
  return error;
}

static bool is_awaited(const Scanner *s, TokenKind closer) {
  vec_each (opener, s->openers)
    if (closer_of(opener.token.kind) == closer) return true;
  return false;
}

static void report_mismatch(Scanner *s, Token closer) {
  const Opener *opener = innermost(s);
  char bracket = *text_at(s, closer.start);
  if (s->slashes.end) {
    report_foreign_comment(s->parser, s->slashes);
  } else if (opener && (opener->token.kind != TOKEN_BRACE_OPEN || is_awaited(s, closer.kind))) {
    diagnostic_note(report_unclosed_bracket(s, opener), span_of(s, closer), "this `%c` does not match it",
                    bracket);
  } else {
    Diagnostic *error =
        diagnostic_error(s->parser->diagnostics, span_of(s, closer), "this `%c` closes nothing", bracket);
    diagnostic_help(error, "remove it, or add the bracket that it should close");
  }
}

static bool open_bracket(Scanner *s, Token token) {
  s->format_depth += token.kind == TOKEN_FORMAT_OPEN;
  vec_push(&s->openers, ((Opener){.token = token, .indent = s->indent}));
  // An f-string and its hole are one level.
  if (s->openers.count - s->format_depth <= MAX_NESTING) return true;
  parser_too_deep(s->parser, span_of(s, token));
  return false;
}

static bool close_bracket(Scanner *s, Token *token) {
  if (!innermost(s) || closer_of(innermost(s)->token.kind) != token->kind) {
    if (!s->failed) report_mismatch(s, *token); // an unclosed string may have swallowed brackets
    return false;
  }
  Opener closed = pop(s), *outer = innermost(s);
  if (closed.token.kind == TOKEN_HOLE_OPEN) token->kind = TOKEN_HOLE_CLOSE;
  bool lines_up_with_outer = outer && last_token(s).kind == TOKEN_NEWLINE && s->indent == outer->indent;
  if (lines_up_with_outer && s->indent < closed.indent && closed.token.kind == outer->token.kind &&
      !outer->suspect.end)
    outer->suspect = closed.suspect.end ? closed.suspect : closed.token;
  return true;
}

// Tokens

static void follow_lines(Scanner *s, Token token) {
  if (token.kind == TOKEN_NEWLINE) {
    s->line_start = token.end;
    s->slashes = (Token){0};
  } else if (last_token(s).kind == TOKEN_NEWLINE) {
    s->indent = token.start - s->line_start;
  }
  if (token.kind == TOKEN_SLASH_SLASH && !s->slashes.end && !s->format_depth) s->slashes = token;
}

static void follow_conditionals(Scanner *s, Token token) {
  Opener *opener = innermost(s);
  if (opener && opener->token.kind == TOKEN_HOLE_OPEN)
    opener->open_conditionals += (token.kind == TOKEN_QUESTION) - (token.kind == TOKEN_COLON);
}

// False if scanning cannot go on.
static bool take(Scanner *s, Token token) {
  bool ends_line = token.kind == TOKEN_NEWLINE || token.kind == TOKEN_YYEOF;
  if (token.kind == TOKEN_UNCLOSED || (ends_line && s->format_depth)) fail_at_line_end(s, token);
  follow_lines(s, token);
  follow_conditionals(s, token);
  if (token_opens(token.kind) && !open_bracket(s, token)) return false;
  if (token_closes(token.kind) && !close_bracket(s, &token)) return false;
  if (token.kind == TOKEN_NAME && foreign_character(span_of(s, token)).source) token.kind = TOKEN_STRAY;
  if (token.kind != TOKEN_NEWLINE || last_token(s).kind != TOKEN_NEWLINE) vec_push(&s->parser->tokens, token);
  return true;
}

bool scan_tokens(Parser *p) {
  Scanner s = {.parser = p};
  Lexer lexer = lexer_open(p->source->text);
  bool can_go_on = true;
  while (can_go_on && last_token(&s).kind != TOKEN_YYEOF)
    can_go_on = take(&s, lexer_next(lexer, current_mode(&s)));
  lexer_close(lexer);
  if (!can_go_on || s.failed) return false;
  if (innermost(&s)) report_unclosed_bracket(&s, innermost(&s));
  return !innermost(&s);
}
