// Settles what a token means from its neighbours, so that the grammar needs one token of lookahead: the
// newline rules, contextual keywords, reserved words as names, blocks against records, and `?` in types.
#include "syntax/state.h"

// The top level of the file, or the inside of a bracket.
typedef struct {
  int opener, statement;
  bool holds_statements;
} Frame;

// Tokens are rewritten in place: those before `written` are done, and those from `read` on are to come.
typedef struct {
  const Source *source;
  Token *tokens;
  int read, written;
  Vec(Frame) frames;
  bool in_declared_type; // between a declaration's keyword and its value, where `?` is never a conditional
} Layout;

static const struct {
  const char *word;
  TokenKind kind;
} contextual_keywords[] = {
    {"type", TOKEN_TYPE},   {"option", TOKEN_OPTION}, {"transform", TOKEN_TRANSFORM}, {"dofn", TOKEN_DOFN},
    {"state", TOKEN_STATE}, {"import", TOKEN_IMPORT}, {"extern", TOKEN_EXTERN},
};

static Frame *frame(const Layout *l) { return &l->frames.items[l->frames.count - 1]; }
static TokenKind previous(const Layout *l) {
  return l->written ? l->tokens[l->written - 1].kind : TOKEN_NEWLINE;
}
static bool at_statement_start(const Layout *l) { return frame(l)->statement == l->written; }

static bool directly_inside(const Layout *l, TokenKind opener) {
  return frame(l)->opener != NO_TOKEN && l->tokens[frame(l)->opener].kind == opener;
}

// The kind of a token to come, counting from 0 and passing over newlines.
static TokenKind peek(const Layout *l, int distance) {
  for (const Token *token = &l->tokens[l->read];; token++)
    if (token->kind == TOKEN_YYEOF || (token->kind != TOKEN_NEWLINE && distance-- == 0)) return token->kind;
}

// Newlines

static bool continues_after(TokenKind kind) {
  bool is_operator = kind >= TOKEN_COMMA && kind <= TOKEN_PERCENT && kind != TOKEN_OPTIONAL;
  return is_operator || kind == TOKEN_AND || kind == TOKEN_OR || kind == TOKEN_IN;
}

static bool continues_before(TokenKind kind) {
  return kind == TOKEN_PIPE || kind == TOKEN_LABEL || kind == TOKEN_DOT || kind == TOKEN_QUESTION_DOT ||
         kind == TOKEN_COALESCE || kind == TOKEN_QUESTION || kind == TOKEN_COLON ||
         kind == TOKEN_BRACE_CLOSE || kind == TOKEN_AND || kind == TOKEN_OR || kind == TOKEN_ELSE;
}

static bool newline_ends_statement(const Layout *l) {
  return frame(l)->holds_statements && !at_statement_start(l) && !continues_after(previous(l)) &&
         !continues_before(peek(l, 0));
}

// Words

static bool starts_declaration(const Layout *l, TokenKind keyword) {
  TokenKind next = l->tokens[l->read].kind;
  if (keyword == TOKEN_EXTERN) return next == TOKEN_FN || next == TOKEN_NAME;
  if (keyword == TOKEN_IMPORT && next == TOKEN_STRING) return true;
  return next == TOKEN_NAME || (token_is_reserved(next) && peek(l, 1) == TOKEN_COLON);
}

static TokenKind classify_name(const Layout *l, Token token) {
  if (!at_statement_start(l)) return TOKEN_NAME;
  for (int i = 0; i < COUNT_OF(contextual_keywords); i++) {
    TokenKind keyword = contextual_keywords[i].kind;
    if (token_spells(l->source, token, contextual_keywords[i].word) && starts_declaration(l, keyword))
      return keyword;
  }
  return TOKEN_NAME;
}

// Whether a reserved word stands where it can only name a field, an argument or an output.
static bool is_used_as_name(const Layout *l, TokenKind word) {
  TokenKind before = previous(l), after = peek(l, 0);
  if (before == TOKEN_DOT || before == TOKEN_QUESTION_DOT) return true;
  if (before == TOKEN_EMIT) return after == TOKEN_COLON;
  if (before != TOKEN_COMMA && !token_opens(before)) return false;
  if (directly_inside(l, TOKEN_PAREN_OPEN)) return after == TOKEN_ASSIGN;
  bool may_be_dict_key = word == TOKEN_TRUE || word == TOKEN_FALSE;
  return directly_inside(l, TOKEN_BRACE_OPEN) && after == TOKEN_COLON && !may_be_dict_key;
}

