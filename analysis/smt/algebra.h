/* Polynomial reasoning for the integer lane, to which products are opaque. Bit-blasting cannot show
   that one polynomial equality follows from others; dividing it by them can. Not for use outside
   this folder. */
#ifndef VOUCH_SMT_ALGEBRA_H
#define VOUCH_SMT_ALGEBRA_H

#include "analysis/smt/lane.h"

/* Looks for equalities that are false in the lane's model but follow from ones that are true in it,
   and appends to `lemmas` the implications, which hold for all values. */
void algebra_lemmas(struct terms *terms, struct lane *lane, struct budget *budget, GArray *lemmas);

#endif
