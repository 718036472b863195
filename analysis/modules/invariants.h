/* Module invariants: what holds of a unit's static state whatever its callers do.
   docs/internals/modules.md gives the method. */
#ifndef VOUCH_MODULES_INVARIANTS_H
#define VOUCH_MODULES_INVARIANTS_H

#include "analysis/prepare/preparation.h"

/* States the ranges of the static integers as assumptions where they are read. These hold in every
   run, so they discard none, and every analysis can use them. It comes before the call harnesses
   are built, and sets the program's `has_every_entry`. */
void assume_module_invariants(struct preparation *preparation);

#endif
