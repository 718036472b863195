#include "analysis/lpi/polyhedron.h"

void polyhedron_init(struct polyhedron *polyhedron)
{
    polyhedron->dimensions = g_array_new(FALSE, FALSE, sizeof(struct dimension));
    polyhedron->constraints = g_array_new(FALSE, FALSE, sizeof(struct constraint));
    polyhedron->summands = g_array_new(FALSE, FALSE, sizeof(struct summand));
}

void polyhedron_release(struct polyhedron *polyhedron)
{
    g_array_unref(polyhedron->dimensions);
    g_array_unref(polyhedron->constraints);
    g_array_unref(polyhedron->summands);
}

struct simplex *polyhedron_program(const struct polyhedron *polyhedron, struct budget *budget)
{
    struct simplex *simplex = simplex_new(budget);
    FOR_EACH(struct dimension, dimension, polyhedron->dimensions)
        simplex_add_column(simplex, dimension->low, dimension->high, dimension->value);
    FOR_EACH(struct constraint, constraint, polyhedron->constraints)
        simplex_add_row(simplex, constraint_sum(polyhedron, constraint), constraint->sum.count,
                        constraint->low, constraint->high);
    return simplex;
}
