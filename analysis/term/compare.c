/* Equalities, orderings and overflow tests. */
#include "analysis/term/node.h"

static term_id relation(struct terms *terms, enum term_operator op, term_id left, term_id right,
                        bool is_signed)
{
    struct term node = {.op = op, .width = 1, .operands = {left, right}, .value = is_signed};
    return node_lift(terms, node, LIFT_COMPARISON);
}

/* The narrower term that `term` extends as `extension` does, if there is one. */
static term_id narrowed_like(struct terms *terms, term_id term, const struct term *extension)
{
    uint32_t width = term_width(terms, extension->operands[0]);
    struct term node = term_get(terms, term);
    if (node.op == TERM_EXTEND && node.value == extension->value &&
        term_width(terms, node.operands[0]) <= width)
        return term_resize(terms, node.operands[0], width, node.value);
    if (node.op != TERM_CONSTANT)
        return NO_TERM;
    term_id narrow = term_constant(terms, width, node.value);
    return term_resize(terms, narrow, node.width, extension->value) == term ? narrow : NO_TERM;
}

static term_id equal_to_extension(struct terms *terms, term_id extension, term_id other)
{
    struct term node = term_get(terms, extension);
    if (node.op != TERM_EXTEND)
        return NO_TERM;
    term_id narrow = narrowed_like(terms, other, &node);
    if (narrow)
        return term_equal(terms, node.operands[0], narrow);
    return term_is_constant(terms, other) ? TERM_FALSE : NO_TERM;
}

static term_id equal_to_concat(struct terms *terms, term_id concat, term_id other)
{
    struct term node = term_get(terms, concat);
    struct term second = term_get(terms, other);
    if (node.op != TERM_CONCAT)
        return NO_TERM;
    uint32_t low_width = term_width(terms, node.operands[1]);
    bool splits = second.op == TERM_CONSTANT ||
                  (second.op == TERM_CONCAT && term_width(terms, second.operands[1]) == low_width);
    if (!splits)
        return NO_TERM;
    term_id high = term_extract(terms, other, low_width, node.width - low_width);
    term_id same_high = term_equal(terms, node.operands[0], high);
    term_id low = term_extract(terms, other, 0, low_width);
    return term_and(terms, same_high, term_equal(terms, node.operands[1], low));
}

static term_id equal_to_constant(struct terms *terms, term_id left, term_id right)
{
    struct term node = term_get(terms, left);
    wide_bits value = term_value(terms, right);
    bool by_constant = node.operands[1] && term_is_constant(terms, node.operands[1]);
    if (node.op == TERM_ADD && by_constant)
        return term_equal_constant(terms, node.operands[0],
                                   value - term_value(terms, node.operands[1]));
    if (node.op == TERM_SUBTRACT && value == 0)
        return term_equal(terms, node.operands[0], node.operands[1]);
    if (node.op == TERM_MULTIPLY && by_constant && value &&
        wide_trailing_zeros(value) < wide_trailing_zeros(term_value(terms, node.operands[1])))
        return TERM_FALSE;
    return NO_TERM;
}

term_id term_equal(struct terms *terms, term_id left, term_id right)
{
    if (left == right)
        return TERM_TRUE;
    node_sort(terms, &left, &right);
    if (term_is_constant(terms, left))
        return TERM_FALSE;
    if (term_width(terms, left) == 1)
        return term_not(terms, term_xor(terms, left, right));

    term_id simpler = equal_to_extension(terms, left, right);
    if (!simpler)
        simpler = equal_to_concat(terms, left, right);
    if (!simpler && term_is_constant(terms, right))
        simpler = equal_to_constant(terms, left, right);
    if (simpler)
        return simpler;

    struct linear_form form;
    if (linear_combine(terms, left, right, true, &form) && form.merged) {
        left = linear_side(terms, &form, false);
        right = linear_side(terms, &form, true);
        if (term_is_constant(terms, left))
            return term_equal_constant(terms, right, form.constant);
        right = term_add_constant(terms, right, -form.constant);
        if (term_is_constant(terms, right))
            return term_equal(terms, left, right);
        node_sort(terms, &left, &right);
    }
    return relation(terms, TERM_EQUAL, left, right, false);
}

