/* Polynomial equalities that the samples of a cut point satisfy. */
#ifndef VOUCH_GUESS_POLYNOMIAL_H
#define VOUCH_GUESS_POLYNOMIAL_H

#include "analysis/guess/sampler.h"

/* Appends them as term_id. Unless one is not linear, there are none. */
void polynomial_equalities(const struct model *model, const GArray *leaves,
                           const GPtrArray *samples, struct budget *budget, GArray *facts);

#endif
