/* Code outside the unit. Whatever it can reach has escaped for good: a read there gives any value,
   a block there may have been freed, and nothing is proved about that block leaking. */
#ifndef VOUCH_EXPLORER_FOREIGN_H
#define VOUCH_EXPLORER_FOREIGN_H

#include "analysis/explorer/search.h"

/* Whether the region's contents are not tracked. */
bool foreign_hides(const struct search *search, const struct state *state, region_id id);

/* From here on, numbers and pointers may come from outside. */
void foreign_begin(struct search *search, struct state *state);
/* The region escapes, with all that it points to. */
void foreign_escape(struct search *search, struct state *state, region_id id);
void foreign_escape_contents(struct search *search, struct state *state, region_id id);

/* Numbers have left, and each may be the address of a region that has been computed with. */
void foreign_escape_numbers(struct search *search, struct state *state);

/* Any value of the type. */
struct scalar foreign_value(struct search *search, struct state *state, const struct type *type);
/* What an OP_OUTSIDE does once its arguments have escaped. */
void foreign_run(struct search *search, struct state *state, const struct operation *operation);

#endif
