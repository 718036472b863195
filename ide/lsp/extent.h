/* The compiler places a check at its operator. This finds the whole expression around it, from
   the tokens alone: `[` gives `r->buf[n]`, `+` both operands, and a function's name the call. */
#ifndef VOUCH_LSP_EXTENT_H
#define VOUCH_LSP_EXTENT_H

#include "witness/outline/outline.h"

struct extent {
    uint32_t first, last; /* tokens */
};

struct extent extent_around(const struct outline *outline, uint32_t token);

#endif
