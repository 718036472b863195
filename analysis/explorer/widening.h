/* The abstract states at loop heads: one for each shape. A state that the one of its shape does not
   include makes it more general, and it is then explored again. Grammars only grow, slots only turn
   into variables, and guards are only dropped or added with a new variable, so this ends. */
#ifndef VOUCH_EXPLORER_WIDENING_H
#define VOUCH_EXPLORER_WIDENING_H

#include "analysis/explorer/search.h"

struct widening *widening_new(void);
void widening_free(struct widening *widening);

/* Takes over a state that stands at a loop head. */
void widening_add(struct search *search, struct state *state);
/* An abstract state that has not been explored as it is now, or NULL. Earlier loops come first. */
struct state *widening_next(struct search *search);

/* Whether the term is a constant, and either 0 or one of the few that its variable or field has
 * held. */
bool widening_keeps(struct search *search, uint64_t identity, term_id term);

/* The fields in which many blocks point to one region, such as the head of their list. */
void widening_add_shared_field(struct search *search, uint64_t identity);
bool widening_is_shared_field(const struct search *search, uint64_t identity);

/* Blocks of one type are given one site, so a doubt about that site is about the others too. */
void widening_share_doubts(struct search *search);

#endif
