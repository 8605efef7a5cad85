// Recognises what people bring from Python, Java and word processors, and says what to write instead.
#pragma once

#include "syntax/state.h"

// Reports the syntax error at the current token if it is a known habit.
bool report_habit(Parser *p, const TokenSet *expected);
void report_foreign_comment(Parser *p, Token start);
// The first character outside ASCII in an unquoted word that is no letter, mark or digit; else a zeroed span.
Span foreign_character(Span word);
