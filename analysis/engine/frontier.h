/* An unrolling together with the states that wait at each block and the failures met so far: what
   bounded model checking and k-induction both build. */
#ifndef VOUCH_ENGINE_FRONTIER_H
#define VOUCH_ENGINE_FRONTIER_H

#include "analysis/engine/unroll.h"
#include "analysis/model/paths.h"

struct frontier {
    struct task *task;
    const struct blocks *blocks;
    struct unrolling *unrolling;
    struct paths paths;
    GArray **waiting; /* by block: a list of arrivals */
    GArray *failures; /* of struct obligation */
    GArray
        *assumptions; /* of term_id: what the pool says of each execution; NULL to leave it out */
    bool is_broken;   /* the budget ran out within a block, so nothing may be concluded */
};

/* Nothing waits in a new one. */
struct frontier *frontier_new(struct task *task, const struct blocks *blocks);
void frontier_free(struct frontier *frontier);

/* Lets an arbitrary state wait at the block, when `condition` holds. */
void frontier_seed(struct frontier *frontier, uint32_t block, term_id condition);

/* Runs the block once from a list of arrivals, which it empties, and pays for that. */
void frontier_execute(struct frontier *frontier, uint32_t block, GArray **arrivals);

/* Runs every block at which something waits, once. False when nothing did. */
bool frontier_advance(struct frontier *frontier);

/* Whether an open check that is not in `skipped` (one bool for each) fails. */
term_id frontier_any_failure(const struct frontier *frontier, const bool *skipped);

/* Looks for failures and replays them. A check that can fail here yet stays open is added to
   `doubted`. False when the budget ran out first; else no other open check can fail. */
bool frontier_refute(struct frontier *frontier, struct solver *solver, bool *doubted,
                     const char *engine);

#endif
