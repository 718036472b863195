#include "analysis/term/match.h"

enum {
    MOST_SUMMANDS = 12,
    DEEPEST = 10,
    /* Factors and constants stay below 2 to this power, so that their products cannot overflow. */
    NUMBER_BITS = 60
};

struct summand {
    term_id atom;
    wide_signed factor;
    bool is_signed; /* how it was extended */
};

struct sum {
    struct summand summands[MOST_SUMMANDS];
    uint32_t count;
    wide_signed constant;
};

static wide_signed magnitude(wide_signed number)
{
    return number < 0 ? -number : number;
}

static bool is_moderate(wide_signed number)
{
    return number == wide_sign_extend((wide_bits)number, NUMBER_BITS);
}

static bool add_summand(struct sum *sum, struct summand summand)
{
    for (uint32_t index = 0; index < sum->count; index++) {
        if (sum->summands[index].atom == summand.atom) {
            sum->summands[index].factor += summand.factor;
            return true;
        }
    }
    if (sum->count == MOST_SUMMANDS)
        return false;
    sum->summands[sum->count++] = summand;
    return true;
}

static bool expand(const struct terms *terms, struct summand part, uint32_t depth, struct sum *sum)
{
    struct term node = term_get(terms, part.atom);
    struct term second = term_get(terms, node.operands[1]);
    struct summand left = {node.operands[0], part.factor, part.is_signed};
    struct summand right = {node.operands[1], part.factor, part.is_signed};
    if (!depth || !is_moderate(part.factor))
        return false;
    switch (node.op) {
    case TERM_CONSTANT:
        if (!is_moderate(wide_sign_extend(node.value, node.width)))
            return false;
        sum->constant += part.factor * wide_sign_extend(node.value, node.width);
        return true;
    case TERM_ADD:
    case TERM_SUBTRACT:
        right.factor *= node.op == TERM_ADD ? 1 : -1;
        return expand(terms, left, depth - 1, sum) && expand(terms, right, depth - 1, sum);
    case TERM_MULTIPLY:
        if (second.op != TERM_CONSTANT || !is_moderate(wide_sign_extend(second.value, node.width)))
            return add_summand(sum, part);
        left.factor *= wide_sign_extend(second.value, node.width);
        return expand(terms, left, depth - 1, sum);
    case TERM_EXTEND:
        left.is_signed = node.value;
        return expand(terms, left, depth - 1, sum);
    case TERM_EXTRACT:
        return node.value || node.width < 32 ? add_summand(sum, part)
                                             : expand(terms, left, depth - 1, sum);
    default:
        return add_summand(sum, part);
    }
}

static bool add_term(const struct terms *terms, term_id term, int factor, struct sum *sum)
{
    return expand(terms, (struct summand){term, factor, true}, DEEPEST, sum);
}

/* Removes the variable from the sum, and returns its factor. */
static wide_signed take_factor(struct sum *sum, term_id variable)
{
    wide_signed factor = 0;
    for (uint32_t index = 0; index < sum->count; index++) {
        if (sum->summands[index].atom == variable) {
            factor = sum->summands[index].factor;
            sum->summands[index].factor = 0;
        }
    }
    return factor;
}

int64_t term_coefficient(const struct terms *terms, term_id term, term_id variable)
{
    struct sum sum = {0};
    wide_signed factor = add_term(terms, term, 1, &sum) ? take_factor(&sum, variable) : 0;
    return is_moderate(factor) ? (int64_t)factor : 0;
}

/* Removes from the sum what `divisor` divides, and returns the quotient. */
static term_id take_quotient(struct terms *terms, struct sum *sum, wide_signed divisor,
                             uint32_t width)
{
    term_id quotient = term_constant(terms, width, (wide_bits)(sum->constant / divisor));
    sum->constant %= divisor;
    for (uint32_t index = 0; index < sum->count; index++) {
        struct summand *summand = &sum->summands[index];
        if (!summand->factor || summand->factor % divisor)
            continue;
        wide_signed factor = summand->factor / divisor;
        term_id part = term_resize(terms, summand->atom, width, summand->is_signed);
        part =
            term_multiply(terms, part, term_constant(terms, width, (wide_bits)magnitude(factor)));
        quotient = (factor < 0 ? term_subtract : term_add)(terms, quotient, part);
        summand->factor = 0;
    }
    return quotient;
}

static int largest_factor(const wide_signed *factors, uint32_t count)
{
    int largest = -1;
    for (uint32_t index = 0; index < count; index++)
        if (factors[index] &&
            (largest < 0 || magnitude(factors[index]) > magnitude(factors[largest])))
            largest = (int)index;
    return largest;
}

/* The unknown with the largest factor goes first, as the row does in a matrix. */
bool term_match(struct terms *terms, term_id pattern, term_id target, struct binding *bindings,
                uint32_t count)
{
    struct sum rest = {0};
    g_autofree wide_signed *factors = g_new(wide_signed, count);
    if (!add_term(terms, pattern, -1, &rest))
        return false;
    for (uint32_t index = 0; index < count; index++) {
        factors[index] = -take_factor(&rest, bindings[index].variable);
        bindings[index].value = NO_TERM;
    }
    if (largest_factor(factors, count) < 0 || !add_term(terms, target, 1, &rest))
        return false;
    struct binding *last = NULL;
    wide_signed factor = 0;
    for (int next; (next = largest_factor(factors, count)) >= 0; factors[next] = 0) {
        last = &bindings[next];
        factor = factors[next];
        last->value = take_quotient(terms, &rest, factor, term_width(terms, last->variable));
    }
    uint32_t width = term_width(terms, pattern);
    term_id remainder = take_quotient(terms, &rest, 1, width);
    if (!last || term_is_constant(terms, remainder))
        return term_value(terms, remainder) == 0;
    remainder = term_divide(terms, remainder, term_constant(terms, width, (wide_bits)factor), true);
    last->value = term_add(terms, last->value,
                           term_resize(terms, remainder, term_width(terms, last->variable), true));
    return true;
}
