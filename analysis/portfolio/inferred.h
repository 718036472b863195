/* Inference's part in the analysis: what it found goes into the ledger. */
#ifndef VOUCH_PORTFOLIO_INFERRED_H
#define VOUCH_PORTFOLIO_INFERRED_H

#include "analysis/engine/ledger.h"
#include "analysis/inference/inference.h"
#include "analysis/portfolio/analyse.h"

/* Runs inference, and records its conditions and its cost. With an engine named, or under svcomp,
   every check is OUTCOME_UNSEEN. */
struct inferences inferred_start(const struct program *program, const struct options *options,
                                 struct ledger *ledger, struct results *results,
                                 struct supervision *supervision);
/* Records its proofs of the checks that are still open. `given` is by check. */
void inferred_prove(const struct inferences *inferences, struct ledger *ledger, check_id *given);

#endif
