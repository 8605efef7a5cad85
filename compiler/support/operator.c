// The spelling of operators.
#include "support/operator.h"

const char *operator_text(Operator op) {
  static const char *const texts[] = {
      [OP_ADD] = "+",           [OP_SUBTRACT] = "-",    [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/",
      [OP_FLOOR_DIVIDE] = "//", [OP_MODULO] = "%",      [OP_EQUAL] = "==",   [OP_NOT_EQUAL] = "!=",
      [OP_LESS] = "<",          [OP_LESS_EQUAL] = "<=", [OP_GREATER] = ">",  [OP_GREATER_EQUAL] = ">=",
      [OP_IN] = "in",           [OP_NOT_IN] = "not in", [OP_AND] = "and",    [OP_OR] = "or",
      [OP_COALESCE] = "??",     [OP_RANGE] = "..",      [OP_NEGATE] = "-",   [OP_NOT] = "not",
      [OP_UNWRAP] = "!",
  };
  return texts[op];
}
