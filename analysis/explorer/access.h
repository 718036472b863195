/* The operations on memory. A state that touches bytes which are not valid is undefined, and ends
   there. */
#ifndef VOUCH_EXPLORER_ACCESS_H
#define VOUCH_EXPLORER_ACCESS_H

#include "analysis/explorer/search.h"

/* Runs one of OP_LOAD to OP_REMAINING, and gives its result if it has one. */
struct scalar access_perform(struct search *search, struct state *state,
                             const struct operation *operation, const struct scalar operands[3]);

#endif
