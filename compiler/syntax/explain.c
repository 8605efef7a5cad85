// Words a syntax error that is no known habit: what was expected, and what was found.
#include "syntax/explain.h"

#include "syntax/habits.h"

#include <ctype.h>
#include <utf8proc.h>

enum { MAX_QUOTED_BYTES = 40 };

typedef struct {
  TokenKind kind;
  const char *description;
} Offer;

// Operators could follow almost anything, so only what would finish the construct is offered.
static const Offer finishers[] = {
    {TOKEN_COMMA, "`,`"},       {TOKEN_PAREN_CLOSE, "`)`"},
    {TOKEN_COLON, "`:`"},       {TOKEN_BRACKET_CLOSE, "`]`"},
    {TOKEN_BRACE_CLOSE, "`}`"}, {TOKEN_HOLE_CLOSE, "`}`"},
    {TOKEN_BLOCK_OPEN, "`{`"},  {TOKEN_NEWLINE, "the end of the line"},
};

// Offered only when nothing above is.
static const Offer joiners[] = {
    {TOKEN_ASSIGN, "`=`"},     {TOKEN_FAT_ARROW, "`=>`"}, {TOKEN_IN, "`in`"},
    {TOKEN_PAREN_OPEN, "`(`"}, {TOKEN_FN, "`fn`"},        {TOKEN_STRING, "a file's name in quotes"},
};

static const char *describe_expected(const TokenSet *expected) {
  if (expected->has[TOKEN_WHILE]) return "a statement";
  if (expected->has[TOKEN_ELLIPSIS]) return "a field";
  if (expected->has[TOKEN_INT]) return expected->has[TOKEN_MINUS] ? "a value" : "a type";
  if (expected->has[TOKEN_NAME]) return "a name";
  bool awaits_value =
      expected->has[TOKEN_ASSIGN] && !expected->has[TOKEN_NEWLINE] && !expected->has[TOKEN_COMMA];
  Strings choices = {0};
  for (int i = 0; i < COUNT_OF(finishers) && !awaits_value; i++)
    if (expected->has[finishers[i].kind]) vec_push(&choices, finishers[i].description);
  for (int i = 0; i < COUNT_OF(joiners) && !choices.count; i++)
    if (expected->has[joiners[i].kind]) vec_push(&choices, joiners[i].description);
  return choices.count ? strings_join(choices, " or ") : "something else";
}

static const char *describe_token(const Parser *p, Token token) {
  if (token.kind == TOKEN_YYEOF) return "the end of the file";
  if (token.kind == TOKEN_NEWLINE) return "the end of the line";
  if (token.kind == TOKEN_STRING || token.kind == TOKEN_FORMAT_OPEN || token.kind == TOKEN_FORMAT_CLOSE)
    return "a string";
  if (token.end - token.start > MAX_QUOTED_BYTES) return token.kind == TOKEN_NAME ? "a name" : "other text";
  const char *text = span_text(token_span(p->source, token)).data;
  return *text == '`' ? text : format("`%s`", text);
}

static bool is_curly_quote(int32_t code_point) {
  utf8proc_category_t category = utf8proc_category(code_point);
  return category == UTF8PROC_CATEGORY_PI || category == UTF8PROC_CATEGORY_PF || code_point == 0x201E;
}

static void report_character(Parser *p, Span span) {
  Text text = span_text(span);
  int32_t code_point;
  utf8proc_iterate((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &code_point);
  utf8proc_category_t category = utf8proc_category(code_point);
  if (is_curly_quote(code_point))
    diagnostic_help(diagnostic_error(p->diagnostics, span, "`%s` is a curly quote", text.data),
                    "strings take straight quotes: \" or '");
  else if (code_point == '\r')
    diagnostic_help(diagnostic_error(p->diagnostics, span, "a carriage return alone does not end a line"),
                    "save the file with LF or CRLF line ends");
  else if (category >= UTF8PROC_CATEGORY_ZS)
    diagnostic_help(
        diagnostic_error(p->diagnostics, span, "unexpected invisible character U+%04X", (unsigned)code_point),
        "delete it, or type a plain space in its place");
  else
    diagnostic_help(diagnostic_error(p->diagnostics, span, "unexpected character `%s`", text.data),
                    "text goes in quotes, and a name with such a character in backticks");
}

static void report_stray(Parser *p, Token token) {
  Span span = token_span(p->source, token), character = foreign_character(span);
  if (isdigit((unsigned char)p->source->text.data[span.start]))
    diagnostic_help(diagnostic_error(p->diagnostics, span, "this is neither a number nor a duration"),
                    "numbers look like `1_000`, `0xff` or `2.5e3`, and durations like `500ms`, `10s`, `1d` "
                    "or `1h + 30m`");
  else
    report_character(p, character.source ? character : span);
}

static const char *likely_fix(const Parser *p, const TokenSet *expected) {
  const Token *found = &p->tokens.items[p->current];
  bool starts_value =
      found->kind == TOKEN_FORMAT_OPEN || (found->kind >= TOKEN_NAME && found->kind <= TOKEN_STRING);
  if (starts_value && expected->has[TOKEN_COMMA]) return "a `,` or an operator may be missing before this";
  if (starts_value && expected->has[TOKEN_NEWLINE])
    return "an operator such as `|`, or a `;`, may be missing before this";
  if (token_is_reserved(found->kind) && expected->has[TOKEN_NEWLINE])
    return "start a new line, or put `;` between statements";
  if (token_is_reserved(found->kind) && expected->has[TOKEN_NAME])
    return format("this word is reserved; as a name it needs backticks: %s", describe_token(p, *found));
  if (found->statement == p->current && expected->has[TOKEN_WHILE] && found->kind >= TOKEN_EQUAL &&
      found->kind <= TOKEN_PERCENT)
    return "to continue the line above, end that line with the operator";
  if (expected->has[TOKEN_ASSIGN] && !expected->has[TOKEN_NEWLINE] && token_is_terminator(found->kind))
    return "a declaration needs a value: `name = ...`";
  return NULL;
}

// Whether the statement broke off after the previous token, so that what was found is not to blame.
static bool breaks_off(const Parser *p, const TokenSet *expected) {
  const Token *found = &p->tokens.items[p->current];
  if (found->statement == p->current) return false;
  if (found->kind == TOKEN_NEWLINE || found->kind == TOKEN_YYEOF) return true;
  return expected->has[TOKEN_NAME] &&
         memchr(p->source->text.data + found[-1].end, '\n', found->start - found[-1].end);
}

void explain_syntax_error(Parser *p, const TokenSet *expected) {
  if (p->is_too_deep || report_habit(p, expected)) return;
  const Token *found = &p->tokens.items[p->current];
  if (found->kind == TOKEN_STRAY && !token_spells(p->source, *found, ";")) {
    report_stray(p, *found);
    return;
  }
  bool broke_off = breaks_off(p, expected);
  Token blamed = broke_off ? found[-1] : *found;
  Diagnostic *error = diagnostic_error(p->diagnostics, token_span(p->source, blamed), "expected %s%s %s",
                                       describe_expected(expected), broke_off ? " after" : ", but found",
                                       describe_token(p, blamed));
  const char *fix = broke_off && expected->has[TOKEN_NAME] ? NULL : likely_fix(p, expected);
  if (fix) diagnostic_help(error, "%s", fix);
}
