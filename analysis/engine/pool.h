/* The pool of invariants: facts that hold whenever a run reaches a block's cut point. Nothing
   enters it without being shown inductive under exact machine semantics. */
#ifndef VOUCH_ENGINE_POOL_H
#define VOUCH_ENGINE_POOL_H

#include "analysis/engine/quantifiers.h"
#include "analysis/engine/task.h"

/* A truth value over the variables live at the block's node, and perhaps indices of one kind from
   pool_quantifiers. */
struct candidate {
    uint32_t block;
    term_id fact;
};

struct pool *pool_new(struct task *task);
void pool_free(struct pool *pool);

/* Admits the largest subset of the candidates that is inductive together with what the pool holds
   (Houdini), then proves the open checks that follow from the pool, in the name of `engine`. When
   the budget runs out first it returns false, and `candidates` keeps those not yet refuted: offer
   them again. Otherwise `candidates` keeps those that were admitted. */
bool pool_offer(struct pool *pool, GArray *candidates, const char *engine);

/* Where quantified candidates get their indices. Once admitted they serve the pool's own proofs;
   the functions below leave them out. */
struct quantifiers *pool_quantifiers(const struct pool *pool);

/* The block's facts, as term_id. They are only ever appended to. */
const GArray *pool_facts(const struct pool *pool, uint32_t block);

/* Appends, as term_id, all that may be assumed while the block runs: its facts, and what the
   facts at shared exits say of the calls that it skips. */
void pool_assumptions(struct pool *pool, uint32_t block, GArray *conjuncts);

/* Grows whenever a fact is admitted. */
uint32_t pool_size(const struct pool *pool);

/* Grows whenever a question proves too hard, so that a larger offer might admit more. */
uint32_t pool_timeouts(const struct pool *pool);

#endif
