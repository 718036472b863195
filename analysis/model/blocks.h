/* Large blocks: all the paths from one cut point to the next ones, as a few terms. */
#ifndef VOUCH_MODEL_BLOCKS_H
#define VOUCH_MODEL_BLOCKS_H

#include "analysis/model/model.h"
#include "analysis/model/order.h"

struct obligation {
    check_id check;
    term_id failure; /* the block reaches the check, with nothing failed before, and fails it */
};

/* The guards of one block's exits exclude each other. */
struct block_exit {
    uint32_t target; /* a block */
    term_id guard;
    GArray
        *assignments; /* of struct assignment: one for each variable live at the target, in order */
};

/* A transition with input events, and when the block takes it. */
struct passage {
    uint32_t transition;
    term_id guard;
    GArray *events; /* of struct input_event */
};

/* All terms speak of the variables live at `node` and of `inputs`. */
struct block {
    node_id node;
    GArray *inputs;       /* of term_id */
    GArray *obligations;  /* of struct obligation, at most one for a check */
    GArray *exits;        /* of struct block_exit, at most one for a target */
    GArray *applications; /* of struct application */
    GArray *passages;     /* of struct passage, in the order of execution */
    term_id liberty;      /* some transition that it takes has a liberty that holds */
};

struct blocks {
    const struct model *model;
    GArray *items; /* of struct block; the first is the start, which nothing leads back to */
    uint32_t *block_of_node; /* for a cut point that has a block: its index, plus 1 */
    struct order *order;     /* of the blocks */
};

/* NULL when the budget does not suffice. */
struct blocks *blocks_build(const struct model *model, struct budget *budget);
void blocks_free(struct blocks *blocks);

static inline struct block *blocks_at(const struct blocks *blocks, uint32_t index)
{
    return &g_array_index(blocks->items, struct block, index);
}

/* Makes `map` the substitution that turns a fact about the exit's target into one about its source
   and inputs: the fact's weakest precondition, but for the guard. It also serves an application. */
void assignments_to_map(const GArray *assignments, struct term_map *map);

#endif
