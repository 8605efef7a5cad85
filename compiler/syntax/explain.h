// Syntax errors in the user's terms.
#pragma once

#include "syntax/state.h"

// Reports that the grammar cannot take the current token, given those that it could have taken.
void explain_syntax_error(Parser *p, const TokenSet *expected);
