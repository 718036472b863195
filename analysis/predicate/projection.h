/* Weakest preconditions of single paths, by model-based projection. */
#ifndef VOUCH_PREDICATE_PROJECTION_H
#define VOUCH_PREDICATE_PROJECTION_H

#include "analysis/smt/solver.h"

/* The conjuncts hold in the solver's model. Appends literals over `kept` variables that hold there
   too, and under which some values of the other variables make the conjuncts hold. That law may
   fail where one of the other variables is an array. */
void project(struct terms *terms, struct solver *solver, const GArray *conjuncts,
             const GArray *kept, GArray *literals);

#endif
