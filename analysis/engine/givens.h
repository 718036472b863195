/* Which proofs may lean on a check that is not proved. Past a check, runs that failed it are gone,
   which restricts the variables that it mentions and all that is computed from them. */
#ifndef VOUCH_ENGINE_GIVENS_H
#define VOUCH_ENGINE_GIVENS_H

#include "analysis/model/model.h"

/* `is_doubtful` has one bool for each check. For each other check whose condition, or the branch
   just before it, reads a variable so restricted, sets `given` to a check that restricts it. */
void givens_find(const struct model *model, const bool *is_doubtful, check_id *given);

#endif
