// Runs cases side by side, one to a core, and hands back their verdicts.
#pragma once

#include "case.h"

typedef struct Pool Pool;

Pool *pool_new(Cases cases);

// Waits for that case, starting later ones meanwhile. NULL if it passed, otherwise what went wrong.
const char *pool_verdict(Pool *pool, int index);
