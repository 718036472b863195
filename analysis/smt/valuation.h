/* A model as the terms themselves evaluate it, from the values that Z3 gave their leaves. Not for
   use outside this folder. */
#ifndef VOUCH_SMT_VALUATION_H
#define VOUCH_SMT_VALUATION_H

#include "analysis/smt/lane.h"

struct valuation;

struct valuation *valuation_new(struct terms *terms);
void valuation_free(struct valuation *valuation);

/* Takes the lane's model. Where that gives one element of an array two values, it appends to
   `lemmas` true statements that rule this out. */
void valuation_load(struct valuation *valuation, struct lane *lane, GArray *lemmas);

wide_bits valuation_value(struct valuation *valuation, term_id term);
void valuation_elements(const struct valuation *valuation, term_id array, GArray *elements);

#endif
