#include "analysis/smt/cases.h"

enum {
    /* With more, the cases multiply faster than they can be tried. */
    MOST_OPERATIONS = 12
};

/* The products themselves stay opaque: wrapping needs `mod`, on which Z3 can ignore its limit. */
static bool is_nonlinear(const struct terms *terms, const struct term *node)
{
    return node->op == TERM_MULTIPLY_FITS && !term_is_constant(terms, node->operands[1]);
}

static wide_bits magnitude(struct terms *terms, struct valuation *valuation, term_id term)
{
    wide_signed value = wide_sign_extend(valuation_value(valuation, term), term_width(terms, term));
    return value < 0 ? -(wide_bits)value : (wide_bits)value;
}

static term_id case_lemma(struct terms *terms, struct valuation *valuation, term_id term)
{
    struct term node = term_get(terms, term);
    int fixed = magnitude(terms, valuation, node.operands[1]) <=
                magnitude(terms, valuation, node.operands[0]);
    term_id operand = node.operands[fixed];
    term_id value =
        term_constant(terms, term_width(terms, operand), valuation_value(valuation, operand));
    node.operands[fixed] = value;
    term_id is_exact = term_equal(terms, term, term_rebuild(terms, term, node.operands));
    return term_implies(terms, term_equal(terms, operand, value), is_exact);
}

void case_lemmas(struct terms *terms, const struct lane *lane, struct valuation *valuation,
                 GArray *lemmas)
{
    g_autoptr(GArray) operations = term_array_new();
    FOR_EACH(term_id, term, lane_terms(lane))
        if (is_nonlinear(terms, &terms->nodes[*term]))
            term_array_add(operations, *term);
    if (operations->len <= MOST_OPERATIONS)
        FOR_EACH(term_id, term, operations)
            term_array_add(lemmas, case_lemma(terms, valuation, *term));
}
