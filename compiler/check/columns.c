// Flattens what WriteToCsv is given into named columns.
#include "check/checker.h"

typedef struct {
  Checker *c;
  Step *writer;
  int open_record, field;
} Flattener;

static Expr *pick(Expr *base, void *index) { return expr_field(base->span, base, *(int *)index); }

static Expr *field_of(Expr *value, int index) {
  return value->type->kind == TYPE_OPTIONAL ? expr_if_present(value, pick, &index) : pick(value, &index);
}

static const char *part_name(Type *type, int index, bool is_row) {
  if (type->kind == TYPE_RECORD) return type->fields.items[index].name;
  if (is_row && type_required(type_field(type, index))->kind == TYPE_RECORD && type_is_pair(type))
    return NULL;
  if (!type_is_pair(type)) return format("%d", index);
  return index == 0 ? "key" : "value";
}

static void flatten(Flattener f, const char *name, Expr *value, bool is_row);

static void flatten_open(Flattener f, const char *name, Expr *value) {
  if (f.open_record >= 0) {
    error_at(f.c, f.writer->span, "WriteToCsv cannot write an open record inside another open record");
    return;
  }
  f.open_record = f.writer->write.open_records.count;
  vec_push(&f.writer->write.open_records,
           ((OpenRecord){name ? format("%s.", name) : "", value, f.writer->write.columns.count}));
  for (f.field = 0; f.field < type_declared_count(type_required(value->type)); f.field++)
    flatten(f, "", field_of(value, f.field), false);
}

static void flatten(Flattener f, const char *name, Expr *value, bool is_row) {
  Type *type = type_required(value->type);
  if (!type_has_fields(type)) {
    vec_push(&f.writer->write.columns, ((Column){name, value, f.open_record, f.field}));
  } else if (type->is_open) {
    flatten_open(f, name, value);
  } else {
    for (int i = 0; i < type->fields.count; i++) {
      const char *part = part_name(type, i, is_row);
      flatten(f, name && part ? format("%s.%s", name, part) : part, field_of(value, i), false);
    }
  }
}

void check_columns(Checker *c, Step *writer) {
  writer->write.row = variable_new(VARIABLE_BORROWED, "row", writer->write.value->type);
  Expr *row = expr_variable(writer->span, writer->write.row);
  if (!type_has_fields(type_required(row->type))) {
    diagnostic_help(error_at(c, writer->span, "WriteToCsv needs records or tuples, but its element is %s",
                             type_phrase(row->type)),
                    "name the column with `Map(x => {name: x})`, or use WriteToText");
    return;
  }
  flatten((Flattener){c, writer, -1, 0}, NULL, row, true);
  Map seen = {0};
  vec_each (column, writer->write.columns) {
    const char *name = column.name;
    if (column.open_record >= 0) {
      OpenRecord record = writer->write.open_records.items[column.open_record];
      name = format("%s%s%s", record.prefix,
                    type_required(record.value->type)->fields.items[column.field].name, name);
    }
    if (map_get(&seen, name)) {
      diagnostic_help(error_at(c, writer->span, "two columns would be named `%s`", name),
                      "rename one with `Map`, or write only the `Values()`");
      return;
    }
    map_put(&seen, name, name);
  }
}
