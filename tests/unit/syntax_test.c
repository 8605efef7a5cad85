// The parser: trees are compared as S-expressions, and errors by their place and wording.
#include "syntax/parse.h"

#include <setjmp.h>

#include <cmocka.h>

// Trees as text

static const char *show(const Ast *node);
static const char *show_block(AstBlock block);

static const char *show_items(Asts items) {
  Strings parts = {0};
  vec_each (item, items) vec_push(&parts, show(item));
  return strings_join(parts, " ");
}

static const char *show_entries(AstEntries entries) {
  Builder text = {0};
  vec_each (entry, entries)
    builder_format(&text, " %s%s", entry.name.text ? format("%s=", entry.name.text) : "", show(entry.value));
  return builder_string(&text);
}

static const char *show_pieces(const Ast *node) {
  Builder text = {0};
  vec_each (piece, node->pieces)
    builder_format(&text, " %s%s", show(piece.value), piece.spec.text ? format(":%s", piece.spec.text) : "");
  return builder_string(&text);
}

static const char *show(const Ast *n) {
  if (!n) return "-";
  switch (n->kind) {
  case AST_INT: return format("%lld", (long long)n->integer);
  case AST_FLOAT: return format("%gf", n->real);
  case AST_DURATION: return format("%lldus", (long long)n->integer);
  case AST_BOOL: return n->boolean ? "true" : "false";
  case AST_STRING: return format("'%s'", n->string.data);
  case AST_NULL: return "null";
  case AST_FORMAT: return format("(format%s)", show_pieces(n));
  case AST_NAME: return n->name;
  case AST_TUPLE: return format("(tuple %s)", show_items(n->items));
  case AST_LIST: return format("[%s]", show_items(n->items));
  case AST_DICT: return format("(dict %s)", show_items(n->items));
  case AST_RECORD:
    return format("(record%s%s)", show_entries(n->record.fields), n->record.is_open ? " ..." : "");
  case AST_UNARY: return format("(%s %s)", operator_text(n->unary.op), show(n->unary.operand));
  case AST_BINARY:
    return format("(%s %s %s)", operator_text(n->binary.op), show(n->binary.left), show(n->binary.right));
  case AST_CONDITIONAL:
    return format("(? %s %s %s)", show(n->conditional.condition), show(n->conditional.then),
                  show(n->conditional.otherwise));
  case AST_FIELD:
    return format("(%s %s %s)", n->field.is_optional ? "?." : ".", show(n->field.base), n->field.name.text);
  case AST_INDEX: return format("%s[%s]", show(n->index.base), show_items(n->index.indexes));
  case AST_SLICE:
    return format("(slice %s %s %s)", show(n->slice.base), show(n->slice.start), show(n->slice.end));
  case AST_CALL: return format("(%s%s)", show(n->call.callee), show_entries(n->call.arguments));
  case AST_LAMBDA:
    return format("(=> [%s] %s)", show_items(n->lambda.parameters),
                  n->lambda.result ? show(n->lambda.result) : format("{%s}", show_block(n->lambda.body)));
  case AST_PIPE: return format("(| %s)", show_items(n->items));
  case AST_LABELLED: return format("(>> %s %s)", show(n->labelled.label), show(n->labelled.transform));
  case AST_OPTIONAL_TYPE: return format("%s?", show(n->inner));
  }
  return NULL;
}

static const char *show_binding(const char *keyword, const AstStmt *s) {
  return format("%s %s %s %s", keyword, show(s->binding.pattern), show(s->binding.type),
                show(s->binding.value));
}

static const char *show_routine(const char *keyword, AstRoutine routine) {
  Strings parameters = {0};
  vec_each (parameter, routine.parameters)
    vec_push(&parameters,
             format("%s %s %s", parameter.name.text, show(parameter.type), show(parameter.fallback)));
  return format("%s %s(%s) %s {%s}", keyword, routine.name.text, strings_join(parameters, ", "),
                show(routine.result_type), show_block(routine.body));
}

