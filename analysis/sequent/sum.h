/* Integer forms as linear sums, and their plain bounds. */
#ifndef VOUCH_SEQUENT_SUM_H
#define VOUCH_SEQUENT_SUM_H

#include "analysis/sequent/symbolic.h"

enum {
    MOST_SUMMANDS = 16
};

/* The atoms keep the order in which they were met. One that cancelled out has the factor 0. */
struct sum {
    wide_signed constant, factors[MOST_SUMMANDS];
    form atoms[MOST_SUMMANDS];
    uint32_t count;
};

/* False, and the sum is spoilt, when a number or the count of atoms grows too large. */
bool sum_add(struct sum *sum, form number, wide_signed factor);
form sum_form(struct symbolic *symbolic, const struct sum *sum);
/* The greatest common divisor of the factors; 0 for a constant. */
wide_signed sum_divisor(const struct sum *sum);
/* Moves the multiples of `divisor` out of the sum, and gives them divided by it. What is left of
   the constant is not negative. */
struct sum sum_take(struct sum *sum, wide_signed divisor);
/* The number divided by that constant, or NULL unless it plainly is a multiple. */
form form_exact_quotient(struct symbolic *symbolic, form number, wide_signed divisor);

struct bounds {
    wide_signed low, high;
};

/* Either may be FAR_BOUND or its negation, which stand for none. */
#define FAR_BOUND ((wide_signed)1 << 120)
struct bounds type_bounds(const struct unit *unit, type_id type);
struct bounds form_bounds(const struct symbolic *symbolic, form number);

#endif
