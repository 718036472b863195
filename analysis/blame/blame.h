/* Finds the failures that library code is itself to blame for, at a small part of a compile's cost.
   docs/internals/blame.md says how. */
#ifndef VOUCH_BLAME_BLAME_H
#define VOUCH_BLAME_BLAME_H

#include "analysis/engine/ledger.h"
#include "analysis/smt/solver.h"

/* Looks at every check that the ledger has as unknown or conditional, and records the violations.
   `stop` is as in struct budget. */
struct stage_cost blame_unit(const struct program *program, const struct options *options,
                             struct ledger *ledger, struct interpreter *interpreter,
                             struct smt *smt, const gint *stop);

#endif
