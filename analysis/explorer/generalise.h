/* A set of vectors of values: those that `terms` takes on the solutions of `guards`. */
#ifndef VOUCH_EXPLORER_GENERALISE_H
#define VOUCH_EXPLORER_GENERALISE_H

#include "analysis/explorer/outline.h"

struct generality {
    GArray *terms, *guards;
};

struct generality generality_of(GArray *terms, GArray *guards);
void generality_clear(struct generality *generality);

/* Widens the set so that it includes another one, and tells whether it had to. Terms that differ
   become new variables, on which it keeps the simple bounds and orderings that both sets obey. */
bool generality_include(struct search *search, struct generality *generality,
                        const struct outline *outline, const GArray *guards);

#endif
