/* The abstract states that follow one state through one exit of its block: Boolean abstraction, by
   asking the solver for a successor that is not among those found until there is none. */
#ifndef VOUCH_PREDICATE_SUCCESSORS_H
#define VOUCH_PREDICATE_SUCCESSORS_H

#include "analysis/predicate/abstraction.h"

struct successors;

struct successors *successors_new(struct abstraction *abstraction, struct abstract_state *source,
                                  uint32_t exit);
void successors_free(struct successors *successors);

/* Spares the search for those that the target's states, of struct cpa_state, cover already. */
void successors_spare(struct successors *successors, const GPtrArray *reached);

/* Appends them all, as struct abstract_state. False when the solver gives no answer; another call
   then goes on from there. Too many successors are replaced by what they have in common. */
bool successors_find(struct successors *successors, GPtrArray *found);

#endif
