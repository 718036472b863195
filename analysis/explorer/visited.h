/* The states that a search has met, up to the names of their regions and variables. */
#ifndef VOUCH_EXPLORER_VISITED_H
#define VOUCH_EXPLORER_VISITED_H

#include "analysis/explorer/search.h"

struct visited *visited_new(void);
void visited_free(struct visited *visited);

/* Tidies the state and remembers it. False when the same state has been met before. */
bool visited_add(struct search *search, struct state *state);

#endif
