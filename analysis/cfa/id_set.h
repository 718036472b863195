/* Small sets of identifiers or terms, kept as a GArray of uint32_t. */
#ifndef VOUCH_CFA_ID_SET_H
#define VOUCH_CFA_ID_SET_H

#include "analysis/cfa/unit.h"

static inline bool id_set_has(const GArray *set, uint32_t id)
{
    FOR_EACH(const uint32_t, member, set)
        if (*member == id)
            return true;
    return false;
}

/* Whether it is new. */
static inline bool id_set_add(GArray *set, uint32_t id)
{
    bool is_new = !id_set_has(set, id);
    if (is_new)
        g_array_append_val(set, id);
    return is_new;
}

/* For sorting and searching. */
static inline int id_compare(const void *left, const void *right)
{
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

#endif
