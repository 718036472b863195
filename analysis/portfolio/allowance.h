/* How a build's small budget is shared between entry points. It depends on nothing but the program
   and the checks that are open, so a verdict never depends on the cache or on the machine. */
#ifndef VOUCH_PORTFOLIO_ALLOWANCE_H
#define VOUCH_PORTFOLIO_ALLOWANCE_H

#include "analysis/portfolio/reach.h"

enum {
    MOST_ENTRY_WORK = 900000
};

struct allowance {
    struct extent extent;
    bool is_main;
    uint32_t open; /* checks */
    uint64_t work; /* 0 when its turn would cost more than it is likely to give */
};

/* Whether a unit of that many operations is too large to give every entry point a turn. */
bool allowance_is_scarce(uint32_t operations);
/* In such a unit, an entry point that reaches more operations than this gets no turn. */
uint32_t allowance_largest_entry(uint32_t operations, bool is_main);
/* What a build spends on looking for inputs that a contract allows and that fail. */
uint64_t allowance_of_probe(uint32_t operations);
/* These set the work of each struct allowance. With `is_sparing`, a function that calls outside
   code gets the least. */
void allowance_share_evenly(GArray *allowances, bool is_sparing);
void allowance_share_thriftily(GArray *allowances, uint32_t operations);

#endif
