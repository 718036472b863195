/* The linear equalities that all the points so far satisfy, in machine arithmetic: each holds
   modulo 2 to the width of its widest variable, and at least of 32 bits. */
#ifndef VOUCH_GUESS_HULL_H
#define VOUCH_GUESS_HULL_H

#include "analysis/guess/language.h"

/* The hull of one point. */
struct hull *hull_new(const struct language *language, const wide_signed *point);
void hull_free(struct hull *hull);

/* Whether an equality had to go. */
bool hull_add(struct hull *hull, const wide_signed *point);

uint32_t hull_size(const struct hull *hull);
term_id hull_equality(const struct hull *hull, uint32_t index);

/* The equality's variables with their coefficients, as a signed sum of 64 bits that cannot wrap.
   NO_TERM when they are too wide for that, or fewer than three. */
term_id hull_sum(const struct hull *hull, uint32_t index);

/* Whether the variable is a linear function of earlier ones. */
bool hull_determines(const struct hull *hull, uint32_t variable);

static inline wide_signed wide_gcd(wide_signed left, wide_signed right)
{
    while (right) {
        wide_signed rest = left % right;
        left = right;
        right = rest;
    }
    return left < 0 ? -left : left;
}

#endif
