/* What the parts of one search share, and a block's terms as they are in an abstract state. */
#ifndef VOUCH_PREDICATE_ABSTRACTION_H
#define VOUCH_PREDICATE_ABSTRACTION_H

#include "analysis/engine/task.h"
#include "analysis/predicate/precision.h"
#include "analysis/predicate/state.h"

struct abstraction {
    struct task *task;
    struct terms *terms;
    const struct blocks *blocks;
    struct solver *solver;
    struct precision *precision;
    term_id *summaries;     /* by block: what is taken to hold of the calls that end there */
    struct term_map values; /* of the state in focus */
    struct term_map scratch;
};

/* Makes abstraction_specialise use this state's values. */
void abstraction_focus(struct abstraction *abstraction, const struct abstract_state *state);

/* A term of the block in focus, with the known values filled in. */
term_id abstraction_specialise(struct abstraction *abstraction, term_id term);

/* The task's block that starts where this one does, or NOT_REACHED. */
uint32_t abstraction_pool_block(const struct abstraction *abstraction, uint32_t block);

/* What summaries, one for each block, say of the calls that the block skips. */
term_id summarised_calls(const struct blocks *blocks, uint32_t block, const term_id *summaries,
                         struct term_map *scratch);
term_id abstraction_calls(struct abstraction *abstraction, uint32_t block);

/* Focuses on the state, and appends all else that may be assumed while its block runs. */
void abstraction_assume(struct abstraction *abstraction, const struct abstract_state *state,
                        GArray *conjuncts);

/* Appends the facts, which speak of the exit's target, as terms of the block in focus. */
void abstraction_pull_back(struct abstraction *abstraction, const struct block_exit *exit,
                           const GArray *facts, GArray *found);

static inline const struct block_exit *abstraction_exit(const struct abstraction *abstraction,
                                                        uint32_t block, uint32_t exit)
{
    return &g_array_index(blocks_at(abstraction->blocks, block)->exits, struct block_exit, exit);
}

static inline const GArray *block_live(const struct blocks *blocks, uint32_t block)
{
    return model_node(blocks->model, blocks_at(blocks, block)->node)->live;
}

static inline const term_id *term_array_data(const GArray *array)
{
    return (const term_id *)(void *)array->data;
}

#endif
