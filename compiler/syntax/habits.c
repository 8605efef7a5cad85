// A table of habits from other languages. It is consulted only once the grammar has refused a token, so a
// loose pattern can give a poor message but never rejects a valid program.
#include "syntax/habits.h"

#include <ctype.h>
#include <utf8proc.h>

// A pattern is a run of tokens, separated by spaces, that must include the refused token, marked `@`.
// Each is spelled out, with `~` between alternatives, or is one of the classes in `matches_class`.
// The error points at the refused token, or at the one marked `^`.
typedef struct {
  const char *statement; // how the statement starts; with no pattern, the error points there
  const char *pattern;
  TokenKind inside;     // the bracket directly around the refused token
  TokenKind expected;   // a token that the grammar could have taken
  TokenKind unexpected; // one that it could not
  const char *message, *help;
} Habit;

static const char LAMBDA_HELP[] = "write `x => x + 1`, or `(a, b) => a + b`";
static const char FUNCTION_HELP[] = "write `fn name(x: int) -> int { return x + 1 }`";
static const char LET_HELP[] =
    "write `let name = value` or `let name: Type = value`; use `var` if it changes";

// The first that matches wins.
static const Habit habits[] = {
    // Whole statements
    {.statement = "import~from NAME",
     .message = "`import` takes the name of a .beam file in quotes",
     .help = "Beam's transforms are built in and need no import; for your own files, write `import "
             "\"lib.beam\"`"},
    {.statement = "with NAME",
     .message = "there is no `with` statement",
     .help = "the file is the pipeline; start from a source: `Create(1, 2) | Log()`"},
    {.statement = "def~function~func~fun~void NAME (",
     .message = "a function is declared with `fn`",
     .help = FUNCTION_HELP},
    {.statement = "class~public~private~static NAME",
     .message = "there are no classes",
     .help = "declare a record with `type`, a function with `fn`, a DoFn with `dofn` or a composite with "
             "`transform`"},
    {.statement = "yield", .message = "there is no `yield`", .help = "write `emit x`"},
    {.statement = "raise~throw NAME",
     .message = "there are no exceptions to raise",
     .help = "call `fail(\"message\")`"},
    {.statement = "try :~{",
     .message = "there is no `try`",
     .help = "catch a step's failures with `.with_exception_handling()`, or use `try_int` and its like"},
    {.statement = "elif", .message = "there is no `elif`", .help = "write `} else if condition {`"},
    {.pattern = "@elif", .message = "there is no `elif`", .help = "write `} else if condition {`"},
    {.statement = "for ( NAME~let~var NAME",
     .message = "`for` takes a pattern and what to go through",
     .help = "write `for i in 0..n { ... }` or `for x in xs { ... }`"},
    {.statement = "let mut NAME", .message = "there is no `let mut`", .help = LET_HELP},
    {.statement = "const~val~final NAME", .message = "a name is declared with `let`", .help = LET_HELP},
    {.statement = "NAME GLUED_LESS NAME",
     .message = "a declaration starts with `let`, not with a type",
     .help = "write `let name = ...`, or with its type `let name: PCollection[string] = ...`"},
    {.statement = "NAME NAME =",
     .message = "a declaration starts with `let`, not with a type",
     .help = LET_HELP},
    {.statement = "NAME :",
     .expected = TOKEN_NEWLINE,
     .message = "a declaration starts with `let`",
     .help = LET_HELP},
    {.statement = "let~for NAME ,", .message = "several names need parentheses", .help = "write `(a, b)`"},
    {.statement = "type NAME {",
     .message = "a type's name is followed by `=`",
     .help = "write `type Name = {a: int}`"},
    {.statement = "fn~transform~dofn NAME {",
     .message = "this declaration needs parentheses after its name",
     .help = "write `()` if it has no parameters"},
    {.statement = "var (", .message = "`var` declares one name", .help = "unpack with `let (a, b) = ...`"},
    {.statement = "option NAME",
     .pattern = "@=~END",
     .expected = TOKEN_COLON,
     .message = "an option needs a type",
     .help = "write `option name: string`, or with a default `option name: int = 1`"},

    // Functions
    {.pattern = "^lambda @ANY", .message = "there is no `lambda` keyword", .help = LAMBDA_HELP},
    {.pattern = "NAME~) @->",
     .expected = TOKEN_AND,
     .message = "a lambda is written with `=>`",
     .help = LAMBDA_HELP},
    {.pattern = "( ) @->",
     .expected = TOKEN_FAT_ARROW,
     .message = "a lambda is written with `=>`",
     .help = LAMBDA_HELP},
    {.pattern = "^( ) @ANY",
     .expected = TOKEN_FAT_ARROW,
     .unexpected = TOKEN_AND,
     .message = "`()` is not a value",
     .help = "a tuple has at least one item, `(x,)`; a lambda with no parameters is `() => value`"},
    {.pattern = "@fn (", .message = "a function without a name is written with `=>`", .help = LAMBDA_HELP},
    {.statement = "fn NAME",
     .pattern = ") @: NAME",
     .expected = TOKEN_ARROW,
     .message = "a function's result type follows `->`, and its body is in braces",
     .help = FUNCTION_HELP},
    {.statement = "fn NAME",
     .pattern = "(~, NAME @NAME",
     .expected = TOKEN_COLON,
     .message = "a parameter's type follows its name",
     .help = FUNCTION_HELP},
    {.pattern = "(~, NAME @:",
     .inside = TOKEN_PAREN_OPEN,
     .message = "`:` cannot follow a name here",
     .help = "a named argument is written `name=value`, and a lambda's parameters take no types"},
    {.pattern = "^new @NAME", .message = "there is no `new`", .help = "leave it out"},

    // Blocks
    {.pattern = "@:",
     .expected = TOKEN_BLOCK_OPEN,
     .message = "a block goes in braces, not after a colon",
     .help = "write `{` here, and `}` after the block's last line"},
    {.pattern = "^ANY @END {",
     .expected = TOKEN_BLOCK_OPEN,
     .message = "a block's `{` must be on this line",
     .help = "move the `{` up to the end of this line"},
    {.pattern = "@=",
     .expected = TOKEN_BLOCK_OPEN,
     .statement = "if~while",
     .message = "`=` assigns, and cannot be a condition",
     .help = "compare with `==`"},
    {.pattern = "@else",
     .expected = TOKEN_NEWLINE,
     .message = "this `else` does not follow the `}` of an `if`",
     .help = "write `if condition { ... } else { ... }`"},

    // Records, dicts and lists
    {.pattern = "^{ @}",
     .inside = TOKEN_HOLE_OPEN,
     .message = "this hole in an f-string is empty",
     .help = "put a value in it, `{name}`, or write `{{}}` for the braces themselves"},
    {.pattern = "^{ @}",
     .message = "`{}` is not a value",
     .help = "an empty dict is `dict()`, with its type: `let d: dict[string, int] = dict()`"},
    {.pattern = "{~, NAME @=~,~}",
     .inside = TOKEN_BRACE_OPEN,
     .expected = TOKEN_COLON,
     .message = "a field needs `:` and a value",
     .help = "write `{name: value}`"},
    {.pattern = "{ ANY @,",
     .expected = TOKEN_COLON,
     .message = "there are no sets",
     .help = "write a list, `[1, 2]`, or a dict, `{\"a\": 1}`"},
    {.pattern = "@**",
     .inside = TOKEN_BRACE_OPEN,
     .expected = TOKEN_ELLIPSIS,
     .message = "a spread is written with `...`",
     .help = "write `{...r, name: value}`"},
    {.pattern = "@for",
     .expected = TOKEN_COMMA,
     .message = "there are no comprehensions",
     .help = "write `xs.filter(x => x > 0).map(x => x * 2)`"},
    {.pattern = "@:",
     .inside = TOKEN_BRACKET_OPEN,
     .expected = TOKEN_BRACKET_CLOSE,
     .message = "a slice is `xs[start:end]`, with no step",
     .help = "to reverse a list, write `reversed(xs)`"},

    // f-strings
    {.pattern = "@}",
     .inside = TOKEN_FORMAT_OPEN,
     .message = "this `}` closes nothing",
     .help = "write `}}` for a brace in an f-string"},
    {.pattern = "^! @r~s~a",
     .inside = TOKEN_HOLE_OPEN,
     .message = "f-strings have no `!` conversions",
     .help = "leave it out, or write `{to_json(x)}` to quote a string"},
    {.pattern = "@= }",
     .inside = TOKEN_HOLE_OPEN,
     .message = "f-strings have no `=` shorthand",
     .help = "write `x={x}`"},
    {.pattern = "SPEC @{",
     .message = "a format spec cannot hold another value",
     .help = "write the width and precision as digits: `{x:8.2f}`"},
    {.pattern = "^rf~fr~b~u~F~R @STRING",
     .message = "the only prefixes of a string are `r` and `f`",
     .help = "write r\"\\d+\" or f\"{x}\""},
    {.pattern = "@TRIPLE_QUOTED",
     .message = "there are no triple-quoted strings",
     .help = "write `\\n` for a line end in a string, and `#` before a comment"},

    // Operators
    {.pattern = "@&&~&", .message = "there is no `&&` or `&` operator", .help = "write `and`"},
    {.pattern = "@||", .message = "there is no `||` operator", .help = "write `or`"},
    {.pattern = "@!", .message = "`!` does not negate", .help = "write `not x`"},
    {.pattern = "@**~^", .message = "there is no power operator", .help = "write `pow(x, y)`"},
    {.pattern = "@++", .message = "there is no `++` operator", .help = "write `x += 1`, or join with `+`"},
    {.pattern = "^- - @END~)~}", .message = "there is no `--` operator", .help = "write `x -= 1`"},
    {.pattern = "@/=~//=~%=",
     .message = "only `+=`, `-=` and `*=` update a variable",
     .help = "write it out: `x = x / y`"},
    {.pattern = "@===", .message = "there is no `===` operator", .help = "write `==`"},
    {.pattern = "@!==~<>",
     .message = "there is no such operator",
     .help = "write `!=`, or `x! == y` to unwrap and compare"},
    {.pattern = "@:=", .message = "there is no `:=` operator", .help = LET_HELP},
    {.pattern = "@|>", .message = "there is no `|>` operator", .help = "apply a transform with `|`"},
    {.pattern = "@>>",
     .expected = TOKEN_PIPE,
     .message = "a step takes one label",
     .help = "separate steps with `|`: `xs | \"First\" >> A() | \"Second\" >> B()`"},
    {.pattern = "@is", .message = "there is no `is` operator", .help = "write `x == null` or `x != null`"},
    {.pattern = "@if",
     .expected = TOKEN_QUESTION,
     .message = "`if` cannot follow a value",
     .help = "for `a if condition else b`, write `condition ? a : b`"},
    {.pattern = "@if",
     .expected = TOKEN_INT,
     .message = "`if` is a statement, and has no value",
     .help = "write `condition ? a : b`"},
    {.pattern = "@=",
     .expected = TOKEN_EQUAL,
     .message = "`=` cannot assign here",
     .help = "compare with `==`"},
    {.pattern = "NAME @GLUED_LESS NAME",
     .unexpected = TOKEN_AND,
     .message = "a type's arguments go in square brackets",
     .help = "write `list[int]` or `dict[string, int]`"},
    {.pattern = "@COMPARISON",
     .expected = TOKEN_AND,
     .message = "comparisons cannot be chained",
     .help = "join them with `and`: `0 < x and x < 3`"},
    {.pattern = "@\\",
     .message = "a backslash does not continue a line",
     .help = "remove it: a line goes on after an operator, before `|` and inside parentheses"},

    // Numbers
    {.pattern = "@. DIGITS",
     .message = "a float needs a digit before its point",
     .help = "write `0.5`, not `.5`"},
    {.pattern = "^DIGITS . @ANY",
     .message = "a float needs a digit after its point",
     .help = "write `5.0`, not `5.`"},
};

