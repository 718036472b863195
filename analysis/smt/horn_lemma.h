/* Spacer's formulas as terms. Not for use outside this folder. */
#ifndef VOUCH_SMT_HORN_LEMMA_H
#define VOUCH_SMT_HORN_LEMMA_H

#include "analysis/smt/encoding.h"

/* The term that is true exactly when the formula is, where bound variable N is the number that
   parameter N stands for. NO_TERM unless it is linear integer arithmetic that fits 128 bits. */
term_id lemma_to_term(Z3_context context, struct terms *terms, const GArray *parameters,
                      Z3_ast formula);

#endif