// Braces and question marks

// Whether the tokens from `distance` on are how a record or a dict begins.
static bool members_follow(const Layout *l, int distance) {
  TokenKind first = peek(l, distance);
  if (first == TOKEN_ELLIPSIS) return true;
  if (first == TOKEN_MINUS) first = peek(l, ++distance);
  bool is_key = token_is_word(first) || token_is_number(first) || first == TOKEN_STRING;
  return is_key && peek(l, distance + 1) == TOKEN_COLON;
}

static bool brace_opens_block(const Layout *l) {
  if (previous(l) == TOKEN_FAT_ARROW || at_statement_start(l)) return !members_follow(l, 0);
  return previous(l) == TOKEN_ELSE || token_ends_value(previous(l));
}

static bool question_marks_type(const Layout *l) {
  TokenKind next = peek(l, 0);
  if (l->in_declared_type && frame(l)->holds_statements) return true;
  if (next == TOKEN_BRACE_OPEN) return !members_follow(l, 1);
  return token_closes(next) || next == TOKEN_COMMA || next == TOKEN_ASSIGN;
}

static TokenKind classify(const Layout *l, Token token) {
  TokenKind kind = token.kind;
  if (kind == TOKEN_NAME) return classify_name(l, token);
  if (token_is_reserved(kind) && is_used_as_name(l, kind)) return TOKEN_NAME;
  if (kind == TOKEN_BRACE_OPEN && brace_opens_block(l)) return TOKEN_BLOCK_OPEN;
  if (kind == TOKEN_BRACE_CLOSE && frame(l)->holds_statements) return TOKEN_BLOCK_CLOSE;
  if (kind == TOKEN_QUESTION && question_marks_type(l)) return TOKEN_OPTIONAL;
  if (kind == TOKEN_SEMICOLON && !frame(l)->holds_statements) return TOKEN_STRAY;
  return kind;
}

// The least int can be written only with its sign. In `-1.abs()` the call still comes first.
static bool is_sign_of_number(const Layout *l, Token token) {
  if (token.kind != TOKEN_MINUS || token_ends_value(previous(l))) return false;
  Token number = l->tokens[l->read];
  return token_is_number(number.kind) && number.start == token.end && peek(l, 1) != TOKEN_DOT &&
         peek(l, 1) != TOKEN_QUESTION_DOT;
}

// Output

static void follow_declaration(Layout *l, TokenKind kind) {
  if (at_statement_start(l))
    l->in_declared_type = kind == TOKEN_LET || kind == TOKEN_VAR || kind == TOKEN_STATE ||
                          kind == TOKEN_OPTION || kind == TOKEN_TYPE || kind == TOKEN_EXTERN;
  bool starts_value =
      kind == TOKEN_ASSIGN && frame(l)->holds_statements && l->tokens[frame(l)->statement].kind != TOKEN_TYPE;
  if (starts_value || kind == TOKEN_BLOCK_CLOSE) l->in_declared_type = false;
}

static void write_token(Layout *l, Token token) {
  follow_declaration(l, token.kind);
  token.statement = frame(l)->statement;
  token.opener = frame(l)->opener;
  int index = l->written++;
  l->tokens[index] = token;
  if (token.kind == TOKEN_BLOCK_OPEN)
    vec_push(&l->frames, ((Frame){index, index + 1, true}));
  else if (token_opens(token.kind))
    vec_push(&l->frames, ((Frame){index, token.statement, false}));
  else if (token_closes(token.kind))
    l->frames.count--;
  else if (token_is_terminator(token.kind))
    frame(l)->statement = index + 1;
}

void layout_tokens(Parser *p) {
  Layout l = {.source = p->source, .tokens = p->tokens.items};
  vec_push(&l.frames, ((Frame){.opener = NO_TOKEN, .holds_statements = true}));
  while (l.read < p->tokens.count) {
    Token token = l.tokens[l.read++];
    if (token.kind == TOKEN_NEWLINE && !newline_ends_statement(&l)) continue;
    if (is_sign_of_number(&l, token)) {
      token = l.tokens[l.read++];
      token.start--;
    }
    token.kind = classify(&l, token);
    write_token(&l, token);
  }
  p->tokens.count = l.written;
}
