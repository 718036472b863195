/* Abstraction by maximisation modulo SMT. The solver finds a way through the block that leaves the
   target's states; the convex piece of the block around it is a policy, and the simplex method
   maximises each template over it. That repeats until the solver finds no more. */
#ifndef VOUCH_LPI_ABSTRACTION_H
#define VOUCH_LPI_ABSTRACTION_H

#include "analysis/cpa/cpa.h"
#include "analysis/lpi/element.h"

struct abstraction {
    struct task *task;
    struct solver *solver;
    const GArray *sites;
    const struct cpa_run *run;
    GPtrArray *policies; /* owns all that were ever chosen */
    GPtrArray *targets;  /* of struct element: the states at the exit's target, as they grow */
};

/* Raises and adds to `targets` until they hold all that follows from `source` through the exit.
   False when the budget ran out first; what was found by then stays. */
bool abstraction_cover(struct abstraction *abstraction, const struct element *source,
                       const struct block_exit *exit);

#endif
