// Building records, and reaching into records, tuples, lists, dicts and groups of collections.
#include "check/checker.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  Block block; // keeps the order of evaluation when a spread reorders fields
  Fields fields;
  Exprs values;
  Map positions; // name to a pointer to its index
  Expr *rest;
} RecordBuilder;

static void set_field(RecordBuilder *record, const char *name, Expr *value) {
  int *position = map_get(&record->positions, name);
  if (!position) {
    map_put(&record->positions, name, NEW(int, record->fields.count));
    vec_push(&record->fields, ((Field){name, value->type}));
    vec_push(&record->values, value);
    return;
  }
  vec_push(&record->block, NEW(Stmt, STMT_EXPRESSION, value->span, record->values.items[*position]));
  record->fields.items[*position].type = value->type;
  record->values.items[*position] = value;
}

static bool spread(Checker *c, RecordBuilder *record, Expr *value) {
  if (value->type->has_error) return false;
  if (value->type->kind != TYPE_RECORD) {
    hint_conversion(
        error_at(c, value->span, "`...` needs a record, but this is %s", type_phrase(value->type)), value,
        type_required(value->type));
    return false;
  }
  if (value->type->is_open && record->rest) {
    diagnostic_help(error_at(c, value->span, "only one open record can be spread into a record"),
                    "nest the other in a field, or declare the columns that you need from it");
    return false;
  }
  value = expr_bind(&record->block, "record", value);
  for (int i = 0; i < type_declared_count(value->type); i++)
    set_field(record, value->type->fields.items[i].name, fold(expr_field(value->span, value, i)));
  if (value->type->is_open) record->rest = expr_field(value->span, value, type_declared_count(value->type));
  return true;
}

static Expr *build_record(Checker *c, Ast *ast, const Meaning *group) {
  RecordBuilder record = {0};
  bool is_valid = true;
  for (int i = 0; i < group->members.count; i++) {
    Name name = ast->record.fields.items[i].name;
    Expr *value = as_value(c, group->members.items[i].meaning, ast->record.fields.items[i].value->span);
    if (name.text)
      set_field(&record, name.text, reject_void(c, value));
    else
      is_valid &= spread(c, &record, complete(c, value));
  }
  if (record.rest) set_field(&record, REST_FIELD, record.rest);
  Span span = user_span(c, ast->span);
  Type *type = is_valid ? limit_type(c, span, type_record(record.fields)) : &type_error;
  return expr_block(span, record.block, NEW(Expr, EXPR_STRUCT, type, span, record.values));
}

Meaning *check_record(Checker *c, Ast *ast) {
  if (ast->record.is_open) return NEW(Meaning, MEANING_TYPE, .type = resolve_type(c, ast));
  Meaning *group = NEW(Meaning, .kind = MEANING_GROUP);
  Map seen = {0};
  bool has_values = false, has_error = false;
  vec_each (entry, ast->record.fields) {
    const char *name = entry.name.text;
    if (name && map_get(&seen, name)) error_at(c, entry.name.span, "the field `%s` is given twice", name);
    if (name) map_put(&seen, name, name);
    Meaning *meaning = evaluate(c, entry.value);
    has_values |= meaning->kind == MEANING_VALUE || !name;
    has_error |= meaning->kind == MEANING_ERROR;
    vec_push(&group->members, ((Member){name, meaning}));
  }
  if (has_error) return &meaning_error;
  return has_values ? meaning_value(build_record(c, ast, group)) : group;
}

// The number in `p.0`, or -1.
static int position_in(Name name, int count) {
  if (!isdigit((unsigned char)name.text[0])) return -1;
  char *end = NULL;
  long position = strtol(name.text, &end, 10);
  return *end || position >= count ? -1 : (int)position;
}

