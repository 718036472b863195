/* A conjunction that covers some points: equalities, congruences, bounds and truth values. It can
   only grow a limited number of times. */
#ifndef VOUCH_GUESS_REGION_H
#define VOUCH_GUESS_REGION_H

#include "analysis/guess/language.h"

/* A point comes from that run of the sampler, and these come first; or it has run 0 and refutes the
   region as it was stated, so that bounds leap instead of creeping after it. */
struct region *region_new(const struct language *language, const wide_signed *point, uint32_t run);
void region_free(struct region *region);

/* Whether the region grew. */
bool region_add(struct region *region, const wide_signed *point, uint32_t run);

/* Ends the sampling: a bound that only one run reached is taken for an accident, and rounded. */
void region_settle(struct region *region);

/* Appends the conjuncts as term_id, except some that follow from `context`, which may be NULL. */
void region_describe(const struct region *region, const struct region *context, GArray *facts);

#endif
