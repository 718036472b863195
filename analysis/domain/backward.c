/* From the range of a result back to its operands. */
#include "analysis/domain/transfer.h"

static void keep(struct range *range, struct range allowed)
{
    *range = range_meet(range, &allowed);
}

static void keep_congruent(struct range *range, bool is_signed, wide_signed residue,
                           wide_signed modulus)
{
    struct progression values = range_hull(range, is_signed);
    values.low = residue - wide_floor_divide(residue - values.low, modulus) * modulus;
    values.stride = (wide_bits)modulus;
    struct range allowed = range_empty(range->width);
    range_include(&allowed, values);
    keep(range, allowed);
}

static void order(struct range *lesser, struct range *greater, bool is_signed, bool is_strict)
{
    struct progression low = range_hull(lesser, is_signed);
    struct progression high = range_hull(greater, is_signed);
    *lesser = range_clip(lesser, is_signed, low.low, high.high - is_strict);
    *greater = range_clip(greater, is_signed, low.low + is_strict, high.high);
}

static void equate(struct range operands[2], bool are_equal)
{
    for (int side = 0; side < 2; side++) {
        uint64_t value;
        if (are_equal)
            keep(&operands[side], operands[!side]);
        else if (range_is_constant(&operands[!side], &value))
            operands[side] = range_without(&operands[side], value);
    }
}

/* The product does not wrap in this reading. */
static void unscale(struct range operands[2], const struct range *result, bool is_signed)
{
    struct progression factor = range_hull(&operands[1], is_signed);
    struct progression products[2];
    if (factor.low != factor.high || factor.low == 0)
        return;
    wide_signed size = (wide_signed)wide_magnitude(factor.low);
    struct range allowed = range_empty(operands[0].width);
    for (uint32_t index = range_read(result, is_signed, products); index-- > 0;) {
        wide_signed low = -wide_floor_divide(-products[index].low, size);
        wide_signed high = wide_floor_divide(products[index].high, size);
        range_include(&allowed, factor.low > 0 ? (struct progression){low, high, 1}
                                               : (struct progression){-high, -low, 1});
    }
    keep(&operands[0], allowed);
}

static void make_fit(const struct term *node, struct range operands[2])
{
    bool is_signed = node->value;
    wide_signed least = type_least(operands[0].width, is_signed);
    wide_signed greatest = type_greatest(operands[0].width, is_signed);
    struct progression left = range_hull(&operands[0], is_signed);
    struct progression right = range_hull(&operands[1], is_signed);
    if (node->op == TERM_ADD_FITS) {
        operands[0] = range_clip(&operands[0], is_signed, least - right.high, greatest - right.low);
        operands[1] = range_clip(&operands[1], is_signed, least - left.high, greatest - left.low);
    } else if (node->op == TERM_SUBTRACT_FITS) {
        operands[0] = range_clip(&operands[0], is_signed, least + right.low, greatest + right.high);
        operands[1] = range_clip(&operands[1], is_signed, left.low - greatest, left.high - least);
    } else {
        struct range any = range_full(operands[0].width);
        unscale(operands, &any, is_signed);
    }
}

static void undivide(const struct term *node, const struct range *result, struct range operands[2])
{
    bool is_signed = node->value;
    struct progression divisor = range_hull(&operands[1], is_signed);
    struct progression value = range_hull(result, is_signed);
    wide_signed size = divisor.low;
    if (size != divisor.high || size <= 0 || size > INT64_MAX / 2)
        return;
    if (node->op == TERM_DIVIDE)
        operands[0] =
            range_clip(&operands[0], is_signed, value.low * size - (value.low <= 0 ? size - 1 : 0),
                       value.high * size + (value.high >= 0 ? size - 1 : 0));
    else if (value.low == value.high)
        keep_congruent(&operands[0], is_signed, value.low, size);
}

static void unextract(const struct term *node, const struct range *result, struct range *whole)
{
    wide_signed unit = (wide_signed)1 << node->value;
    uint32_t top = (uint32_t)node->value + node->width;
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        struct progression values = range_hull(whole, is_signed);
        if (values.low < type_least(top, is_signed) || values.high > type_greatest(top, is_signed))
            continue;
        struct progression pieces[2];
        struct range allowed = range_empty(whole->width);
        for (uint32_t index = range_read(result, is_signed, pieces); index-- > 0;)
            range_include(&allowed, (struct progression){pieces[index].low * unit,
                                                         (pieces[index].high + 1) * unit - 1, 1});
        keep(whole, allowed);
        return;
    }
    uint64_t bits;
    if (unit == 1 && range_is_constant(result, &bits))
        keep_congruent(whole, false, bits, (wide_signed)1 << top);
}

static void unextend(const struct term *node, const struct range *result, struct range *narrow)
{
    uint32_t width = narrow->width;
    struct range fitting = range_clip(result, node->value, type_least(width, node->value),
                                      type_greatest(width, node->value));
    keep(narrow, range_resize(&fitting, width, false));
}

static void unconnect(const struct term *node, bool value, struct range operands[2])
{
    bool neutral = node->op == TERM_AND;
    for (int side = 0; side < 2; side++) {
        uint64_t other;
        bool is_known = range_is_constant(&operands[!side], &other);
        if (node->op == TERM_XOR && is_known)
            keep(&operands[side], range_constant(1, value ^ other));
        else if (node->op != TERM_XOR && (value == neutral || (is_known && other == neutral)))
            keep(&operands[side], range_constant(1, value));
    }
}

static void decide(const struct term *node, bool value, struct range operands[2])
{
    if (node->op == TERM_EQUAL)
        equate(operands, value);
    else if (node->op == TERM_LESS)
        order(&operands[!value], &operands[value], node->value, value);
    else if (node->op >= TERM_AND && node->op <= TERM_XOR)
        unconnect(node, value, operands);
    else if (node->op >= TERM_ADD_FITS && node->op <= TERM_MULTIPLY_FITS && value)
        make_fit(node, operands);
}

void range_backward(const struct term *node, const struct range *result, struct range operands[2])
{
    struct range ones = range_constant(node->width, wide_mask(node->width));
    uint64_t value;
    switch (node->op) {
    case TERM_NOT:
        keep(&operands[0], range_wrapping(TERM_SUBTRACT, &ones, result));
        break;
    case TERM_ADD:
        keep(&operands[0], range_wrapping(TERM_SUBTRACT, result, &operands[1]));
        keep(&operands[1], range_wrapping(TERM_SUBTRACT, result, &operands[0]));
        break;
    case TERM_SUBTRACT:
        keep(&operands[0], range_wrapping(TERM_ADD, result, &operands[1]));
        keep(&operands[1], range_wrapping(TERM_SUBTRACT, &operands[0], result));
        break;
    case TERM_MULTIPLY:
        if (!range_may_overflow(TERM_MULTIPLY, true, operands))
            unscale(operands, result, true);
        else if (!range_may_overflow(TERM_MULTIPLY, false, operands))
            unscale(operands, result, false);
        break;
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        undivide(node, result, operands);
        break;
    case TERM_EXTEND:
        unextend(node, result, &operands[0]);
        break;
    case TERM_EXTRACT:
        unextract(node, result, &operands[0]);
        break;
    case TERM_CONCAT:
        keep(&operands[0], range_extract(result, operands[1].width, operands[0].width));
        keep(&operands[1], range_extract(result, 0, operands[1].width));
        break;
    default:
        if (node->op >= TERM_FLOAT_ADD)
            float_backward(node, result, operands);
        else if (node->width == 1 && range_is_constant(result, &value))
            decide(node, value, operands);
    }
}
