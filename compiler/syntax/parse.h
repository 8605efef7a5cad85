// Source text to syntax tree.
#pragma once

#include "support/diagnostic.h"
#include "syntax/ast.h"

// Reports every syntax error that it can. If it reported one, the result must not be checked.
AstBlock parse_source(const Source *source, Diagnostics *diagnostics);
