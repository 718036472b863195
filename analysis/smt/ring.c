#include "analysis/smt/ring.h"

#include "analysis/term/node.h"

enum {
    MOST_SUMMANDS = 160,
    MOST_REDUCTIONS = 400
};

GArray *ring_zero(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct summand));
}

static struct summand *summand_at(const GArray *polynomial, guint index)
{
    return &g_array_index(polynomial, struct summand, index);
}

static int compare(const struct summand *left, const struct summand *right)
{
    if (left->degree != right->degree)
        return left->degree > right->degree ? 1 : -1;
    for (uint32_t index = 0; index < left->degree; index++)
        if (left->factors[index] != right->factors[index])
            return left->factors[index] > right->factors[index] ? 1 : -1;
    return 0;
}

static void add(struct ring *ring, GArray *sum, struct summand summand)
{
    guint index = 0;
    while (index < sum->len && compare(summand_at(sum, index), &summand) > 0)
        index++;
    ring->steps += 4 + index;
    if (index < sum->len && compare(summand_at(sum, index), &summand) == 0) {
        summand.coefficient += summand_at(sum, index)->coefficient;
        g_array_remove_index(sum, index);
    }
    summand.coefficient &= wide_mask(ring->width);
    ring->has_overflowed |= sum->len == MOST_SUMMANDS;
    if (summand.coefficient && !ring->has_overflowed)
        g_array_insert_val(sum, index, summand);
}

static void add_multiple(struct ring *ring, GArray *sum, const struct summand *scale,
                         const GArray *polynomial)
{
    FOR_EACH(struct summand, other, polynomial) {
        struct summand product = {.coefficient = scale->coefficient * other->coefficient,
                                  .degree = scale->degree + other->degree};
        ring->has_overflowed |= product.degree >= HIGHEST_POWER;
        if (ring->has_overflowed)
            return;
        const term_id *left = scale->factors, *right = other->factors;
        for (uint32_t index = 0; index < product.degree; index++)
            product.factors[index] = *left > *right ? *left++ : *right++;
        add(ring, sum, product);
    }
}

void ring_add_term(struct ring *ring, GArray *sum, wide_bits coefficient, term_id factor)
{
    add(ring, sum, (struct summand){coefficient, {factor}, factor != NO_TERM});
}

void ring_add_scaled(struct ring *ring, GArray *sum, wide_bits scale, const GArray *polynomial)
{
    add_multiple(ring, sum, &(struct summand){.coefficient = scale}, polynomial);
}

void ring_add_product(struct ring *ring, GArray *sum, const GArray *left, const GArray *right)
{
    FOR_EACH(struct summand, summand, left)
        add_multiple(ring, sum, summand, right);
}

static uint32_t count_occurrences(const GArray *polynomial, term_id factor)
{
    uint32_t count = 0;
    FOR_EACH(struct summand, summand, polynomial)
        for (uint32_t index = 0; index < summand->degree; index++)
            count += summand->factors[index] == factor;
    return count;
}

term_id ring_solvable(const GArray *zero)
{
    FOR_EACH(struct summand, summand, zero)
        if (summand->degree == 1 && summand->coefficient & 1 &&
            count_occurrences(zero, summand->factors[0]) == 1)
            return summand->factors[0];
    return NO_TERM;
}

/* Newton's method doubles the correct bits, of which an odd number has three as its own inverse. */
static wide_bits invert(wide_bits odd)
{
    wide_bits inverse = odd;
    for (int bits = 3; bits < 128; bits *= 2)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static bool divide(const struct summand *dividend, const struct summand *divisor,
                   struct summand *quotient)
{
    uint32_t twos = wide_trailing_zeros(divisor->coefficient);
    uint32_t matched = 0;
    *quotient = (struct summand){0};
    for (uint32_t index = 0; index < dividend->degree; index++) {
        if (dividend->factors[index] == divisor->factors[matched])
            matched++;
        else
            quotient->factors[quotient->degree++] = dividend->factors[index];
    }
    if (matched < divisor->degree || wide_trailing_zeros(dividend->coefficient) < twos)
        return false;
    quotient->coefficient = (dividend->coefficient >> twos) * invert(divisor->coefficient >> twos);
    return true;
}

bool ring_reduce(struct ring *ring, GArray *polynomial, const GArray *zero, term_id solved)
{
    const struct summand *head = summand_at(zero, 0);
    while (solved && (head->degree != 1 || head->factors[0] != solved))
        head++;
    uint32_t reductions = 0;
    for (guint index = 0; index < polynomial->len && !ring->has_overflowed; ring->steps++) {
        struct summand quotient;
        if (!divide(summand_at(polynomial, index++), head, &quotient))
            continue;
        quotient.coefficient = -quotient.coefficient;
        add_multiple(ring, polynomial, &quotient, zero);
        ring->has_overflowed |= ++reductions == MOST_REDUCTIONS;
        index = 0;
    }
    return reductions > 0;
}
