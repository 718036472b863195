/* Examines an abstract path to a failure. It goes back from the failure by weakest preconditions.
   Where a precondition cannot be reached from the abstract state before it, the unsat core becomes
   new predicates and a lemma, and the search turns forward again to look for another way. That ends
   at the start of the program, or with lemmas that are interpolants for the path. */
#ifndef VOUCH_PREDICATE_REFINEMENT_H
#define VOUCH_PREDICATE_REFINEMENT_H

#include "analysis/predicate/abstraction.h"

enum refinement_end {
    REFINEMENT_PAUSED,   /* the solver gave no answer; it can go on */
    REFINEMENT_SPURIOUS, /* the precision now rules the path out */
    REFINEMENT_REPLAYED, /* the model has the path, and the interpreter has judged it */
    REFINEMENT_STUCK
};

struct refinement;

/* `failure` is a term of the last state's block. */
struct refinement *refinement_new(struct abstraction *abstraction, struct abstract_state *last,
                                  term_id failure);
void refinement_free(struct refinement *refinement);

enum refinement_end refinement_advance(struct refinement *refinement);

/* After REFINEMENT_SPURIOUS: the first state that needs computing again, or NULL if that would not
   change any. */
struct abstract_state *refinement_pivot(const struct refinement *refinement);

#endif