static const char *show_statement(const AstStmt *s) {
  switch (s->kind) {
  case AST_LET: return show_binding("let", s);
  case AST_VAR: return show_binding("var", s);
  case AST_STATE: return show_binding("state", s);
  case AST_OPTION: return show_binding("option", s);
  case AST_TYPE: return show_binding("type", s);
  case AST_ASSIGN:
    return format("%s %s= %s", show(s->assign.target),
                  s->assign.is_compound ? operator_text(s->assign.op) : "", show(s->assign.value));
  case AST_IF:
    return format("if %s %s {%s} {%s}", show(s->branch.pattern), show(s->branch.condition),
                  show_block(s->branch.then), show_block(s->branch.otherwise));
  case AST_FOR:
    return format("for %s %s {%s}", show(s->loop.pattern), show(s->loop.subject), show_block(s->loop.body));
  case AST_WHILE: return format("while %s {%s}", show(s->loop.subject), show_block(s->loop.body));
  case AST_BREAK: return "break";
  case AST_CONTINUE: return "continue";
  case AST_RETURN: return format("return %s", show(s->value));
  case AST_EMIT: return format("emit %s %s", s->emit.tag.text ? s->emit.tag.text : "-", show(s->emit.value));
  case AST_EXPRESSION: return show(s->value);
  case AST_FN: return show_routine("fn", s->routine);
  case AST_EXTERN: return show_routine("extern", s->routine);
  case AST_TRANSFORM: return show_routine("transform", s->routine);
  case AST_DOFN: return show_routine("dofn", s->routine);
  case AST_IMPORT: return format("import %s", show(s->value));
  }
  return NULL;
}

static const char *show_block(AstBlock block) {
  Strings parts = {0};
  vec_each (statement, block) vec_push(&parts, show_statement(statement));
  return strings_join(parts, "; ");
}

// Assertions

static AstBlock parse_valid(const char *text) {
  Diagnostics diagnostics = {0};
  AstBlock program = parse_source(source_new("p.beam", text_of(text)), &diagnostics);
  diagnostics_print(&diagnostics, stderr);
  assert_int_equal(diagnostics.error_count, 0);
  return program;
}

static void parses(const char *text, const char *tree) {
  assert_string_equal(show_block(parse_valid(text)), tree);
}

static Diagnostics errors_in(const char *text) {
  Diagnostics diagnostics = {0};
  parse_source(source_new("p.beam", text_of(text)), &diagnostics);
  return diagnostics;
}

// There must be one error, and `line:column: message; help` must hold `wording`.
static void refuses(const char *text, const char *wording) {
  Diagnostics diagnostics = errors_in(text);
  if (diagnostics.error_count != 1) fail_msg("%d errors in: %.80s", diagnostics.error_count, text);
  const Diagnostic *error = diagnostics.all.items[0];
  const char *report = format("%d:%d: %s; %s", span_line(error->span), span_column(error->span),
                              error->message, error->help ? error->help : "");
  if (!strstr(report, wording)) fail_msg("\"%s\" lacks \"%s\"", report, wording);
}

static const char *nested(const char *before, const char *middle, const char *after, int count) {
  Builder text = {0};
  for (int i = 0; i < count; i++) builder_add(&text, before, strlen(before));
  builder_add(&text, middle, strlen(middle));
  for (int i = 0; i < count; i++) builder_add(&text, after, strlen(after));
  return builder_string(&text);
}

#define TEST(name) static void name(__attribute__((unused)) void **state)

// Valid programs

TEST(operators) {
  parses("not a == 1 or b and c not in d", "(or (not (== a 1)) (and b (not in c d)))");
  parses("a - 1 - -b * c // 2", "(- (- a 1) (// (* (- b) c) 2))");
  parses("x ?? y ?? 0 < 1", "(< (?? x (?? y 0)) 1)");
  parses("x?.f! == p.0.1", "(== (! (?. x f)) (. (. p 0) 1))");
  parses("c ? -1 : d ? (2) : 1..5", "(? c -1 (? d 2 (.. 1 5)))");
  parses("xs[a ? 1 : 2]; xs[:-4]; xs[1:]", "xs[(? a 1 2)]; (slice xs - -4); (slice xs 1 -)");
  parses("a -1; -1.abs()", "(- a 1); (- ((. 1 abs)))");
}

