// What every generated program uses. It includes the headers of any other parts itself.
#pragma once

#include "exec/program.h"
#include "exec/stats.h"
#include "io/write.h"
#include "value/cursor.h"
#include "value/dict.h"
#include "value/format.h"
#include "value/print.h"
#include "value/regex.h"
#include "value/sum.h"
#include "value/text.h"
#include "value/utf8.h"
