/* Pulls the ways in which open checks fail backwards through the blocks, by weakest preconditions,
   and restates them at each loop by the rules of hazard.h. */
#ifndef VOUCH_ARRAYS_BACKWARD_H
#define VOUCH_ARRAYS_BACKWARD_H

#include "analysis/arrays/loops.h"
#include "analysis/engine/task.h"

/* The search appends to `candidates`, an array of struct candidate. */
struct backward *backward_new(struct task *task, const struct loop *loops, GArray *candidates);
void backward_free(struct backward *search);

/* False when the budget ran out first: call it again. */
bool backward_run(struct backward *search);

#endif