TEST(pipelines_and_lambdas) {
  parses("'L' >> R() | 'M' >> T() | U()", "(| (>> 'L' (R)) (>> 'M' (T)) (U))");
  parses("(a | b) | c", "(| (| a b) c)");
  parses("f(() => 1, (a, b) => a, ((a, b)) => (a,))",
         "(f (=> [] 1) (=> [a b] a) (=> [(tuple a b)] (tuple a)))");
  parses("x => {a: 1}; x => {-1: 2}; x => {...x}",
         "(=> [x] (record a=1)); (=> [x] (dict -1 2)); (=> [x] (record x))");
  parses("f(x => {\n  a\n  b\n})", "(f (=> [x] {a; b}))");
}

TEST(types) {
  parses("f({a: int?, b: list[string?], ...}, dict[K, V]?)",
         "(f (record a=int? b=list[string?] ...) dict[K V]?)");
  parses("type T = int?\noption o: int?\nlet x: T? = c ?\n 1 : 2",
         "type T int? -; option o int? -; let x T? (? c 1 2)");
  parses("fn f(a: int? = 1,) -> {n: int} { return }", "fn f(a int? 1) (record n=int) {return -}");
  parses("fn f() -> float? { c ? {a: 1} : r }", "fn f() float? {(? c (record a=1) r)}");
}

TEST(statements) {
  parses("if let (a, _) = e { break }\nelse if b { continue }",
         "if (tuple a _) e {break} {if - b {continue} {}}");
  parses("for (a, b) in d { emit a; emit tag: b }", "for (tuple a b) d {emit - a; emit tag b}");
  parses("while x! { d[k] += 1; x = 2 }", "while (! x) {d[k] += 1; x = 2}");
  parses("dofn D() { state n: int = 0; var m = 1 }", "dofn D() - {state n int 0; var m - 1}");
  parses("import 'a'\nextern fn f() -> int\ntransform T(xs) {}",
         "import 'a'; extern f() int {}; transform T(xs - -) - {}");
}

TEST(names) {
  parses("f({in: e.if, `a b`: 1}, for=2)", "(f (record in=(. e if) a b=1) for=2)");
  parses("state = type; option | größe", "state = type; (| option größe)");
  parses("{true: 1, false: 2}; {true: 1, n: 2}", "(dict true 1 false 2); (record true=1 n=2)");
}

TEST(newlines) {
  parses("#!/usr/bin/env beamcc\r\nlet x =\r\n  1 +\r\n  2\r\n", "let x - (+ 1 2)");
  parses("a\n  # why\n  | b\n  .c\nd!\n-e\n(f\n+ g)", "(| a (. b c)); (! d); (- e); (+ f g)");
  parses("e.in\nx", "(. e in); x");
}

TEST(literals) {
  parses("[1_000, 0xff, -9223372036854775808, 2.5e3]", "[1000 255 -9223372036854775808 2500f]");
  parses("[1.5s, 0.001ms, -0.5m, 2h, 1d]", "[1500000us 1us -30000000us 7200000000us 86400000000us]");
  parses("['\\t\\u{e9}\\'', r'\\d\\']", "['\té'' '\\d\\']");
  assert_int_equal(parse_valid("'a\\0b'").items[0]->value->string.size, 3);
}

TEST(formatted_strings) {
  parses("f'{{{a}}} {b:>8.2f}\\u{e9}'", "(format '{' a '} ' b:>8.2f 'é')");
  parses("f'{d['k']}{xs[1:]}{c ? 1 : f'{x}':5}'", "(format d['k'] (slice xs 1 -) (? c 1 (format x)):5)");
  assert_int_equal(span_column(parse_valid("f'é {name}'").items[0]->value->pieces.items[1].value->span), 6);
}

TEST(option_help) {
  AstBlock program =
      parse_valid("#!beamcc\n# Files\n#  to read \noption a: int; option b: int\n# far\n\noption c: int");
  assert_string_equal(program.items[0]->binding.help, "Files to read");
  assert_null(program.items[1]->binding.help);
  assert_null(program.items[2]->binding.help);
}

// Errors

