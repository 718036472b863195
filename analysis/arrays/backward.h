/* Pulls the ways in which open checks fail backwards through the blocks, by weakest preconditions,
   and restates them at each loop by the rules of hazard.h. */
#ifndef VOUCH_ARRAYS_BACKWARD_H
#define VOUCH_ARRAYS_BACKWARD_H

#include "analysis/arrays/loops.h"
#include "analysis/engine/task.h"

enum aim {
    AIM_PROOF,      /* candidates, by the rules that mostly suffice */
    AIM_HARD_PROOF, /* by all the rules */
    AIM_FAILURE     /* leads on failing runs, which it replays */
};

/* The search appends to `candidates`, an array of struct candidate. */
struct backward *backward_new(struct task *task, const struct loop *loops, enum aim aim,
                              GArray *candidates);
void backward_free(struct backward *search);

/* False when the budget ran out first: call it again. */
bool backward_run(struct backward *search);

/* Whether it has used a rule that AIM_PROOF leaves out. */
bool backward_went_further(const struct backward *search);

#endif
