/* The ranges of products, chosen to fit a model. */
#include "analysis/smt/lemmas.h"

enum {
    MOST_TERMS = 24
};

/* The narrowest range that the query's comparisons with constants give to a term with this value.
 */
static void find_range(const struct sketch *sketch, term_id factor, bool is_signed,
                       wide_signed range[2])
{
    uint32_t width = term_width(sketch->terms, factor);
    range[0] = is_signed ? -(wide_signed)wide_mask(width - 1) - 1 : 0;
    range[1] = (wide_signed)wide_mask(width - is_signed);
    FOR_EACH(term_id, term, sketch->declared) {
        struct term node = term_get(sketch->terms, *term);
        int side = node.op == TERM_LESS && term_is_constant(sketch->terms, node.operands[0]);
        if (node.op != TERM_LESS || node.value != is_signed ||
            term_width(sketch->terms, node.operands[0]) != width ||
            !term_is_constant(sketch->terms, node.operands[!side]) ||
            sketch_value(sketch, node.operands[side]) != sketch_value(sketch, factor))
            continue;
        wide_bits bits = term_value(sketch->terms, node.operands[!side]);
        wide_signed least_above =
            (is_signed ? wide_sign_extend(bits, width) : (wide_signed)bits) + side;
        if (sketch_value(sketch, *term) == (wide_bits)side)
            range[0] = MAX(range[0], least_above);
        else
            range[1] = MIN(range[1], least_above - 1);
    }
}

static term_id within(struct terms *terms, term_id term, const wide_signed range[2], bool is_signed)
{
    uint32_t width = term_width(terms, term);
    return term_and(
        terms,
        term_less_equal(terms, term_constant(terms, width, (wide_bits)range[0]), term, is_signed),
        term_less_equal(terms, term, term_constant(terms, width, (wide_bits)range[1]), is_signed));
}

/* Where both factors are bounded and no corner overflows, the product lies between the corners. */
static term_id bound_product(const struct sketch *sketch, term_id term)
{
    struct terms *terms = sketch->terms;
    struct term node = term_get(terms, term);
    bool is_test = node.op == TERM_MULTIPLY_FITS;
    bool is_signed = is_test ? node.value : term_prefers_signed(terms, term);
    uint32_t width = term_width(terms, node.operands[0]);
    if (width > 64)
        return TERM_TRUE;
    wide_signed ranges[2][2], corners[2];
    term_id premise = TERM_TRUE;
    for (int side = 0; side < 2; side++) {
        struct term factor = term_get(terms, node.operands[side]);
        term_id narrow = factor.op == TERM_EXTEND ? factor.operands[0] : node.operands[side];
        bool reading = factor.op == TERM_EXTEND ? factor.value : is_signed;
        find_range(sketch, narrow, reading, ranges[side]);
        premise = term_and(terms, premise, within(terms, narrow, ranges[side], reading));
        if (!is_signed && ranges[side][0] < 0)
            return TERM_TRUE;
    }
    for (int corner = 0; corner < 4; corner++) {
        wide_signed product;
        if (__builtin_mul_overflow(ranges[0][corner / 2], ranges[1][corner % 2], &product))
            return TERM_TRUE;
        corners[0] = corner ? MIN(corners[0], product) : product;
        corners[1] = corner ? MAX(corners[1], product) : product;
    }
    wide_signed greatest = (wide_signed)wide_mask(width - is_signed);
    wide_signed value = is_signed ? wide_sign_extend(sketch_value(sketch, term), width)
                                  : (wide_signed)sketch_value(sketch, term);
    bool is_respected = is_test ? value : corners[0] <= value && value <= corners[1];
    if (corners[1] > greatest || corners[0] < -greatest - 1 || is_respected)
        return TERM_TRUE;
    return term_implies(terms, premise, is_test ? term : within(terms, term, corners, is_signed));
}

void bound_lemmas(const struct sketch *sketch, struct budget *budget, GArray *lemmas)
{
    for (guint index = 0; index < MIN(sketch->wrong->len, MOST_TERMS); index++) {
        term_id term = term_array_at(sketch->wrong, index);
        enum term_operator op = term_get(sketch->terms, term).op;
        if (op == TERM_MULTIPLY || op == TERM_MULTIPLY_FITS)
            term_array_add(lemmas, bound_product(sketch, term));
        budget_spend(budget, sketch->declared->len / 32);
    }
}