TEST(bad_literals) {
  refuses("1 - 9223372036854775808", "1:5: this number does not fit");
  refuses("012", "write `12`");
  refuses("1e999", "too large for a float");
  refuses("0.0000001s", "whole number of microseconds");
  refuses("106751992d", "duration is too large");
  refuses("10min", "neither a number nor a duration");
  refuses("'a\\d+\\w'", "1:3: unknown escape `\\d`");
  refuses("'\\u{d800}'", "not a Unicode character");
  refuses("a.``", "a name cannot be empty");
  refuses("a\n'\xff'", "2:2: the byte 0xFF is not valid UTF-8");
}

TEST(unclosed) {
  refuses("f(1\nlet b = 2", "1:2: this `(` is never closed");
  refuses("fn f() {\n  if x {\n    a()\n}\n", "2:8: this `{` is never closed");
  refuses("f('abc)\ng()", "1:3: this string is never closed");
  refuses("f(f'{x')", "1:5: this `{` is never closed");
  refuses("f(1))", "1:5: this `)` closes nothing");
}

TEST(expectations) {
  refuses("let x =\nlet y = 2", "1:7: expected a value after `=`");
  refuses("{a: 1\n b: 2}", "2:2: expected `,` or `}`, but found `b`");
  refuses("let in = 1", "needs backticks");
  refuses("{'a': 1, b: 2}", "1:2: this is a dict's key");
  refuses("0 < x < 3", "1:7: comparisons cannot be chained");
}

TEST(habits) {
  refuses("Map(lambda x: x)", "1:5: there is no `lambda`");
  refuses("Map(x -> x)", "written with `=>`");
  refuses("a && b", "write `and`");
  refuses("a if c else b", "condition ? a : b");
  refuses("def f(x):\n  y = x\n  return y if y else 0\n", "declared with `fn`");
  refuses("if x:\n  a()\nelse:\n  b()", "1:5: a block goes in braces");
  refuses("if x = 1 { a() }", "compare with `==`");
  refuses("// it's a comment", "1:1: comments start with `#`");
  refuses("let x = 1 // the first one", "1:11: comments start with `#`");
  refuses("[x for x in xs]", "no comprehensions");
  refuses("PCollection<String> x = y", "starts with `let`");
  refuses("f(.5)", "write `0.5`");
  refuses("let s = “hi”", "1:9: `“` is a curly quote");
}

TEST(recovery) {
  Diagnostics diagnostics =
      errors_in("let = 1\nfn f(int x) {\n  a b\n  ok()\n}\nf(x => { 1 + })\n  | g()\nc d\n");
  Builder lines = {0};
  vec_each (error, diagnostics.all) builder_format(&lines, "%d ", span_line(error->span));
  assert_string_equal(builder_string(&lines), "1 2 3 6 8 ");
}

TEST(nesting) {
  const char *const shapes[][3] = {{"(", "1", ")"},    {"[", "1", "]"},   {"f'{", "1", "}'"},
                                   {"not ", "x", ""},  {"", "1", " + 1"}, {"x => ", "1", ""},
                                   {"if a {", "", "}"}};
  for (int i = 0; i < COUNT_OF(shapes); i++) {
    parse_valid(nested(shapes[i][0], shapes[i][1], shapes[i][2], 1000));
    refuses(nested(shapes[i][0], shapes[i][1], shapes[i][2], 1001), "nesting limit of 1,000");
    refuses(nested(shapes[i][0], shapes[i][1], shapes[i][2], 30000), "nesting limit of 1,000");
  }
  assert_int_equal(parse_valid(nested("", "a", " | b", 5000)).items[0]->value->items.count, 5001);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operators),   cmocka_unit_test(pipelines_and_lambdas),
      cmocka_unit_test(types),       cmocka_unit_test(statements),
      cmocka_unit_test(names),       cmocka_unit_test(newlines),
      cmocka_unit_test(literals),    cmocka_unit_test(formatted_strings),
      cmocka_unit_test(option_help), cmocka_unit_test(bad_literals),
      cmocka_unit_test(unclosed),    cmocka_unit_test(expectations),
      cmocka_unit_test(habits),      cmocka_unit_test(recovery),
      cmocka_unit_test(nesting),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
