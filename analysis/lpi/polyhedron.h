/* Linear constraints over integer columns, with a point that satisfies them. */
#ifndef VOUCH_LPI_POLYHEDRON_H
#define VOUCH_LPI_POLYHEDRON_H

#include "analysis/lpi/simplex.h"
#include "analysis/term/term.h"

struct dimension {
    wide_signed low, high, value; /* the last in the model */
    term_id term;                 /* the leaf that it reads, if any */
};

/* low <= the sum <= high */
struct constraint {
    wide_signed low, high;
    struct span sum;
    bool is_comparison; /* the formula states it, as opposed to the machine's widths */
};

struct polyhedron {
    GArray *dimensions, *constraints, *summands;
};

static inline const struct summand *constraint_sum(const struct polyhedron *polyhedron,
                                                   const struct constraint *constraint)
{
    return &g_array_index(polyhedron->summands, struct summand, constraint->sum.first);
}

static inline const struct dimension *polyhedron_dimension(const struct polyhedron *polyhedron,
                                                           uint32_t column)
{
    return &g_array_index(polyhedron->dimensions, struct dimension, column);
}

void polyhedron_init(struct polyhedron *polyhedron);
void polyhedron_release(struct polyhedron *polyhedron);

/* A linear program whose first columns are the dimensions. */
struct simplex *polyhedron_program(const struct polyhedron *polyhedron, struct budget *budget);

#endif
