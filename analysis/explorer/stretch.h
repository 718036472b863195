/* A run of bytes in one region, whose offset and size may be unknown. */
#ifndef VOUCH_EXPLORER_STRETCH_H
#define VOUCH_EXPLORER_STRETCH_H

#include "analysis/explorer/search.h"

enum {
    LARGEST_USUAL_BLOCK =
        1 << 12 /* beyond this, a block of plain bytes is not taken cell by cell */
};

struct stretch {
    region_id region;
    term_id offset, size;
};

static inline struct stretch stretch_at(struct scalar pointer, term_id size)
{
    return (struct stretch){pointer.region, pointer.term, size};
}

static inline uint64_t known(const struct search *search, term_id term)
{
    return (uint64_t)term_value(search->terms, term);
}

static inline bool stretch_is_known(const struct search *search, struct stretch stretch)
{
    return term_is_constant(search->terms, stretch.offset) &&
           term_is_constant(search->terms, stretch.size);
}

term_id stretch_is_within(struct search *search, const struct region *region,
                          struct stretch stretch);
/* Narrows the state to where the bytes are valid. False when that ends it. */
bool stretch_assume_valid(struct search *search, struct state *state, struct stretch stretch);
/* Splits the state until offset and size are known, which can end it. */
void stretch_fix(struct search *search, struct state *state, struct stretch *stretch);
/* Whether it can be handled as part of an array, which cannot hold addresses. May split the state.
 */
bool stretch_suits_array(struct search *search, struct state *state, struct stretch stretch);

#endif
