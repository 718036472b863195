/* Gets assignments answered by the chosen executor, and tries again where one is lost. */
#ifndef VOUCH_EXECUTOR_DISPATCH_H
#define VOUCH_EXECUTOR_DISPATCH_H

#include "analysis/options/execution.h"
#include "driver/executor/assignment.h"

/* Afterwards each struct assignment has a dossier or a problem. */
void dispatch(const struct execution *execution, const GPtrArray *assignments, bool shows_progress);

#endif
