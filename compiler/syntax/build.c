// Builds the nodes of the syntax tree, and keeps count of their depth.
#include "syntax/build.h"

// Depth

static int larger(int a, int b) { return a > b ? a : b; }
static int depth_of(const Ast *node) { return node ? node->depth : 0; }
static int deeper_of(const Ast *a, const Ast *b) { return larger(depth_of(a), depth_of(b)); }

static int deepest_item(Asts items) {
  int depth = 0;
  vec_each (item, items) depth = larger(depth, item->depth);
  return depth;
}

static int deepest_entry(AstEntries entries) {
  int depth = 0;
  vec_each (entry, entries) depth = larger(depth, entry.value->depth);
  return depth;
}

static int deepest_statement(AstBlock block) {
  int depth = 0;
  vec_each (statement, block) depth = larger(depth, statement->depth);
  return depth;
}

static int level_above(Parser *p, Span span, int depth) {
  if (depth >= MAX_NESTING) parser_too_deep(p, span);
  return depth + 1;
}

static Ast *parent(Parser *p, Span span, int child_depth, Ast node) {
  node.span = span;
  node.depth = level_above(p, span, child_depth);
  return duplicate(&node, sizeof node);
}

// Expressions

Ast *build_unary(Parser *p, Span span, Operator op, Ast *operand) {
  return parent(p, span, operand->depth, (Ast){.kind = AST_UNARY, .unary = {op, operand}});
}

Ast *build_binary(Parser *p, Span span, Ast *left, Operator op, Ast *right) {
  return parent(p, span, deeper_of(left, right), (Ast){.kind = AST_BINARY, .binary = {op, left, right}});
}

Ast *build_conditional(Parser *p, Span span, Ast *condition, Ast *then, Ast *otherwise) {
  int depth = larger(condition->depth, deeper_of(then, otherwise));
  return parent(p, span, depth, (Ast){.kind = AST_CONDITIONAL, .conditional = {condition, then, otherwise}});
}

Ast *build_field(Parser *p, Span span, Ast *base, Name name, bool is_optional) {
  return parent(p, span, base->depth, (Ast){.kind = AST_FIELD, .field = {base, name, is_optional}});
}

Ast *build_index(Parser *p, Span span, Ast *base, Asts indexes) {
  int depth = larger(base->depth, deepest_item(indexes));
  return parent(p, span, depth, (Ast){.kind = AST_INDEX, .index = {base, indexes}});
}

Ast *build_slice(Parser *p, Span span, Ast *base, Ast *start, Ast *end) {
  int depth = larger(base->depth, deeper_of(start, end));
  return parent(p, span, depth, (Ast){.kind = AST_SLICE, .slice = {base, start, end}});
}

Ast *build_call(Parser *p, Span span, Ast *callee, AstEntries arguments) {
  int depth = larger(callee->depth, deepest_entry(arguments));
  return parent(p, span, depth, (Ast){.kind = AST_CALL, .call = {callee, arguments}});
}

Ast *build_optional_type(Parser *p, Span span, Ast *inner) {
  return parent(p, span, inner->depth, (Ast){.kind = AST_OPTIONAL_TYPE, .inner = inner});
}

Ast *build_sequence(Parser *p, AstKind kind, Span span, Asts items) {
  return parent(p, span, deepest_item(items), (Ast){.kind = kind, .items = items});
}

Ast *build_labelled(Parser *p, Span span, Ast *label, Ast *transform) {
  return parent(p, span, deeper_of(label, transform),
                (Ast){.kind = AST_LABELLED, .labelled = {label, transform}});
}

Ast *build_lambda(Parser *p, Span span, Asts parameters, Ast *result, AstBlock body) {
  int depth = larger(deepest_item(parameters), larger(depth_of(result), deepest_statement(body)));
  return parent(p, span, depth, (Ast){.kind = AST_LAMBDA, .lambda = {parameters, result, body}});
}

Asts build_lambda_parameters(Ast *pattern) {
  if (pattern->kind == AST_TUPLE && !pattern->parenthesized) return pattern->items;
  Asts parameters = {0};
  vec_push(&parameters, pattern);
  return parameters;
}

static Ast *extended(Parser *p, Span span, Ast *node, const Ast *child) {
  node->span = span;
  node->depth = larger(node->depth, level_above(p, span, child->depth));
  return node;
}

Ast *build_pipe(Parser *p, Span span, Ast *input, Ast *step) {
  Ast *pipe = input;
  if (input->kind != AST_PIPE || input->parenthesized) {
    pipe = parent(p, span, input->depth, (Ast){.kind = AST_PIPE});
    vec_push(&pipe->items, input);
  }
  vec_push(&pipe->items, step);
  return extended(p, span, pipe, step);
}

Ast *build_piece(Parser *p, Span span, Ast *string, AstPiece piece) {
  vec_push(&string->pieces, piece);
  return extended(p, span, string, piece.value);
}

// Records and dicts

static bool is_literal(const Ast *key) {
  return key && (key->kind == AST_INT || key->kind == AST_FLOAT || key->kind == AST_DURATION ||
                 key->kind == AST_BOOL || key->kind == AST_STRING);
}

static bool is_word(const Ast *key) {
  return !key->parenthesized && (key->kind == AST_NAME || key->kind == AST_BOOL);
}

static void report_key(Parser *p, const Ast *key) {
  if (is_literal(key))
    diagnostic_help(
        diagnostic_error(p->diagnostics, key->span, "this is a dict's key, but the rest is a record"),
        "a field's name is a word, or any text in backticks: {...r, name: 1, `first name`: 2}");
  else
    diagnostic_help(diagnostic_error(p->diagnostics, key->span, "a key must be a field's name or a literal"),
                    "for computed keys, write `dict([(key, value)])`");
}

