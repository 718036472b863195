/* The abstract states of policy iteration: bounds on a site's templates, each with the policy that
   produced it, and congruences. */
#ifndef VOUCH_LPI_ELEMENT_H
#define VOUCH_LPI_ELEMENT_H

#include "analysis/lpi/polyhedron.h"
#include "analysis/lpi/precision.h"

/* A backpointer: a state that a policy starts from, or that describes a call which it skips. */
struct premise {
    const struct element *element;
    uint32_t *columns; /* for the variables of the element's site */
};

/* One convex piece of a block. */
struct policy {
    struct polyhedron polyhedron;
    GArray *premises;  /* of struct premise */
    uint32_t *columns; /* for the variables of the target's site */
};

struct bound {
    wide_signed limit; /* or UNLIMITED */
    const struct policy *policy;
    uint32_t raises;
};

/* A modulus of 0 allows the residue alone, and one of 1 says nothing. */
struct congruence {
    wide_signed modulus, residue;
};

struct element {
    const struct site *site;
    uint32_t block;
    uint32_t cell;                  /* the values of the site's splitters, as bits */
    struct bound *bounds;           /* for each measure: on it, and then on its negation */
    struct congruence *congruences; /* for each measure */
    bool is_raised;                 /* a successor: it says more than the state that it replaces */
};

static inline uint32_t bound_count(const struct element *element)
{
    return 2 * element->site->measures->len;
}

static inline int bound_sign(uint32_t bound)
{
    return bound % 2 ? -1 : 1;
}

/* Every limit starts below all values. */
struct element *element_new(const struct site *site, uint32_t block, uint32_t cell);
struct element *element_copy(const struct element *element);
void element_free(struct element *element);

/* Sets a larger limit. One that says next to nothing becomes UNLIMITED. */
void element_raise(struct element *element, const struct terms *terms, uint32_t bound,
                   wide_signed limit, const struct policy *policy);

term_id cell_condition(const struct site *site, struct terms *terms, uint32_t cell);

/* Drops the bounds on several variables that follow from the others. */
void element_minimise(struct element *element, const struct terms *terms, struct budget *budget);

/* Appends, as term_id, what the element says within its cell, less what plainly follows. */
void element_facts(const struct element *element, struct terms *terms, GArray *facts);
/* The cell and all the facts. */
term_id element_formula(const struct element *element, struct terms *terms);

/* The bounded expression over the columns that stand for the site's variables. */
uint32_t bound_sum(const struct site *site, uint32_t bound, const uint32_t *columns,
                   struct summand sum[TEMPLATE_SIZE]);

void policy_free(struct policy *policy);

/* Value determination: raises the element's bounds to the greatest that the present policies
   reach, however often they are repeated. It looks only at the blocks marked in `is_in_loop`. */
void determine_values(struct element *element, const bool *is_in_loop, const struct terms *terms,
                      struct budget *budget);

#endif