static bool starts_with(const Parser *p, const Token *token, const char *prefix) {
  return strncmp(p->source->text.data + token->start, prefix, strlen(prefix)) == 0;
}

static bool matches_class(const Parser *p, const Token *token, const char *name) {
  TokenKind kind = token->kind;
  if (same(name, "NAME")) return kind == TOKEN_NAME;
  if (same(name, "STRING")) return kind == TOKEN_STRING;
  if (same(name, "SPEC")) return kind == TOKEN_FORMAT_SPEC;
  if (same(name, "END")) return token_is_terminator(kind) || kind == TOKEN_YYEOF;
  if (same(name, "COMPARISON")) return token_is_comparison(kind) || kind == TOKEN_IN;
  if (same(name, "GLUED_LESS")) return kind == TOKEN_LESS && token[1].start == token->end;
  if (same(name, "DIGITS"))
    return kind == TOKEN_INT ||
           (kind == TOKEN_NAME && isdigit((unsigned char)p->source->text.data[token->start]));
  if (same(name, "TRIPLE_QUOTED")) return starts_with(p, token, "\"\"\"") || starts_with(p, token, "'''");
  return same(name, "ANY");
}

static Strings split(const char *text, const char *separator) {
  Strings parts = {0};
  for (char *rest = format("%s", text); rest;) vec_push(&parts, strsep(&rest, separator));
  return parts;
}

