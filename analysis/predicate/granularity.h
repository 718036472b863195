/* Adjustable blocks: the task's large blocks, or smaller ones with more cut points between them. */
#ifndef VOUCH_PREDICATE_GRANULARITY_H
#define VOUCH_PREDICATE_GRANULARITY_H

#include "analysis/model/blocks.h"

struct fine_blocks {
    struct model model; /* shares all but its nodes with the original */
    struct blocks *blocks;
};

/* The most transitions on any path from one cut point to the next. */
uint32_t longest_block(const struct model *model);

/* Also cuts where paths meet after `length` transitions or more. NULL when the budget does not
   suffice. */
struct fine_blocks *fine_blocks_new(const struct model *model, uint32_t length,
                                    struct budget *budget);
void fine_blocks_free(struct fine_blocks *fine);

#endif