int find_field(Checker *c, Type *type, Name name) {
  int index =
      type->kind == TYPE_TUPLE ? position_in(name, type->fields.count) : type_find_field(type, name.text);
  if (index >= 0) return index;
  Diagnostic *error = error_at(c, name.span, "%s has no field `%s`", type_phrase(type), name.text);
  Strings names = {0};
  for (int i = 0; type->kind == TYPE_RECORD && i < type_declared_count(type); i++)
    vec_push(&names, type->fields.items[i].name);
  if (type->kind == TYPE_TUPLE)
    diagnostic_help(error, "its parts are `.0` to `.%d`", type->fields.count - 1);
  else if (type->kind == TYPE_OPTIONAL)
    diagnostic_help(error, "it may be null: write `?.%s`, or insist with `!.%s`", name.text, name.text);
  else if (type->kind == TYPE_DICT)
    diagnostic_help(error, "look up a key with `[\"%s\"]`", name.text);
  else if (type->kind != TYPE_RECORD && builtin_find(name.text))
    diagnostic_help(error, "call it: `.%s()`", name.text);
  else
    suggest(error, name.text, names);
  if (type->is_open && !error->help) diagnostic_help(error, "declare it in the record's type");
  return -1;
}

typedef struct {
  Checker *c;
  Ast *ast;
} FieldAccess;

static Expr *access_field(Expr *base, void *context) {
  const FieldAccess *access = context;
  int index = find_field(access->c, base->type, access->ast->field.name);
  return index < 0 ? expr_error() : fold(expr_field(user_span(access->c, access->ast->span), base, index));
}

static Meaning *check_member(Checker *c, Meaning *group, Name name) {
  Strings names = {0};
  vec_each (member, group->members) {
    if (member.name && same(member.name, name.text)) return member.meaning;
    if (member.name) vec_push(&names, member.name);
  }
  int position = names.count ? -1 : position_in(name, group->members.count);
  if (position >= 0) return group->members.items[position].meaning;
  Diagnostic *error = error_at(c, name.span, "this group has no member `%s`", name.text);
  if (names.count)
    diagnostic_help(error, "it has `%s`", strings_join(names, "`, `"));
  else
    diagnostic_help(error, "its members are `[0]` to `[%d]`", group->members.count - 1);
  return &meaning_error;
}

// `a?.b.c` is null if `a` is: a `?.` covers the rest of its chain.
static bool is_in_optional_chain(const Ast *ast) {
  for (; ast->kind == AST_FIELD; ast = ast->field.base) {
    if (ast->field.is_optional) return true;
    if (ast->field.base->parenthesized) break;
  }
  return false;
}

Meaning *check_field(Checker *c, Ast *ast) {
  Meaning *dotted = resolve_dotted(c, ast);
  if (dotted) return dotted;
  Meaning *base = evaluate(c, ast->field.base);
  if (base->kind == MEANING_GROUP) return check_member(c, base, ast->field.name);
  if (base->kind == MEANING_COLLECTION) {
    if (same(ast->field.name.text, "main") && base->collection->producer->kind == STEP_PARDO) return base;
    diagnostic_help(error_at(c, ast->field.name.span, "this is one collection, with no member `%s`",
                             ast->field.name.text),
                    "reach its elements' fields with `| Map(x => x.%s)`", ast->field.name.text);
    return &meaning_error;
  }
  Expr *value = complete(c, as_value(c, base, ast->field.base->span));
  if (value->type->has_error) return &meaning_error;
  FieldAccess access = {c, ast};
  bool is_guarded = value->type->kind == TYPE_OPTIONAL && is_in_optional_chain(ast);
  return meaning_value(is_guarded ? expr_if_present(value, access_field, &access)
                                  : access_field(value, &access));
}

static Meaning *index_group(Checker *c, Meaning *group, Ast *ast) {
  Expr *value = check_value(c, ast);
  if (value->kind == EXPR_STRING) return check_member(c, group, (Name){value->string.data, ast->span});
  const Expr *index = require_constant(c, value, &type_int, "the index of a partition");
  if (!index) return &meaning_error;
  if (index->integer >= 0 && index->integer < group->members.count)
    return group->members.items[index->integer].meaning;
  error_at(c, ast->span, "partition index %lld is not in [0..%d)", (long long)index->integer,
           group->members.count);
  return &meaning_error;
}

