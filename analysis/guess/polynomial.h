/* Polynomial equalities that the samples of a cut point satisfy. */
#ifndef VOUCH_GUESS_POLYNOMIAL_H
#define VOUCH_GUESS_POLYNOMIAL_H

#include "analysis/guess/sampler.h"

/* Appends them as term_id. Unless one is not linear, there are none. */
void polynomial_equalities(const struct model *model, const GArray *leaves,
                           const GPtrArray *samples, struct budget *budget, GArray *facts);

/* Likewise those that the program states, and that what it halves is a power of two. */
void polynomial_statements(struct terms *terms, const struct words *words, const GPtrArray *samples,
                           struct budget *budget, GArray *facts);

#endif
