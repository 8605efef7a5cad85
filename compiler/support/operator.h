// The language's operators, which the syntax tree and the checked program share.
#pragma once

typedef enum {
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_FLOOR_DIVIDE,
  OP_MODULO,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_LESS,
  OP_LESS_EQUAL,
  OP_GREATER,
  OP_GREATER_EQUAL,
  OP_IN,
  OP_NOT_IN,
  OP_AND,
  OP_OR,
  OP_COALESCE,
  OP_RANGE,
  OP_NEGATE,
  OP_NOT,
  OP_UNWRAP,
} Operator;

// As the user writes it: "//", "not in".
const char *operator_text(Operator op);