static Expr *report_unindexable(Checker *c, Ast *ast, const Expr *base, const Expr *index) {
  Diagnostic *error = error_at(c, ast->span, "%s cannot be indexed", type_phrase(base->type));
  if (base->type->kind == TYPE_TUPLE)
    diagnostic_help(error, "write `.%lld`", index->kind == EXPR_INT ? (long long)index->integer : 0);
  else if (base->type->kind == TYPE_RECORD)
    diagnostic_help(error, "write `.%s`", index->kind == EXPR_STRING ? index->string.data : "field");
  else if (base->type->kind == TYPE_OPTIONAL)
    hint_conversion(error, base, base->type->item);
  return expr_error();
}

static Expr *index_dict(Checker *c, Span span, Expr *dict, Expr *key) {
  Type *value = type_field(dict->type->item, 1);
  key = convert(c, key, type_field(dict->type->item, 0), "this dict's key");
  if (key->type->has_error) return key;
  const Step *view = expr_view(dict);
  if (!view || view->view.kind != VIEW_MULTIMAP) return EXPR(EXPR_INDEX, value, span, dict, key);
  Block block = {0};
  Expr *found = expr_bind(&block, "found", EXPR(EXPR_GET, type_optional(value), span, dict, key));
  return expr_block(span, block,
                    EXPR(EXPR_CONDITIONAL, value, span, EXPR(EXPR_IS_PRESENT, &type_bool, span, found),
                         EXPR(EXPR_PRESENT_VALUE, value, span, found), NEW(Expr, EXPR_LIST, value, span)));
}

static Expr *index_value(Checker *c, Ast *ast, Expr *base, Expr *index) {
  Span span = user_span(c, ast->span);
  if (base->type->has_error || index->type->has_error) return expr_error();
  if (base->type->kind == TYPE_DICT) return index_dict(c, span, base, index);
  if (base->type->kind != TYPE_LIST && base->type->kind != TYPE_STRING)
    return report_unindexable(c, ast, base, index);
  index = convert(c, index, &type_int, "an index");
  if (index->type->has_error) return index;
  if (base->type->kind == TYPE_STRING) return try_builtin(c, "$index", span, EXPRS(base, index));
  return fold(EXPR(EXPR_INDEX, base->type->item, span, base, index));
}

Meaning *check_index(Checker *c, Ast *ast) {
  Meaning *base = evaluate(c, ast->index.base);
  if (base->kind == MEANING_ERROR) return base;
  if (ast->index.indexes.count > 1) {
    error_at(c, ast->span, "there can be only one index here");
    return &meaning_error;
  }
  Ast *index = ast->index.indexes.items[0];
  if (base->kind == MEANING_GROUP) return index_group(c, base, index);
  Expr *value = complete(c, as_value(c, base, ast->index.base->span));
  return meaning_value(index_value(c, ast, value, check_value(c, index)));
}

static Expr *check_bound(Checker *c, Ast *ast, Span span, int64_t fallback) {
  return ast ? convert(c, check_value(c, ast), &type_int, "a slice") : expr_int(span, fallback);
}

Expr *check_slice(Checker *c, Ast *ast) {
  Span span = user_span(c, ast->span);
  Expr *base = complete(c, check_value(c, ast->slice.base));
  Expr *start = check_bound(c, ast->slice.start, span, 0),
       *end = check_bound(c, ast->slice.end, span, INT64_MAX);
  if (base->type->has_error || start->type->has_error || end->type->has_error) return expr_error();
  Expr *slice = try_builtin(c, "$slice", span, EXPRS(base, start, end));
  if (!slice)
    hint_conversion(error_at(c, span, "%s cannot be sliced", type_phrase(base->type)), base,
                    type_required(base->type));
  return slice ? slice : expr_error();
}
