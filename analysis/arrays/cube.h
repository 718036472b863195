/* Conjunctions of literals, and what terms mention. */
#ifndef VOUCH_ARRAYS_CUBE_H
#define VOUCH_ARRAYS_CUBE_H

#include "analysis/term/walk.h"

/* Each of these returns a new array of term_id. */
GArray *cube_literals(struct terms *terms, term_id cube);
/* Everything at or below the term, operands first. */
GArray *parts_of(const struct terms *terms, term_id term);
GArray *reads_of(const struct terms *terms, term_id term);
/* A few cubes whose disjunction is `formula`. They split its disjunctions and compared choices. */
GArray *cube_cases(struct terms *terms, term_id formula);

/* The same literals always give the same term. */
term_id cube_of(struct terms *terms, const GArray *literals);

/* Makes `map` the substitution that simplifies a term where the cube holds. */
void cube_to_map(struct terms *terms, term_id cube, struct term_map *map);

/* How many parts the term has, or `most` if that is less. */
uint32_t size_up_to(const struct terms *terms, term_id term, uint32_t most);

bool mentions(const struct terms *terms, term_id term, term_id part);
bool mentions_any(const struct terms *terms, term_id term, const GArray *parts);

static inline bool has_reads(const struct terms *terms, term_id term)
{
    return term_get(terms, term).flags & TERM_HAS_SELECT;
}

#endif
