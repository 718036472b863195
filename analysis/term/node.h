/* What the constructors share. Not for use outside this folder. */
#ifndef VOUCH_TERM_NODE_H
#define VOUCH_TERM_NODE_H

#include "analysis/term/walk.h"

/* The one term with this operator, shape, value and operands; a constant if the operands are. */
term_id node_intern(struct terms *terms, struct term node);

static inline term_id node_binary(struct terms *terms, enum term_operator op, uint32_t width,
                                  term_id left, term_id right, wide_bits value)
{
    struct term node = {.op = op, .width = width, .operands = {left, right}, .value = value};
    return node_intern(terms, node);
}

static inline enum term_operator node_operator(const struct terms *terms, term_id term)
{
    return terms->nodes[term].op;
}

static inline bool node_is(const struct terms *terms, term_id term, wide_bits value)
{
    return term_is_constant(terms, term) && term_value(terms, term) == value;
}

static inline bool node_is_all_ones(const struct terms *terms, term_id term)
{
    return node_is(terms, term, wide_mask(term_width(terms, term)));
}

/* Puts the operands of a commutative operator in their one order. */
static inline void node_sort(const struct terms *terms, term_id *left, term_id *right)
{
    bool left_constant = term_is_constant(terms, *left);
    bool misplaced =
        left_constant == term_is_constant(terms, *right) ? *left > *right : left_constant;
    if (misplaced) {
        term_id first = *right;
        *right = *left;
        *left = first;
    }
}

/* Like node_intern, but an operator over constants and one choice among at most `limit` constants
   becomes a choice among its results. That keeps flags and pointers' objects out of arithmetic. */
term_id node_lift(struct terms *terms, struct term node, uint32_t limit);

enum {
    LIFT_ARITHMETIC = 4,
    LIFT_COMPARISON = 48,
    LINEAR_ATOMS = 12
};

/* constant + the sum of coefficient * atom, modulo 2 to the width. */
struct linear_form {
    uint32_t width, count;
    bool merged; /* an atom occurred twice, so rebuilding the form simplifies the term */
    wide_bits constant;
    term_id atoms[LINEAR_ATOMS];
    wide_bits coefficients[LINEAR_ATOMS];
};

/* The form of left + right or left - right; false when that has too many atoms. */
bool linear_combine(const struct terms *terms, term_id left, term_id right, bool subtract,
                    struct linear_form *form);
/* The sum of the atoms with positive coefficients, or the negated sum of the negative ones. */
term_id linear_side(struct terms *terms, const struct linear_form *form, bool negative);
term_id linear_term(struct terms *terms, const struct linear_form *form);

static inline uint32_t wide_trailing_zeros(wide_bits value)
{
    uint64_t low = (uint64_t)value;
    return low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(value >> 64));
}

static inline bool wide_is_power_of_two(wide_bits value)
{
    return value && !(value & (value - 1));
}

#endif
