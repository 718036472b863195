/* What the survey knows at one place in a function. */
#ifndef VOUCH_BLAME_KNOWLEDGE_H
#define VOUCH_BLAME_KNOWLEDGE_H

#include "analysis/blame/estimate.h"

/* The oldest are forgotten, so that the cost of a step has a bound. */
enum {
    MOST_CELLS = 24,
    MOST_REFINEMENTS = 32
};

/* A scalar in memory, or a global. */
struct cell {
    struct sum address;
    const struct estimate *value;
};

/* What a branch or a release has shown of every value with that atom. */
struct refinement {
    uint64_t atom;
    const struct estimate *before, *after;
};

struct knowledge {
    /* 1 + the latest block in which every path so far had that excuse, or 0. */
    uint32_t detour, loop_exit;
    uint32_t steering; /* likewise: in which some path branched on what the caller's memory holds */
    location_id counted; /* in the latest loop that may have a constant count */
    uint32_t cell_count, refinement_count, slot_count;
    struct cell cells[MOST_CELLS];
    struct refinement refinements[MOST_REFINEMENTS];
    const struct estimate *slots[]; /* the variables that are assigned more than once, or NULL */
};

/* g_free releases these. */
struct knowledge *knowledge_new(uint32_t slot_count);
struct knowledge *knowledge_copy(const struct knowledge *knowledge);
/* A library model goes on with what its caller's branches have shown. */
void knowledge_inherit(struct knowledge *knowledge, const struct knowledge *caller);

const struct estimate *knowledge_resolve(const struct knowledge *knowledge, struct pool *pool,
                                         const struct estimate *value);
void knowledge_refine(struct knowledge *knowledge, const struct estimate *before,
                      const struct estimate *after);
/* The block has called outside code, which may have changed memory or never returned. */
void knowledge_note_detour(struct knowledge *knowledge, uint32_t block);

/* NULL when the cell is not known. */
const struct estimate *knowledge_load(const struct knowledge *knowledge, struct sum address);
void knowledge_store(struct knowledge *knowledge, struct sum address, const struct estimate *value);
void knowledge_forget_object(struct knowledge *knowledge, uint64_t atom);

/* Adds the paths of `other`. `fork` is the block that dominates their meeting. */
void knowledge_join(struct knowledge *knowledge, const struct knowledge *other, struct pool *pool,
                    uint32_t fork);

/* guards.c. Learns that the truth value is `holds`; false when it cannot be. */
bool knowledge_assume(struct knowledge *knowledge, struct pool *pool, const struct unit *unit,
                      const struct estimate *condition, bool holds);

#endif
