/* What a finished task adds to the results besides its verdicts. */
#ifndef VOUCH_PORTFOLIO_SUMMARY_H
#define VOUCH_PORTFOLIO_SUMMARY_H

#include "analysis/engine/task.h"
#include "analysis/portfolio/reach.h"

/* Names the loop that stands in the way of each open check. */
void summary_blame_loops(struct task *task);

/* Sets `given`, by check, where the task's proof leans on a doubtful one. */
void summary_find_givens(const struct task *task, const bool *is_doubtful, check_id *given);

/* Adds the invariants of the loops that no other entry point reaches. The caller holds the lock. */
void summary_add_invariants(const struct task *task, const struct call_graph *call_graph,
                            struct results *results);

#endif
