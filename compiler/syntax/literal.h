// The values of tokens. One that is malformed is reported and still gives a node, so that parsing goes on.
#pragma once

#include "syntax/state.h"

Ast *literal_int(Parser *p, Span span);
Ast *literal_float(Parser *p, Span span);
Ast *literal_duration(Parser *p, Span span);
Ast *literal_string(Parser *p, Span span);
Ast *literal_format_text(Parser *p, Span span);
Name literal_format_spec(Parser *p, Span span);
Name literal_name(Parser *p, Span span);
