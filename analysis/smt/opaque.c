/* What linear arithmetic can still say about products, quotients, masks and shifts. */
#include "analysis/smt/encoding.h"

static term_id between(struct terms *terms, term_id low, term_id value, term_id high,
                       bool is_signed)
{
    return term_and(terms, term_less_equal(terms, low, value, is_signed),
                    term_less_equal(terms, value, high, is_signed));
}

static term_id quotient_facts(struct terms *terms, term_id term, const struct term *node)
{
    bool is_signed = node->value;
    term_id left = node->operands[0];
    term_id right = node->operands[1];
    term_id zero = term_constant(terms, node->width, 0);
    term_id facts = between(terms, zero, term, left, is_signed);
    term_id is_small = term_less(terms, left, right, is_signed);
    bool divides = node->op == TERM_DIVIDE;
    facts = term_and(terms, facts,
                     term_equal(terms, is_small, term_equal(terms, term, divides ? zero : left)));
    if (!divides)
        facts = term_and(terms, facts, term_less(terms, term, right, is_signed));
    term_id positive = term_and(terms, term_less_equal(terms, zero, left, is_signed),
                                term_less(terms, zero, right, is_signed));
    return term_implies(terms, positive, facts);
}

/* Both factors lie within half the width, so their product fits either way. */
static term_id small_factors(struct terms *terms, const struct term *node, bool may_be_negative)
{
    uint32_t width = term_width(terms, node->operands[0]);
    wide_bits limit = wide_mask((width - 1) / 2);
    term_id high = term_constant(terms, width, limit);
    term_id low = term_constant(terms, width, may_be_negative ? -limit : 0);
    return term_and(terms, between(terms, low, node->operands[0], high, true),
                    between(terms, low, node->operands[1], high, true));
}

static term_id square_fits(struct terms *terms, const struct term *node)
{
    uint32_t width = term_width(terms, node->operands[0]);
    bool is_signed = node->value;
    wide_bits highest = wide_mask(width - is_signed), root = 0;
    for (wide_bits bit = (wide_bits)1 << width / 2; bit; bit >>= 1)
        if ((root | bit) <= highest / (root | bit))
            root |= bit;
    return between(terms, term_constant(terms, width, is_signed ? -root : 0), node->operands[0],
                   term_constant(terms, width, root), is_signed);
}

static term_id product_facts(struct terms *terms, term_id term, const struct term *node)
{
    term_id facts = TERM_TRUE;
    for (int index = 0; index < 2; index++) {
        term_id factor = node->operands[index];
        term_id is_zero = term_equal_constant(terms, factor, 0);
        term_id is_one = term_equal_constant(terms, factor, 1);
        facts = term_and(terms, facts,
                         term_implies(terms, is_zero, term_equal_constant(terms, term, 0)));
        facts = term_and(
            terms, facts,
            term_implies(terms, is_one, term_equal(terms, term, node->operands[1 - index])));
    }
    term_id positive = term_less_equal(terms, term_constant(terms, node->width, 0), term, true);
    return term_and(terms, facts, term_implies(terms, small_factors(terms, node, false), positive));
}

static term_id mask_facts(struct terms *terms, term_id term, const struct term *node)
{
    term_id left = node->operands[0];
    term_id right = node->operands[1];
    term_id facts = term_and(terms, term_less_equal(terms, term, left, false),
                             term_less_equal(terms, term, right, false));
    if (term_add_constant(terms, right, 1) != left)
        return facts;
    /* x & (x - 1) tests for a power of two. */
    term_id is_power = term_equal_constant(terms, left, 0);
    for (uint32_t bit = 0; bit < node->width; bit++)
        is_power = term_or(terms, is_power, term_equal_constant(terms, left, (wide_bits)1 << bit));
    return term_and(terms, facts, term_equal(terms, is_power, term_equal_constant(terms, term, 0)));
}

term_id opaque_facts(struct terms *terms, term_id term)
{
    struct term node = term_get(terms, term);
    term_id left = node.operands[0];
    term_id right = node.operands[1];
    switch (node.op) {
    case TERM_AND:
        return mask_facts(terms, term, &node);
    case TERM_OR:
        return term_and(terms, term_less_equal(terms, left, term, false),
                        term_less_equal(terms, right, term, false));
    case TERM_SHIFT_RIGHT:
        return node.value ? TERM_TRUE : term_less_equal(terms, term, left, false);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return quotient_facts(terms, term, &node);
    case TERM_MULTIPLY:
        return product_facts(terms, term, &node);
    case TERM_MULTIPLY_FITS:
        if (left == right)
            return term_equal(terms, term, square_fits(terms, &node));
        return term_implies(terms, small_factors(terms, &node, node.value), term);
    default:
        return TERM_TRUE;
    }
}
