/* Cuts an inductive set of candidates down to what proofs need, so that the pool stays small and
   the invariants that users read stay short. */
#ifndef VOUCH_GUESS_TRIM_H
#define VOUCH_GUESS_TRIM_H

#include "analysis/engine/task.h"

/* `candidates`, of struct candidate, are inductive together with the pool. Keeps an inductive
   subset that proves the same open checks. All stay if finding it takes more than `work`.
   False, and no change, when the budget runs out first. */
bool trim_candidates(struct task *task, GArray *candidates, uint64_t work);

#endif
