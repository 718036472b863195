/* Sums, products, quotients and shifts. A sum keeps its constant outermost. */
#include "analysis/term/node.h"

static term_id lifted(struct terms *terms, enum term_operator op, term_id left, term_id right,
                      bool is_signed)
{
    struct term node = {
        .op = op, .width = term_width(terms, left), .operands = {left, right}, .value = is_signed};
    return node_lift(terms, node, LIFT_ARITHMETIC);
}

/* Removes the constant that is added to `*term`, and returns it. */
static wide_bits take_constant(const struct terms *terms, term_id *term)
{
    const struct term *node = &terms->nodes[*term];
    if (node->op != TERM_ADD || !term_is_constant(terms, node->operands[1]))
        return 0;
    *term = node->operands[0];
    return term_value(terms, node->operands[1]);
}

term_id term_add_constant(struct terms *terms, term_id left, wide_bits right)
{
    uint32_t width = term_width(terms, left);
    if (term_is_constant(terms, left))
        return term_constant(terms, width, term_value(terms, left) + right);
    if (width == 1)
        return right & 1 ? term_not(terms, left) : left;
    right += take_constant(terms, &left);
    if (!(right & wide_mask(width)))
        return left;
    return lifted(terms, TERM_ADD, left, term_constant(terms, width, right), false);
}

static term_id sum(struct terms *terms, enum term_operator op, term_id left, term_id right)
{
    bool subtract = op == TERM_SUBTRACT;
    if (term_is_constant(terms, right))
        return term_add_constant(terms, left,
                                 subtract ? -term_value(terms, right) : term_value(terms, right));
    if (term_width(terms, left) == 1)
        return term_xor(terms, left, right);
    struct linear_form form;
    if (linear_combine(terms, left, right, subtract, &form) && form.merged)
        return linear_term(terms, &form);

    wide_bits constant = take_constant(terms, &right);
    constant = take_constant(terms, &left) + (subtract ? -constant : constant);
    if (!subtract)
        node_sort(terms, &left, &right);
    return term_add_constant(terms, lifted(terms, op, left, right, false), constant);
}

term_id term_add(struct terms *terms, term_id left, term_id right)
{
    node_sort(terms, &left, &right);
    return sum(terms, TERM_ADD, left, right);
}

term_id term_subtract(struct terms *terms, term_id left, term_id right)
{
    return sum(terms, TERM_SUBTRACT, left, right);
}

term_id term_negate(struct terms *terms, term_id operand)
{
    struct term node = term_get(terms, operand);
    if (node.op == TERM_SUBTRACT)
        return term_subtract(terms, node.operands[1], node.operands[0]);
    return term_subtract(terms, term_constant(terms, node.width, 0), operand);
}

static term_id scale(struct terms *terms, term_id value, wide_bits factor)
{
    struct term node = term_get(terms, value);
    factor &= wide_mask(node.width);
    if (factor == 0)
        return term_constant(terms, node.width, 0);
    if (factor == 1)
        return value;
    if (node.op == TERM_MULTIPLY && term_is_constant(terms, node.operands[1]))
        return scale(terms, node.operands[0], factor * term_value(terms, node.operands[1]));
    wide_bits constant = take_constant(terms, &value);
    if (constant)
        return term_add_constant(terms, scale(terms, value, factor), constant * factor);
    return lifted(terms, TERM_MULTIPLY, value, term_constant(terms, node.width, factor), false);
}

/* A product with a flag, or any other choice of two constants, is a choice of linear terms. */
static term_id scale_by_choice(struct terms *terms, term_id value, term_id choice)
{
    struct term node = term_get(terms, choice);
    if (node.op != TERM_IF || node.value != 2)
        return NO_TERM;
    term_id then = term_multiply(terms, value, node.operands[1]);
    return term_if(terms, node.operands[0], then, term_multiply(terms, value, node.operands[2]));
}

term_id term_multiply(struct terms *terms, term_id left, term_id right)
{
    if (term_width(terms, left) == 1)
        return term_and(terms, left, right);
    node_sort(terms, &left, &right);
    if (term_is_constant(terms, right))
        return scale(terms, left, term_value(terms, right));
    term_id product = scale_by_choice(terms, left, right);
    if (!product)
        product = scale_by_choice(terms, right, left);
    return product ? product : lifted(terms, TERM_MULTIPLY, left, right, false);
}

/* On one bit, the only divisor other than 0 leaves the dividend as it is. */
term_id term_divide(struct terms *terms, term_id left, term_id right, bool is_signed)
{
    uint32_t width = term_width(terms, left);
    if (width == 1)
        return term_and(terms, left, right);
    if (node_is(terms, right, 0) || node_is(terms, left, 0))
        return term_constant(terms, width, 0);
    if (node_is(terms, right, 1))
        return left;
    if (!is_signed && term_is_constant(terms, right) &&
        wide_is_power_of_two(term_value(terms, right))) {
        term_id count = term_constant(terms, 8, wide_trailing_zeros(term_value(terms, right)));
        return term_shift_right(terms, left, count, false);
    }
    return lifted(terms, TERM_DIVIDE, left, right, is_signed);
}

term_id term_remainder(struct terms *terms, term_id left, term_id right, bool is_signed)
{
    uint32_t width = term_width(terms, left);
    if (width == 1)
        return term_and(terms, left, term_not(terms, right));
    if (node_is(terms, right, 0) || node_is(terms, left, 0))
        return left;
    if (node_is(terms, right, 1))
        return term_constant(terms, width, 0);
    if (!is_signed && term_is_constant(terms, right) &&
        wide_is_power_of_two(term_value(terms, right)))
        return term_and(terms, left, term_add_constant(terms, right, ~(wide_bits)0));
    return lifted(terms, TERM_REMAINDER, left, right, is_signed);
}

/* The count at the value's width. One that does not fit becomes all ones, which is too far too. */
static term_id fitted_count(struct terms *terms, term_id count, uint32_t width)
{
    uint32_t count_width = term_width(terms, count);
    term_id fitted = term_resize(terms, count, width, false);
    if (count_width <= width)
        return fitted;
    term_id fits =
        term_equal_constant(terms, term_extract(terms, count, width, count_width - width), 0);
    return term_if(terms, fits, fitted, term_constant(terms, width, wide_mask(width)));
}

term_id term_shift_left(struct terms *terms, term_id value, term_id count)
{
    uint32_t width = term_width(terms, value);
    count = fitted_count(terms, count, width);
    if (width == 1)
        return term_and(terms, value, term_not(terms, count));
    if (node_is(terms, value, 0))
        return value;
    if (!term_is_constant(terms, count))
        return lifted(terms, TERM_SHIFT_LEFT, value, count, false);
    wide_bits places = term_value(terms, count);
    return scale(terms, value, places < width ? (wide_bits)1 << places : 0);
}

term_id term_shift_right(struct terms *terms, term_id value, term_id count, bool is_signed)
{
    uint32_t width = term_width(terms, value);
    count = fitted_count(terms, count, width);
    if (width == 1)
        return is_signed ? value : term_and(terms, value, term_not(terms, count));
    if (node_is(terms, value, 0))
        return value;
    if (!term_is_constant(terms, count))
        return lifted(terms, TERM_SHIFT_RIGHT, value, count, is_signed);
    if (term_value(terms, count) >= width && !is_signed)
        return term_constant(terms, width, 0);
    uint32_t places = (uint32_t)MIN(term_value(terms, count), width - 1);
    return term_resize(terms, term_extract(terms, value, places, width - places), width, is_signed);
}
