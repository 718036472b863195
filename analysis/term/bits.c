/* Extending, cutting and joining. A value that is cut into bytes and joined again comes back. */
#include "analysis/term/node.h"

term_id term_resize(struct terms *terms, term_id operand, uint32_t width, bool is_signed)
{
    struct term node = term_get(terms, operand);
    if (width <= node.width)
        return term_extract(terms, operand, 0, width);
    if (node.width == 1) {
        term_id set = term_constant(terms, width, is_signed ? wide_mask(width) : 1);
        return term_if(terms, operand, set, term_constant(terms, width, 0));
    }
    if (node.op == TERM_EXTEND && (is_signed || !node.value))
        return term_resize(terms, node.operands[0], width, node.value);
    struct term result = {
        .op = TERM_EXTEND, .width = width, .operands = {operand}, .value = is_signed};
    return node_lift(terms, result, LIFT_COMPARISON);
}

static term_id extract_from_concat(struct terms *terms, const struct term *node, uint32_t low,
                                   uint32_t width)
{
    uint32_t seam = term_width(terms, node->operands[1]);
    if (low >= seam)
        return term_extract(terms, node->operands[0], low - seam, width);
    if (low + width <= seam)
        return term_extract(terms, node->operands[1], low, width);
    term_id high = term_extract(terms, node->operands[0], 0, low + width - seam);
    return term_concat(terms, high, term_extract(terms, node->operands[1], low, seam - low));
}

static term_id extract_from_extension(struct terms *terms, const struct term *node, uint32_t low,
                                      uint32_t width)
{
    uint32_t inner = term_width(terms, node->operands[0]);
    if (low + width <= inner)
        return term_extract(terms, node->operands[0], low, width);
    if (low >= inner && !node->value)
        return term_constant(terms, width, 0);
    if (low && node->value)
        return NO_TERM;
    term_id rest = term_extract(terms, node->operands[0], low, inner - low);
    return term_resize(terms, rest, width, node->value);
}

static bool narrows_freely(const struct terms *terms, term_id term)
{
    return term_is_constant(terms, term) || node_operator(terms, term) == TERM_EXTEND;
}

/* C promotes small operands and truncates the result; the low bits never needed the wide form. */
static term_id extract_from_arithmetic(struct terms *terms, term_id term, uint32_t low,
                                       uint32_t width)
{
    struct term node = term_get(terms, term);
    bool is_bitwise = node.op == TERM_AND || node.op == TERM_OR || node.op == TERM_XOR;
    bool is_ring = node.op == TERM_ADD || node.op == TERM_SUBTRACT || node.op == TERM_MULTIPLY;
    bool by_constant = (is_bitwise || is_ring) && term_is_constant(terms, node.operands[1]);
    if (node.op == TERM_MULTIPLY && by_constant &&
        wide_trailing_zeros(term_value(terms, node.operands[1])) >= low + width)
        return term_constant(terms, width, 0);
    if (!is_bitwise && !(is_ring && low == 0))
        return NO_TERM;
    bool pays = (is_bitwise && by_constant) || (narrows_freely(terms, node.operands[0]) &&
                                                narrows_freely(terms, node.operands[1]));
    if (!pays)
        return NO_TERM;
    term_id operands[3] = {term_extract(terms, node.operands[0], low, width),
                           term_extract(terms, node.operands[1], low, width)};
    return term_rebuild(terms, term, operands);
}

term_id term_extract(struct terms *terms, term_id operand, uint32_t low, uint32_t width)
{
    struct term node = term_get(terms, operand);
    if (width == node.width)
        return operand;
    if (node.op == TERM_EXTRACT)
        return term_extract(terms, node.operands[0], low + (uint32_t)node.value, width);
    if (node.op == TERM_CONCAT)
        return extract_from_concat(terms, &node, low, width);
    term_id simpler = node.op == TERM_EXTEND ? extract_from_extension(terms, &node, low, width)
                                             : extract_from_arithmetic(terms, operand, low, width);
    if (simpler)
        return simpler;
    struct term result = {.op = TERM_EXTRACT, .width = width, .operands = {operand}, .value = low};
    return node_lift(terms, result, LIFT_COMPARISON);
}

term_id term_concat(struct terms *terms, term_id high, term_id low)
{
    struct term upper = term_get(terms, high);
    struct term lower = term_get(terms, low);
    uint32_t width = upper.width + lower.width;
    if (node_is(terms, high, 0))
        return term_resize(terms, low, width, false);
    if (upper.op == TERM_EXTEND && !upper.value)
        return term_resize(terms, term_concat(terms, upper.operands[0], low), width, false);
    if (upper.op == TERM_EXTRACT && upper.value >= lower.width) {
        term_id whole = upper.operands[0];
        uint32_t start = (uint32_t)upper.value - lower.width;
        bool adjacent = lower.op == TERM_EXTRACT && lower.operands[0] == whole
                            ? lower.value == start
                            : term_extract(terms, whole, start, lower.width) == low;
        if (adjacent)
            return term_extract(terms, whole, start, width);
    }
    if (upper.op == TERM_IF && lower.op == TERM_IF && upper.operands[0] == lower.operands[0]) {
        /* One side only is followed down, so that shared choices cannot multiply the work. */
        term_id then =
            node_operator(terms, upper.operands[1]) == TERM_IF
                ? node_binary(terms, TERM_CONCAT, width, upper.operands[1], lower.operands[1], 0)
                : term_concat(terms, upper.operands[1], lower.operands[1]);
        term_id otherwise = term_concat(terms, upper.operands[2], lower.operands[2]);
        return term_if(terms, upper.operands[0], then, otherwise);
    }
    return node_binary(terms, TERM_CONCAT, width, high, low, 0);
}
