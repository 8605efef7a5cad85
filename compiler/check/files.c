// Readers, writers and Log.
#include "check/checker.h"

#include "io/settings.h"

// Paths are always given to the runtime as a list.
static Expr *check_paths(Checker *c, Argument *argument, const char *what) {
  Expr *value = argument_value(c, argument);
  if (value->type->kind != TYPE_LIST) {
    value = convert(c, value, &type_string, format("the path of %s", what));
    value = value->type->has_error ? value : EXPR(EXPR_LIST, type_list(&type_string), value->span, value);
  }
  return hoist(c, "paths", convert(c, value, type_list(&type_string), format("the paths of %s", what)));
}

static void check_constant_setting(Checker *c, const char *name, Expr *value, bool is_reading) {
  const Expr *constant = expr_constant(value);
  if (!constant || constant->kind != EXPR_SOME) return;
  Expr *given = expr_constant(operand(constant, 0));
  if (same(name, "time_format")) check_pattern(c, given, is_reading ? PATTERN_TIME_READ : PATTERN_TIME_WRITE);
  const char *problem =
      given->kind == EXPR_STRING ? beam_setting_problem(name, given->string.data, given->string.size) : NULL;
  if (given->kind == EXPR_INT && given->integer < 0) problem = "cannot be negative";
  if (problem) error_at(c, value->span, "`%s=` %s", name, problem);
}

// The user's program may give a name such as `string` another meaning.
static Type *resolve_signature_type(Checker *c, Ast *ast) {
  Scope *caller = c->at.scope;
  c->at.scope = c->prelude;
  Type *type = resolve_type(c, ast);
  c->at.scope = caller;
  return type;
}

// The parameters that the signature gives a type. Each is optional in the runtime, which knows the defaults.
static void check_settings(Checker *c, const Use *use, Argument **arguments, Settings *settings) {
  const Primitive *row = primitive_find(use->name);
  const AstRoutine *signature = parse_signature(c, row->signature);
  for (int i = 0; i < signature->parameters.count; i++) {
    AstParameter parameter = signature->parameters.items[i];
    if (!parameter.type || !arguments[i]) continue;
    const char *name = parameter.name.text;
    Expr *value = argument_value(c, arguments[i]);
    Type *type = resolve_signature_type(c, parameter.type);
    if (value->type->kind != TYPE_OPTIONAL) value = convert(c, value, type, format("`%s=`", name));
    value = hoist(c, name, convert(c, value, type_optional(type), format("`%s=`", name)));
    check_constant_setting(c, name, value, row->takes == TAKES_NOTHING);
    vec_push(settings, ((Setting){name, value}));
  }
}

static Type *check_csv_type(Checker *c, Argument *argument) {
  Type *type = argument_type(c, argument);
  if (type->has_error) return type;
  if (type->kind != TYPE_RECORD) {
    diagnostic_help(
        error_at(c, argument->span, "ReadFromCsv needs a record type, but this is %s", type_text(type)),
        "name the columns: `{name: string, price: float}`");
    return &type_error;
  }
  for (int i = 0; i < type_declared_count(type); i++) {
    if (type_is_scalar(type_required(type_field(type, i)))) continue;
    diagnostic_help(error_at(c, argument->span, "a CSV cell cannot hold the field `%s`, %s",
                             type->fields.items[i].name, type_phrase(type_field(type, i))),
                    "read it as a string, then use `split` or `parse_json`");
    return &type_error;
  }
  return type;
}

static bool reads_standard_input(const Step *step) {
  const Expr *paths = step->kind == STEP_READ ? expr_constant(step->read.settings.items[0].value) : NULL;
  for (int i = 0; paths && paths->kind == EXPR_LIST && i < paths->operands.count; i++) {
    const Expr *path = expr_constant(operand(paths, i));
    if (path && path->kind == EXPR_STRING && same(path->string.data, "-")) return true;
  }
  return false;
}

static void check_standard_input(Checker *c, const Step *step) {
  if (!reads_standard_input(step)) return;
  if (c->standard_reader) {
    Diagnostic *error = error_at(c, step->span, "standard input can be read only once");
    diagnostic_note(error, c->standard_reader->span, "it is first read here");
    diagnostic_help(error, "name the collection with `let`, and use it twice");
  } else {
    c->standard_reader = step;
  }
}