static bool matches_token(const Parser *p, int index, const char *element) {
  if (index < 0 || index >= p->tokens.count) return false;
  const Token *token = &p->tokens.items[index];
  Strings alternatives = split(element + (*element == '@' || *element == '^'), "~");
  vec_each (text, alternatives)
    if (isupper(text[0]) && text[1] ? matches_class(p, token, text) : token_spells(p->source, *token, text))
      return true;
  return false;
}

static bool matches_run(const Parser *p, int first, Strings elements) {
  for (int i = 0; i < elements.count; i++)
    if (!matches_token(p, first + i, elements.items[i])) return false;
  return true;
}

static int position_of(Strings elements, char mark) {
  for (int i = 0; i < elements.count; i++)
    if (elements.items[i][0] == mark) return i;
  return NO_TOKEN;
}

// The token to point at, or NO_TOKEN if the error is not this habit.
static int locate(const Parser *p, const Habit *habit, const TokenSet *expected) {
  Token refused = p->tokens.items[p->current];
  if (habit->expected && !expected->has[habit->expected]) return NO_TOKEN;
  if (habit->unexpected && expected->has[habit->unexpected]) return NO_TOKEN;
  if (habit->inside && (refused.opener == NO_TOKEN || p->tokens.items[refused.opener].kind != habit->inside))
    return NO_TOKEN;
  if (habit->statement && !matches_run(p, refused.statement, split(habit->statement, " "))) return NO_TOKEN;
  if (!habit->pattern) return refused.statement;
  Strings elements = split(habit->pattern, " ");
  int first = p->current - position_of(elements, '@'), blamed = position_of(elements, '^');
  if (!matches_run(p, first, elements)) return NO_TOKEN;
  return blamed == NO_TOKEN ? p->current : first + blamed;
}

