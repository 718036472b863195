/* Linear programs over the rationals, solved exactly by the simplex method with bounded variables
   (Dutertre and de Moura) and Bland's rule. All data are integers. When a number outgrows its
   machine word, or the work runs out, the program is given up and has no maximum. */
#ifndef VOUCH_LPI_SIMPLEX_H
#define VOUCH_LPI_SIMPLEX_H

#include "analysis/cfa/identifiers.h"
#include "analysis/smt/budget.h"

/* A limit this large is no limit. */
#define UNLIMITED ((wide_signed)1 << 100)

struct summand {
    uint32_t column;
    int64_t coefficient;
};

struct simplex *simplex_new(struct budget *budget);
void simplex_free(struct simplex *simplex);

/* Returns the new column. The search starts at `guess`. */
uint32_t simplex_add_column(struct simplex *simplex, wide_signed low, wide_signed high,
                            wide_signed guess);

/* Requires that low <= the sum <= high. All columns and rows come before the first maximum. */
void simplex_add_row(struct simplex *simplex, const struct summand *sum, uint32_t count,
                     wide_signed low, wide_signed high);

/* Rounds down. False when the rows contradict each other or the sum is unbounded. */
bool simplex_maximise(struct simplex *simplex, const struct summand *sum, uint32_t count,
                      wide_signed *maximum);

/* Why the last maximum is one: the objective is at most (total + the sum of coefficient * change)
   / scale, whatever changes are made to the limits at which these columns stand. */
struct certificate {
    const struct summand *sum;
    uint32_t count;
    int64_t scale;
    wide_signed total;
};

struct certificate simplex_certificate(const struct simplex *simplex);

/* The column at the last maximum, rounded down. */
wide_signed simplex_value(const struct simplex *simplex, uint32_t column);

#endif
