/* Splits text into tokens. It only finds where each one ends: compiler/syntax/scan.c picks the mode and
   matches brackets, and compiler/syntax/literal.c works out values. */

%option reentrant 8bit never-interactive warn nodefault noyywrap noinput nounput
%option prefix="flex_" extra-type="const char *"

%{
#include "syntax/lexer.h"

#define YY_DECL static TokenKind next_kind(yyscan_t yyscanner, LexerMode mode)
%}

%s HOLE
%x TUPLE_INDEX DOUBLE_QUOTED SINGLE_QUOTED

LETTER    [A-Za-z_\x80-\xff]
WORD_PART [A-Za-z0-9_\x80-\xff]
DIGITS    [0-9](_?[0-9])*
DECIMAL   {DIGITS}("."{DIGITS})?
EXPONENT  [eE][-+]?{DIGITS}
IN_DOUBLE ([^"\\\n]|\\.)*
IN_SINGLE ([^'\\\n]|\\.)*
ESCAPED   \\u\{[0-9A-Fa-f]*\}|\\[^{}\n]|"{{"|"}}"

%%

%{
  switch (mode) {
  case LEXER_CODE: BEGIN(INITIAL); break;
  case LEXER_HOLE: BEGIN(HOLE); break;
  case LEXER_TUPLE_INDEX: BEGIN(TUPLE_INDEX); break;
  case LEXER_DOUBLE_QUOTED: BEGIN(DOUBLE_QUOTED); break;
  case LEXER_SINGLE_QUOTED: BEGIN(SINGLE_QUOTED); break;
  }
%}

<HOLE>:[^{}\n]*               return TOKEN_FORMAT_SPEC;
<TUPLE_INDEX>[0-9]+           return TOKEN_NAME;

<DOUBLE_QUOTED>([^"\\{}\n]|{ESCAPED})+ return TOKEN_FORMAT_TEXT;
<SINGLE_QUOTED>([^'\\{}\n]|{ESCAPED})+ return TOKEN_FORMAT_TEXT;
<DOUBLE_QUOTED,SINGLE_QUOTED>{
  \\                          return TOKEN_FORMAT_TEXT;
  ["']                        return TOKEN_FORMAT_CLOSE;
  "{"                         return TOKEN_HOLE_OPEN;
}

[ \t\f]+|#[^\r\n]*            ;
<*>\r?\n                      return TOKEN_NEWLINE;

"let"                         return TOKEN_LET;
"var"                         return TOKEN_VAR;
"fn"                          return TOKEN_FN;
"if"                          return TOKEN_IF;
"else"                        return TOKEN_ELSE;
"for"                         return TOKEN_FOR;
"while"                       return TOKEN_WHILE;
"in"                          return TOKEN_IN;
"break"                       return TOKEN_BREAK;
"continue"                    return TOKEN_CONTINUE;
"return"                      return TOKEN_RETURN;
"emit"                        return TOKEN_EMIT;
"and"                         return TOKEN_AND;
"or"                          return TOKEN_OR;
"not"                         return TOKEN_NOT;
"true"                        return TOKEN_TRUE;
"false"                       return TOKEN_FALSE;
"null"                        return TOKEN_NULL;
{LETTER}{WORD_PART}*          return TOKEN_NAME;
`[^`\r\n]*`                   return TOKEN_NAME;

{DIGITS}|0[xX](_?[0-9A-Fa-f])+ return TOKEN_INT;
{DECIMAL}{EXPONENT}?          return TOKEN_FLOAT;
{DECIMAL}(ms|s|m|h|d)         return TOKEN_DURATION;

\"{IN_DOUBLE}\"|'{IN_SINGLE}' return TOKEN_STRING;
r\"[^"\n]*\"|r'[^'\n]*'       return TOKEN_STRING;
f["']                         return TOKEN_FORMAT_OPEN;

"("                           return TOKEN_PAREN_OPEN;
")"                           return TOKEN_PAREN_CLOSE;
"["                           return TOKEN_BRACKET_OPEN;
"]"                           return TOKEN_BRACKET_CLOSE;
"{"                           return TOKEN_BRACE_OPEN;
"}"                           return TOKEN_BRACE_CLOSE;
";"                           return TOKEN_SEMICOLON;
","                           return TOKEN_COMMA;
":"                           return TOKEN_COLON;
"->"                          return TOKEN_ARROW;
"=>"                          return TOKEN_FAT_ARROW;
"="                           return TOKEN_ASSIGN;
"+="                          return TOKEN_PLUS_ASSIGN;
"-="                          return TOKEN_MINUS_ASSIGN;
"*="                          return TOKEN_STAR_ASSIGN;
"|"                           return TOKEN_PIPE;
">>"                          return TOKEN_LABEL;
"?"                           return TOKEN_QUESTION;
"??"                          return TOKEN_COALESCE;
".."                          return TOKEN_RANGE;
"..."                         return TOKEN_ELLIPSIS;
"=="                          return TOKEN_EQUAL;
"!="                          return TOKEN_NOT_EQUAL;
"<"                           return TOKEN_LESS;
"<="                          return TOKEN_LESS_EQUAL;
">"                           return TOKEN_GREATER;
">="                          return TOKEN_GREATER_EQUAL;
"+"                           return TOKEN_PLUS;
"-"                           return TOKEN_MINUS;
"*"                           return TOKEN_STAR;
"/"                           return TOKEN_SLASH;
"//"                          return TOKEN_SLASH_SLASH;
"%"                           return TOKEN_PERCENT;
"."                           return TOKEN_DOT;
"?."                          return TOKEN_QUESTION_DOT;
"!"                           return TOKEN_BANG;

  /* Mistakes are taken whole, so that an error can name them. */
\"{IN_DOUBLE}|'{IN_SINGLE}    return TOKEN_UNCLOSED;
r\"[^"\n]*|r'[^'\n]*          return TOKEN_UNCLOSED;
`[^`\r\n]*                    return TOKEN_UNCLOSED;
{DECIMAL}{WORD_PART}+         return TOKEN_STRAY;
"/*"([^*]|\*+[^*/])*\**"/"?   return TOKEN_STRAY;
\"{3}(\"{0,2}[^"])*\"{0,3}    return TOKEN_STRAY;
'{3}('{0,2}[^'])*'{0,3}       return TOKEN_STRAY;
"&&"|"||"|"**"|"++"|"/="|"//="|"%="|"==="|"!=="|"<>"|":="|"|>" return TOKEN_STRAY;
<*>.                          return TOKEN_STRAY;

%%

Lexer lexer_open(Text text) {
  // Flex wants two NULs at the end, and goes back over the token so far at every other NUL.
  char *buffer = memcpy(allocate(text.size + 2), text.data, text.size);
  for (size_t i = 0; i < text.size; i++)
    if (!buffer[i]) buffer[i] = '\1';
  Lexer lexer = {.size = (uint32_t)text.size};
  if (yylex_init_extra(buffer, &lexer.flex)) yy_fatal_error("out of memory", NULL);
  yy_scan_buffer(buffer, text.size + 2, lexer.flex);
  return lexer;
}

Token lexer_next(Lexer lexer, LexerMode mode) {
  TokenKind kind = next_kind(lexer.flex, mode);
  if (kind == TOKEN_YYEOF) return (Token){.kind = kind, .start = lexer.size, .end = lexer.size};
  uint32_t start = (uint32_t)(yyget_text(lexer.flex) - yyget_extra(lexer.flex));
  return (Token){.kind = kind, .start = start, .end = start + (uint32_t)yyget_leng(lexer.flex)};
}

void lexer_close(Lexer lexer) { yylex_destroy(lexer.flex); }
