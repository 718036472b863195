/* Candidates about counters, which facts about ranges of an array mostly rest on. */
#ifndef VOUCH_ARRAYS_COUNTING_H
#define VOUCH_ARRAYS_COUNTING_H

#include "analysis/arrays/loops.h"
#include "analysis/engine/pool.h"

/* Appends, as struct candidate, where the loop's counters start and stop and how they keep pace. */
void counting_candidates(const struct loop *loop, const struct pool *pool, GArray *candidates);

/* Appends the fact as a candidate for the loop's head and for every other block in it. */
void propose_throughout(const struct loop *loop, term_id fact, GArray *candidates);

#endif
