/* A box is a state of the interval analysis. Ranges are shared through a table, so that a state is
   small and equal ranges are equal pointers. */
#ifndef VOUCH_DOMAIN_BOX_H
#define VOUCH_DOMAIN_BOX_H

#include "analysis/domain/range.h"
#include "analysis/smt/budget.h"

struct box {
    uint32_t count;
    const struct range *ranges[]; /* in the order of the node's live variables */
};

GHashTable *range_table_new(void);
const struct range *range_share(GHashTable *table, struct range range);

/* Its ranges are NULL, and g_free releases it. */
struct box *box_new(uint32_t count, struct budget *budget);

bool box_covers(const struct box *big, const struct box *small);
void box_join(GHashTable *table, struct box *state, const struct box *other);
/* Whether that changed it. */
bool box_replace(struct box *state, const struct box *next);

#endif
