/* Passes over a term and everything below it. Each visits a shared term once. */
#ifndef VOUCH_TERM_WALK_H
#define VOUCH_TERM_WALK_H

#include "analysis/term/term.h"

/* A map from terms to numbers other than 0 that is emptied in constant time. */
struct term_map {
    struct term_map_slot {
        uint32_t generation, value;
    } * slots;
    uint32_t capacity, generation;
};

/* A zeroed map is empty. */
void term_map_release(struct term_map *map);
void term_map_clear(struct term_map *map);
void term_map_set(struct term_map *map, term_id key, uint32_t value);

static inline uint32_t term_map_get(const struct term_map *map, term_id key)
{
    bool present = key < map->capacity && map->slots[key].generation == map->generation;
    return present ? map->slots[key].value : 0;
}

/* Replaces terms all at once, and simplifies. `map` starts as the replacements, usually of
   variables, and also remembers each result: clear it before changing a replacement. With constants
   for all variables this evaluates the term. */
term_id term_substitute(struct terms *terms, term_id term, struct term_map *map);

/* Appends to `found`, an array of term_id, the terms at or below `term` that are not yet in
   `seen`, operands first. Those that mention a lambda's index mean nothing alone, and are left out.
 */
void term_collect(const struct terms *terms, term_id term, struct term_map *seen, GArray *found);
/* Likewise, but only the variables. */
void term_collect_variables(const struct terms *terms, term_id term, struct term_map *seen,
                            GArray *found);

/* Appends the parts of a conjunction, looking through negated disjunctions. */
void term_conjuncts(struct terms *terms, term_id term, GArray *found);

/* The value of an operator that is neither a leaf nor about arrays, on its operands' values. */
wide_bits term_fold(const struct terms *terms, const struct term *term,
                    const wide_bits operands[3]);

static inline GArray *term_array_new(void)
{
    return g_array_new(FALSE, TRUE, sizeof(term_id));
}

static inline void term_array_add(GArray *array, term_id term)
{
    g_array_append_val(array, term);
}

static inline term_id term_array_at(const GArray *array, guint index)
{
    return g_array_index(array, term_id, index);
}

#endif