void report_foreign_comment(Parser *p, Token start) {
  Span span = {p->source, start.start, start.start + 2};
  diagnostic_help(diagnostic_error(p->diagnostics, span, "comments start with `#`"),
                  "write `# like this`; `//` divides and rounds down");
}

// After a value, `//` divides, so a comment there is refused only at its second word.
static const Token *foreign_comment(const Parser *p) {
  const Token *refused = &p->tokens.items[p->current];
  if (refused->kind == TOKEN_SLASH_SLASH || (refused->kind == TOKEN_STRAY && starts_with(p, refused, "/*")))
    return refused;
  if (!token_is_word(refused->kind) || matches_token(p, p->current, "if~for~is")) return NULL;
  if (matches_token(p, p->current - 1, "//")) return refused - 1;
  return matches_run(p, p->current - 2, split("// NAME", " ")) ? refused - 2 : NULL;
}

bool report_habit(Parser *p, const TokenSet *expected) {
  const Token *comment = foreign_comment(p);
  if (comment) {
    report_foreign_comment(p, *comment);
    return true;
  }
  for (const Habit *habit = habits; habit < habits + COUNT_OF(habits); habit++) {
    int blamed = locate(p, habit, expected);
    if (blamed == NO_TOKEN) continue;
    Span span = token_span(p->source, p->tokens.items[blamed]);
    diagnostic_help(diagnostic_error(p->diagnostics, span, "%s", habit->message), "%s", habit->help);
    return true;
  }
  return false;
}

Span foreign_character(Span word) {
  const uint8_t *text = (const uint8_t *)word.source->text.data;
  if (text[word.start] == '`') return (Span){0};
  for (uint32_t at = word.start, size; at < word.end; at += size) {
    int32_t code_point;
    size = (uint32_t)utf8proc_iterate(text + at, word.end - at, &code_point);
    utf8proc_category_t category = utf8proc_category(code_point);
    bool is_word_part = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL;
    if (code_point >= 0x80 && !is_word_part) return (Span){word.source, at, at + size};
  }
  return (Span){0};
}
