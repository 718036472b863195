/* The footprint of a harness: all of a program that its runs depend on, numbered in the order in
   which a walk from the harness meets it. The numbers owe nothing to other functions or to lines.

   Law: harnesses with equal footprints have the same runs, in which operations and checks with
   equal numbers correspond; and two operations share a line in one exactly if they do in the other.
   Whatever an engine reads from `struct program` must be added here. */
#ifndef VOUCH_CACHE_FOOTPRINT_H
#define VOUCH_CACHE_FOOTPRINT_H

#include "analysis/prepare/program.h"

/* Numbers count from 1, and 0 stands for none on both sides. */
struct numbering {
    uint32_t *number_of; /* by the unit's index */
    GArray *index_of;    /* of uint32_t, by number */
};

struct footprint {
    struct numbering locations, checks, functions;
};

/* Also adds the footprint to `key`. */
struct footprint footprint_new(const struct program *program, function_id harness, GChecksum *key);
void footprint_clear(struct footprint *footprint);

static inline uint32_t numbering_index(const struct numbering *numbering, uint32_t number)
{
    return g_array_index(numbering->index_of, uint32_t, number);
}

#endif
