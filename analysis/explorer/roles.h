/* Decides what each pointer in a heap block would be if the block were folded. Which pointers go
   back, or are shared, is a guess that only affects precision; that a summary is owned is exact. */
#ifndef VOUCH_EXPLORER_ROLES_H
#define VOUCH_EXPLORER_ROLES_H

#include "analysis/explorer/grammar.h"

enum {
    MOST_FIELDS = 64
};

/* A state, and how often each of its regions is pointed to. */
struct census {
    struct search *search;
    struct state *state;
    GArray *references; /* of uint64_t, by region */
};

struct roles {
    uint8_t kinds[MOST_FIELDS];   /* by cell: an enum field_kind */
    uint8_t anchors[MOST_FIELDS]; /* by cell: as in struct field */
    region_id parent, shared;
    struct scalar exit;
};

void census_take(struct census *census);

static inline uint64_t census_references(const struct census *census, region_id id)
{
    return g_array_index(census->references, uint64_t, id);
}

/* Tells the widening of the fields in which several blocks point to one region. */
void roles_learn_shared_fields(const struct census *census);

/* False when the region is not a block that should be folded. */
bool roles_assign(const struct census *census, region_id id, struct roles *roles);

/* Where the region `exit` points back at the block that holds it, or NULL. */
const region_id *roles_back_pointer(const struct census *census, region_id id, region_id exit);

#endif
