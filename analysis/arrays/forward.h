/* Candidates without indices, read off the way into each loop: what was just assigned, stored or
   tested is likely to stay so. */
#ifndef VOUCH_ARRAYS_FORWARD_H
#define VOUCH_ARRAYS_FORWARD_H

#include "analysis/arrays/loops.h"

/* Appends to an array of struct candidate. */
void forward_candidates(const struct loop *loops, struct budget *budget, GArray *candidates);

#endif
