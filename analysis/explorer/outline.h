/* A state split into its shape and its terms. Two states with equal shapes differ at most in the
   terms in their slots, in their guards, and in the grammars of their summaries. */
#ifndef VOUCH_EXPLORER_OUTLINE_H
#define VOUCH_EXPLORER_OUTLINE_H

#include "analysis/explorer/search.h"

struct slot {
    term_id *place;     /* inside the state, and perhaps in a region that it shares */
    uint64_t identity;  /* a hash of the variable, or of the site and offset, that it belongs to */
    bool is_structural; /* a small, constant offset into a struct, which must not be widened */
};

struct outline {
    GArray *shape; /* of uint32_t */
    GArray *slots; /* of struct slot */
    GArray *terms; /* of term_id: what the slots hold */
    GArray *sizes; /* of uint32_t: the slots with the sizes of regions that variables point into */
    GArray *summaries; /* of region_id */
};

/* `order` is the state's survey. Also drops the guards that bear on no slot. */
struct outline outline_of(struct search *search, struct state *state, const GArray *order);
void outline_clear(struct outline *outline);

uint64_t outline_field_identity(object_id site, uint64_t offset);

static inline void outline_add(struct outline *outline, uint32_t word)
{
    g_array_append_val(outline->shape, word);
}

/* A table whose keys are shapes, which it holds references to. */
GHashTable *outline_table_new(GDestroyNotify free_value);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

#endif