static Meaning *check_read(Checker *c, Use *use, Argument **arguments) {
  FileFormat file_format = (FileFormat)use->variant;
  Step *step = add_step(c, use, STEP_READ);
  step->read.format = file_format;
  vec_push(&step->read.settings, ((Setting){"paths", check_paths(c, arguments[0], use->name)}));
  check_settings(c, use, arguments, &step->read.settings);
  check_standard_input(c, step);
  return add_result(c, step,
                    file_format == FORMAT_TEXT  ? &type_string
                    : file_format == FORMAT_CSV ? check_csv_type(c, arguments[1])
                                                : argument_json_type(c, arguments[1]));
}

static Meaning *check_log(Checker *c, Use *use, Argument **arguments) {
  Step *step = add_element_step(c, use, STEP_WRITE, "element");
  step->write.format = FORMAT_LOG;
  step->write.value = element_of(step);
  if (arguments[0])
    vec_push(&step->write.settings,
             ((Setting){"prefix", argument_global(c, arguments[0], &type_string, "the prefix of Log")}));
  Meaning *result = add_result(c, step, step->element->type);
  step_output(step)->may_dangle = true;
  return result;
}

static Argument *named_argument(const Use *use, const char *name) {
  vec_each (argument, use->arguments)
    if (argument->name && same(argument->name, name)) return argument;
  return NULL;
}

static Meaning *check_write(Checker *c, Use *use, Argument **arguments) {
  int count = parse_signature(c, primitive_find(use->name)->signature)->parameters.count;
  Argument *by = arguments[count - 2], *value = arguments[count - 1];
  if ((by && !named_argument(use, "by")) || (value && !named_argument(use, "value"))) {
    error_at(c, use->span, "`by=` and `value=` must be given by name");
    return &meaning_error;
  }
  Step *step = add_element_step(c, use, STEP_WRITE, parameter_name(c, by, "row"));
  step->write.format = (FileFormat)use->variant;
  Expr *path = argument_global(c, arguments[0], &type_string, format("the path of %s", use->name));
  vec_push(&step->write.settings, ((Setting){"path", path}));
  check_settings(c, use, arguments, &step->write.settings);
  const char *problem =
      path->kind == EXPR_STRING ? beam_output_path_problem(path->string.data, path->string.size, by) : NULL;
  if (problem) error_at(c, path->span, "%s", problem);
  if (by) step->write.by = apply_to(c, by, element_of(step), "`by=`");
  step->write.value = value ? apply_to(c, value, element_of(step), "`value=`") : element_of(step);
  if (step->write.format == FORMAT_CSV && !step->write.value->type->has_error) check_columns(c, step);
  return &meaning_nothing;
}

const Primitive file_primitives[] = {
    {"ReadFromText", TAKES_NOTHING, "(path, skip_header_lines: int = 0, encoding: string = null)", check_read,
     FORMAT_TEXT},
    {"ReadFromCsv", TAKES_NOTHING,
     "(path, Type, delimiter: string = null, header: bool = true, decimal: string = null, "
     "time_format: string = null, nulls: list[string] = null, encoding: string = null)",
     check_read, FORMAT_CSV},
    {"ReadFromJson", TAKES_NOTHING, "(path, Type, encoding: string = null)", check_read, FORMAT_JSON},
    {"WriteToText", TAKES_COLLECTION, "(path, header: string = null, by = null, value = null)", check_write,
     FORMAT_TEXT},
    {"WriteToCsv", TAKES_COLLECTION,
     "(path, delimiter: string = null, header: bool = true, time_format: string = null, "
     "spreadsheet: bool = false, by = null, value = null)",
     check_write, FORMAT_CSV},
    {"WriteToJson", TAKES_COLLECTION, "(path, by = null, value = null)", check_write, FORMAT_JSON},
    {"Log", TAKES_COLLECTION, "(prefix = null)", check_log, FORMAT_LOG},
    {0},
};
