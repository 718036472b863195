/* One unit in the hands of workers: its shares, their time, and what is made of their answers. */
#ifndef VOUCH_EXECUTOR_DELEGATION_H
#define VOUCH_EXECUTOR_DELEGATION_H

#include "analysis/options/execution.h"
#include "driver/job.h"

/* It borrows both. */
struct delegation *delegation_new(const struct job *job, GBytes *unit);
/* For when the run has told of it. An interrupted run's answers stay in the cache. */
void delegation_retire(struct delegation *delegation);

/* Has every share of each struct delegation answered, as far as that can be done. */
void delegations_await(const struct execution *execution, const GPtrArray *delegations,
                       bool shows_progress);

/* What watchdog_analyse would give, from the answers of the job's delegation. Likewise, it is for a
   process that exits straight afterwards. */
struct results *delegation_adopt(const struct job *job, GBytes *unit, double seconds,
                                 bool *is_repeatable, GError **error);

#endif
