/* The integer lane takes products of variables for free values. When its model gets one
   wrong, lemmas, which hold for all values, rule that model out. Not for use outside this folder.
 */
#ifndef VOUCH_SMT_LEMMAS_H
#define VOUCH_SMT_LEMMAS_H

#include "analysis/smt/lane.h"

/* The lane's model as the lane sees it, with its own values for opaque terms. */
struct sketch {
    struct terms *terms;
    const GArray *declared; /* the lane's terms */
    struct term_map index;  /* positions in `values`, plus 1 */
    GArray *values;
    GArray *wrong; /* of term_id: the products at odds with their operands */
};

void sketch_init(struct sketch *sketch, struct terms *terms, struct lane *lane);
void sketch_release(struct sketch *sketch);
/* Meaningless for a term that the lane does not have. */
wide_bits sketch_value(const struct sketch *sketch, term_id term);
wide_bits sketch_fold(const struct sketch *sketch, const struct term *node);

/* Each appends term_id to `lemmas`. */
/* Equalities that are false in the model, but follow as polynomials from ones that are true. */
void algebra_lemmas(const struct sketch *sketch, struct budget *budget, GArray *lemmas);
/* The range of a product, from those of its factors. */
void bound_lemmas(const struct sketch *sketch, struct budget *budget, GArray *lemmas);

#endif