static Name field_name(const Ast *key) {
  if (!key) return (Name){0};
  return (Name){key->kind == AST_NAME ? key->name : span_text(key->span).data, key->span};
}

static Ast *build_record(Parser *p, Span span, Members members) {
  Ast record = {.kind = AST_RECORD};
  for (int i = 0; i < members.count; i++) {
    Member member = members.items[i];
    if (member.key && !is_word(member.key)) {
      report_key(p, member.key);
      break;
    }
    if (member.value)
      vec_push(&record.record.fields, ((AstEntry){field_name(member.key), member.value}));
    else if (i == members.count - 1)
      record.record.is_open = true;
    else
      diagnostic_help(diagnostic_error(p->diagnostics, member.span, "a bare `...` must come last"),
                      "an open record is `{a: int, ...}`, and a spread is `{...r, a: 1}`");
  }
  return parent(p, span, deepest_entry(record.record.fields), record);
}

Ast *build_record_or_dict(Parser *p, Span span, Members members) {
  Asts items = {0};
  vec_each (member, members) {
    if (!member.key || member.key->kind == AST_NAME) return build_record(p, span, members);
    vec_push(&items, member.key);
    vec_push(&items, member.value);
  }
  vec_each (member, members)
    if (!is_literal(member.key)) report_key(p, member.key);
  return build_sequence(p, AST_DICT, span, items);
}

// Statements

AstStmt *build_simple(AstStmtKind kind, Span span, Ast *value) {
  return NEW(AstStmt, .kind = kind, .span = span, .depth = depth_of(value), .value = value);
}

AstStmt *build_emit(Span span, Name tag, Ast *value) {
  return NEW(AstStmt, .kind = AST_EMIT, .span = span, .depth = value->depth, .emit = {tag, value});
}

AstStmt *build_assign(Span span, Ast *target, Ast *value) {
  return NEW(AstStmt, .kind = AST_ASSIGN, .span = span, .depth = deeper_of(target, value),
             .assign = {.target = target, .value = value});
}

AstStmt *build_compound_assign(Span span, Ast *target, Operator op, Ast *value) {
  AstStmt *statement = build_assign(span, target, value);
  statement->assign.is_compound = true;
  statement->assign.op = op;
  return statement;
}

AstStmt *build_binding(AstStmtKind kind, Span span, Ast *pattern, Ast *type, Ast *value) {
  return NEW(AstStmt, .kind = kind, .span = span, .depth = larger(pattern->depth, deeper_of(type, value)),
             .binding = {.pattern = pattern, .type = type, .value = value});
}

// What follows the `#` on a line that holds only a comment, or NULL.
static const char *comment_on_line(const Source *source, int line) {
  const char *text = source->text.data + source->line_starts.items[line - 1];
  text += strspn(text, " \t");
  if (text[0] != '#' || (line == 1 && text[1] == '!')) return NULL;
  text += strspn(text, "#");
  text += strspn(text, " \t");
  size_t size = strcspn(text, "\r\n");
  while (size && (text[size - 1] == ' ' || text[size - 1] == '\t')) size--;
  return text_copy(text, size).data;
}

static bool starts_its_line(Span span) {
  const char *text = span.source->text.data;
  while (span.start && (text[span.start - 1] == ' ' || text[span.start - 1] == '\t')) span.start--;
  return !span.start || text[span.start - 1] == '\n';
}

static const char *comment_above(Span span) {
  if (!starts_its_line(span)) return NULL;
  int line = span_line(span), first = line;
  while (first > 1 && comment_on_line(span.source, first - 1)) first--;
  Strings lines = {0};
  for (; first < line; first++) {
    const char *comment = comment_on_line(span.source, first);
    if (*comment) vec_push(&lines, comment);
  }
  return lines.count ? strings_join(lines, " ") : NULL;
}

AstStmt *build_option(Span span, Ast *name, Ast *type, Ast *fallback) {
  AstStmt *option = build_binding(AST_OPTION, span, name, type, fallback);
  option->binding.help = comment_above(span);
  return option;
}

AstStmt *build_branch(Parser *p, Span span, Ast *pattern, Ast *condition, AstBlock then, AstBlock otherwise) {
  int depth =
      larger(deeper_of(pattern, condition), larger(deepest_statement(then), deepest_statement(otherwise)));
  return NEW(AstStmt, .kind = AST_IF, .span = span, .depth = level_above(p, span, depth),
             .branch = {pattern, condition, then, otherwise});
}

AstStmt *build_loop(Parser *p, Span span, Ast *pattern, Ast *subject, AstBlock body) {
  int depth = larger(deeper_of(pattern, subject), deepest_statement(body));
  return NEW(AstStmt, .kind = pattern ? AST_FOR : AST_WHILE, .span = span,
             .depth = level_above(p, span, depth), .loop = {pattern, subject, body});
}

AstStmt *build_routine(Parser *p, AstStmtKind kind, Span span, AstRoutine signature, Ast *result_type,
                       AstBlock body) {
  int depth = larger(depth_of(result_type), deepest_statement(body));
  vec_each (parameter, signature.parameters)
    depth = larger(depth, deeper_of(parameter.type, parameter.fallback));
  signature.result_type = result_type;
  signature.body = body;
  return NEW(AstStmt, .kind = kind, .span = span, .depth = level_above(p, span, depth), .routine = signature);
}
