/* Questions about a state's guards. Each goes first to the guards that share variables with it,
   then to a few guessed solutions, and only then to the solver. */
#ifndef VOUCH_EXPLORER_GUARD_H
#define VOUCH_EXPLORER_GUARD_H

#include "analysis/explorer/search.h"

struct oracle *oracle_new(struct task *task);
void oracle_free(struct oracle *oracle);

/* The solver, after it has found a model of all the conjuncts; else NULL. */
struct solver *guard_solve(struct search *search, const GArray *conjuncts);

/* False only when the guards rule the condition out. */
bool guard_allows(struct search *search, const GArray *guards, term_id condition);

static inline bool guard_implies(struct search *search, const GArray *guards, term_id condition)
{
    return !guard_allows(search, guards, term_not(search->terms, condition));
}

/* For a condition that the guards are known to allow. */
void guard_add(struct search *search, struct state *state, term_id condition);
/* Narrows the state to the condition; ends it, and gives false, when nothing is left. */
bool guard_assume(struct search *search, struct state *state, term_id condition);
/* Whether the condition holds. If it can go either way it does, and a fork takes the other case. */
bool guard_decide(struct search *search, struct state *state, term_id condition);
/* The value of a word; a fork takes its other values. This can end the state. */
uint64_t guard_fix(struct search *search, struct state *state, term_id term);

/* Drops the guards that have no bearing on `terms`, an array of term_id. */
void guard_prune(struct search *search, GArray *guards, const GArray *terms);

#endif
