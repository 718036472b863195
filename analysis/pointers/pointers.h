/* A points-to analysis of one expansion: sensitive to contexts and offsets, but not to the order of
   operations. Law: in a run free of undefined behaviour, a pointer with an object has a target that
   describes it. */
#ifndef VOUCH_POINTERS_POINTERS_H
#define VOUCH_POINTERS_POINTERS_H

#include "analysis/pointers/regions.h"

struct pointers {
    const struct expansion *expansion;
    struct regions regions;
    struct abstract_value *slots;
    GHashTable *constants;          /* of struct abstract_value, by variable */
    struct abstract_value *results; /* by context: what it returns */
    region_id *region_of_site;      /* by point */
    struct abstract_value exposed;  /* the objects whose addresses became integers */
};

/* NULL when the budget does not suffice. */
struct pointers *pointers_analyse(const struct program *program, const struct expansion *expansion,
                                  struct budget *budget);
void pointers_free(struct pointers *pointers);

struct abstract_value *pointers_value(struct pointers *pointers, uint32_t context,
                                      variable_id variable);

static inline bool flag_is_set(const GArray *flags, uint32_t index)
{
    return index < flags->len && g_array_index(flags, bool, index);
}

/* Whether code outside the unit can name the global, and so also pass its address in. */
static inline bool global_is_named_outside(const struct program *program, variable_id global)
{
    return flag_is_set(program->named_outside, global) ||
           unit_variable(program->unit, global)->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK);
}

#endif
