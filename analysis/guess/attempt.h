/* One attempt at an inductive invariant in one language. It starts from conjectures that cover the
   samples, asks the solver for a step that leaves them, covers the state that it leads to, and
   repeats until there is none (symbolic abstraction, after Reps, Sagiv and Yorsh). So poor samples
   cost queries, but no invariant. */
#ifndef VOUCH_GUESS_ATTEMPT_H
#define VOUCH_GUESS_ATTEMPT_H

#include "analysis/engine/task.h"
#include "analysis/guess/sampler.h"

enum progress {
    PROGRESS_PAUSED, /* the budget ran out; call again */
    PROGRESS_DONE,
    PROGRESS_FAILED
};

/* `expressiveness` is a set of enum expressiveness. NULL when it asks for cases and there are none.
 */
struct attempt *attempt_new(struct task *task, const struct vocabulary *vocabulary,
                            struct sampler *sampler, uint32_t expressiveness);
void attempt_free(struct attempt *attempt);

/* Weakens the conjectures until they are inductive. */
enum progress attempt_weaken(struct attempt *attempt);

/* Appends their conjuncts, as struct candidate. */
void attempt_candidates(struct attempt *attempt, GArray *candidates);

#endif
