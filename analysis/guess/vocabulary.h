/* The program's own expressions, as far as they can be stated at each cut point. */
#ifndef VOUCH_GUESS_VOCABULARY_H
#define VOUCH_GUESS_VOCABULARY_H

#include "analysis/model/blocks.h"

/* Each is an array of term_id, the most promising first. */
struct words {
    /* The live scalars and the array elements that the rest mention. A sample gives their values.
     */
    GArray *leaves;
    GArray *compounds; /* products, quotients, masks and the like */
    GArray *atoms;     /* comparisons */
    GArray *goals;     /* that the block fails no check */
};

struct vocabulary {
    struct words *words; /* by block */
    uint32_t count;
    bool multiplies;          /* some block has a product of variables */
    struct term_map computed; /* the variables that are ever given the result of arithmetic */
    GArray *constants; /* of wide_signed, ascending: what is compared with, and its neighbours */
};

struct vocabulary *vocabulary_new(const struct blocks *blocks, struct budget *budget);
void vocabulary_free(struct vocabulary *vocabulary);

#endif
