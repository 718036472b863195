/* The executor `slurm`: job arrays, one after another, whose tasks read and write a shared folder.
 */
#ifndef VOUCH_EXECUTOR_SLURM_H
#define VOUCH_EXECUTOR_SLURM_H

#include "analysis/options/execution.h"

/* Makes one attempt at each struct assignment. `tick` is optional, and is called now and then. */
void slurm_attempt(const struct execution *execution, const GPtrArray *assignments,
                   void (*tick)(void *data), void *data);

#endif
