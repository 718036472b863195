/* Lets the engines take turns on one task, in slices of work that grow from round to round. */
#ifndef VOUCH_PORTFOLIO_SCHEDULE_H
#define VOUCH_PORTFOLIO_SCHEDULE_H

#include "analysis/engine/task.h"
#include "analysis/portfolio/analyse.h"

/* Works until no check is open or `work` is spent, and adds what each engine cost to the results.
   False once more work cannot help. */
bool schedule_run(struct task *task, uint64_t work, struct results *results,
                  struct supervision *supervision);

/* The cost of that stage so far, which is added to the results if need be. */
struct stage_cost *schedule_cost(struct results *results, const char *stage);

#endif
