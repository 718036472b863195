/* Polynomials over terms, modulo 2 to some width. Not for use outside this folder. */
#ifndef VOUCH_SMT_RING_H
#define VOUCH_SMT_RING_H

#include "analysis/term/term.h"

enum {
    HIGHEST_POWER = 8
};

struct summand {
    wide_bits coefficient;          /* never 0 */
    term_id factors[HIGHEST_POWER]; /* descending, and then NO_TERM */
    uint32_t degree;
};

/* A polynomial is a GArray of struct summand, the highest degree first. */
struct ring {
    uint32_t width;
    uint64_t steps;
    bool has_overflowed; /* a result was too large, and is meaningless */
};

GArray *ring_zero(void);

/* Adds coefficient * factor, or the coefficient alone for NO_TERM. */
void ring_add_term(struct ring *ring, GArray *sum, wide_bits coefficient, term_id factor);
/* These add a product to `sum`, which is neither of its factors. */
void ring_add_scaled(struct ring *ring, GArray *sum, wide_bits scale, const GArray *polynomial);
void ring_add_product(struct ring *ring, GArray *sum, const GArray *left, const GArray *right);

/* A factor that `zero` = 0 can be solved for, or NO_TERM. */
term_id ring_solvable(const GArray *zero);

/* Subtracts multiples of `zero`, to be rid of the factor that it is solvable for or, given NO_TERM,
   of its leading summand. Says whether that changed anything. */
bool ring_reduce(struct ring *ring, GArray *polynomial, const GArray *zero, term_id solved);

#endif
