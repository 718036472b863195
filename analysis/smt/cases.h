/* Incremental linearisation: whether a product overflows is linear once one factor is fixed. Not
   for use outside this folder. */
#ifndef VOUCH_SMT_CASES_H
#define VOUCH_SMT_CASES_H

#include "analysis/smt/valuation.h"

/* Appends true statements that make each such test in the lane exact for the value that its smaller
 * factor has in the valuation. */
void case_lemmas(struct terms *terms, const struct lane *lane, struct valuation *valuation,
                 GArray *lemmas);

#endif
