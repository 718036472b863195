/* Local policy iteration (Karpenkov, Monniaux and Wendler) at one precision, as a configurable
   program analysis over large blocks. The transfer abstracts, and the merge determines values. */
#ifndef VOUCH_LPI_ITERATION_H
#define VOUCH_LPI_ITERATION_H

#include "analysis/engine/task.h"

/* Takes `sites`, which has one struct site for each block. */
struct iteration *iteration_new(struct task *task, struct solver *solver, GArray *sites);
void iteration_free(struct iteration *iteration);

/* True at the fixpoint, and false when the task's budget ran out first. */
bool iteration_advance(struct iteration *iteration);

/* Appends the fixpoint, as struct candidate. */
void iteration_candidates(const struct iteration *iteration, GArray *candidates);

#endif