term_id term_equal_constant(struct terms *terms, term_id left, wide_bits right)
{
    return term_equal(terms, left, term_constant(terms, term_width(terms, left), right));
}

/* The least and greatest values that the term's top operator allows. Signed values have their sign
   bit flipped, so that they are ordered as unsigned ones. */
static void evident_range(const struct terms *terms, term_id term, bool is_signed,
                          wide_bits range[2])
{
    const struct term *node = &terms->nodes[term];
    wide_bits bias = is_signed ? (wide_bits)1 << (node->width - 1) : 0;
    range[0] = 0;
    range[1] = wide_mask(node->width);
    if (node->op == TERM_CONSTANT) {
        range[0] = range[1] = node->value ^ bias;
    } else if (node->op == TERM_EXTEND && (is_signed || !node->value)) {
        uint32_t width = term_width(terms, node->operands[0]);
        range[0] = node->value ? bias - ((wide_bits)1 << (width - 1)) : bias;
        range[1] = range[0] + wide_mask(width);
    }
}

static term_id less_when_narrowed(struct terms *terms, term_id left, term_id right, bool is_signed)
{
    term_id sides[] = {left, right};
    for (int index = 0; index < 2; index++) {
        struct term node = term_get(terms, sides[index]);
        if (node.op != TERM_EXTEND)
            continue;
        term_id narrow[2];
        narrow[index] = node.operands[0];
        narrow[1 - index] = narrowed_like(terms, sides[1 - index], &node);
        if (narrow[1 - index])
            return term_less(terms, narrow[0], narrow[1], is_signed && node.value);
    }
    return NO_TERM;
}

term_id term_less(struct terms *terms, term_id left, term_id right, bool is_signed)
{
    wide_bits left_range[2];
    wide_bits right_range[2];
    evident_range(terms, left, is_signed, left_range);
    evident_range(terms, right, is_signed, right_range);
    if (left == right || left_range[0] >= right_range[1])
        return TERM_FALSE;
    if (left_range[1] < right_range[0])
        return TERM_TRUE;
    if (term_width(terms, left) == 1)
        return is_signed ? term_and(terms, left, term_not(terms, right))
                         : term_and(terms, term_not(terms, left), right);
    term_id simpler = less_when_narrowed(terms, left, right, is_signed);
    return simpler ? simpler : relation(terms, TERM_LESS, left, right, is_signed);
}

term_id term_less_equal(struct terms *terms, term_id left, term_id right, bool is_signed)
{
    return term_not(terms, term_less(terms, right, left, is_signed));
}

/* Whether the operator fits at every corner of its operands' evident ranges, and so throughout. */
static bool fits_evidently(const struct terms *terms, const struct term *node)
{
    uint32_t width = term_width(terms, node->operands[0]);
    wide_bits bias = node->value ? (wide_bits)1 << (width - 1) : 0;
    wide_bits left[2];
    wide_bits right[2];
    evident_range(terms, node->operands[0], node->value, left);
    evident_range(terms, node->operands[1], node->value, right);
    for (int corner = 0; corner < 4; corner++) {
        wide_bits values[3] = {left[corner / 2] ^ bias, right[corner % 2] ^ bias, 0};
        if (!term_fold(terms, node, values))
            return false;
    }
    return true;
}

static term_id fits_on_one_bit(struct terms *terms, const struct term *node)
{
    term_id left = node->operands[0];
    term_id right = node->operands[1];
    if (node->op == TERM_SUBTRACT_FITS)
        return term_implies(terms, right, left);
    return term_not(terms, term_and(terms, left, right));
}

term_id term_fits(struct terms *terms, enum term_operator op, term_id left, term_id right,
                  bool is_signed)
{
    if (op != TERM_SUBTRACT_FITS)
        node_sort(terms, &left, &right);
    struct term node = {.op = op, .width = 1, .operands = {left, right}, .value = is_signed};
    if (fits_evidently(terms, &node) || (op == TERM_SUBTRACT_FITS && left == right))
        return TERM_TRUE;
    if (term_width(terms, left) == 1)
        return fits_on_one_bit(terms, &node);
    return node_lift(terms, node, LIFT_COMPARISON);
}
