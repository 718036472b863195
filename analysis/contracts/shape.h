/* The natural loops of one function. */
#ifndef VOUCH_CONTRACTS_SHAPE_H
#define VOUCH_CONTRACTS_SHAPE_H

#include "analysis/contracts/contracts.h"

struct cycle {
    location_id header;
    GArray *members; /* of location_id, in the function's order */
    struct change change;
    struct loop_annotation *annotation; /* or NULL */
};

struct shape {
    GArray *order;     /* of location_id, in reverse postorder */
    GHashTable *ranks; /* a location's index in that */
    GArray *cycles;    /* of struct cycle */
    bool is_reducible; /* no cycle is entered but through its header */
};

struct shape *shape_new(const struct contracts *contracts, function_id function);
void shape_free(gpointer shape);
/* The cycle with that header, or NULL. */
const struct cycle *shape_cycle(const struct shape *shape, location_id header);

static inline uint32_t shape_rank(const struct shape *shape, location_id location)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(shape->ranks, GUINT_TO_POINTER(location)));
}

#endif
