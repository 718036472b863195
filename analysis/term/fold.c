/* The value of each operator on constants. */
#include <math.h>

#include "analysis/cfa/operation.h"
#include "analysis/term/walk.h"

union binary32 {
    uint32_t bits;
    float value;
};

union binary64 {
    uint64_t bits;
    double value;
};

static double float_value(wide_bits bits, uint32_t width)
{
    if (width == 32)
        return (union binary32){.bits = (uint32_t)bits}.value;
    return (union binary64){.bits = (uint64_t)bits}.value;
}

/* Rounding through a double is exact for binary32: it has more than twice the digits. */
static wide_bits float_bits(double value, uint32_t width)
{
    if (width == 32)
        return (union binary32){.value = (float)value}.bits;
    return (union binary64){.value = value}.bits;
}

static wide_bits float_from_integer(wide_bits bits, uint32_t from, uint32_t width, bool is_signed)
{
    wide_signed value = wide_sign_extend(bits, from);
    if (width == 32)
        return float_bits(is_signed ? (float)value : (float)bits, width);
    return float_bits(is_signed ? (double)value : (double)bits, width);
}

static wide_bits float_to_integer(double value, uint32_t width, bool is_signed)
{
    double whole = trunc(value);
    double limit = ldexp(1, (int)width - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return 0;
    return is_signed ? (wide_bits)(wide_signed)whole : (wide_bits)whole;
}

static wide_bits fold_float(const struct term *term, uint32_t from, const wide_bits operands[3])
{
    static double (*const roundings[ROUNDING_COUNT])(double) = {[ROUND_NEAREST_EVEN] = nearbyint,
                                                                [ROUND_NEAREST_AWAY] = round,
                                                                [ROUND_UP] = ceil,
                                                                [ROUND_DOWN] = floor,
                                                                [ROUND_TOWARD_ZERO] = trunc};
    double left = float_value(operands[0], from);
    double right = float_value(operands[1], from);
    switch (term->op) {
    case TERM_FLOAT_ADD:
        return float_bits(left + right, term->width);
    case TERM_FLOAT_SUBTRACT:
        return float_bits(left - right, term->width);
    case TERM_FLOAT_MULTIPLY:
        return float_bits(left * right, term->width);
    case TERM_FLOAT_DIVIDE:
        return float_bits(left / right, term->width);
    case TERM_FLOAT_SQUARE_ROOT:
        return float_bits(sqrt(left), term->width);
    case TERM_FLOAT_ROUND:
        return float_bits(roundings[term->value](left), term->width);
    case TERM_FLOAT_EQUAL:
        return left == right;
    case TERM_FLOAT_LESS:
        return left < right;
    case TERM_FLOAT_LESS_EQUAL:
        return left <= right;
    case TERM_FLOAT_RESIZE:
        return float_bits(left, term->width);
    case TERM_FLOAT_FROM_INTEGER:
        return float_from_integer(operands[0], from, term->width, term->value);
    default:
        return float_to_integer(left, term->width, term->value);
    }
}

static bool fits_signed(enum term_operator op, wide_signed left, wide_signed right, uint32_t width)
{
    wide_signed result;
    bool overflows = op == TERM_ADD_FITS        ? __builtin_add_overflow(left, right, &result)
                     : op == TERM_SUBTRACT_FITS ? __builtin_sub_overflow(left, right, &result)
                                                : __builtin_mul_overflow(left, right, &result);
    return !overflows && wide_sign_extend((wide_bits)result, width) == result;
}

static bool fits_unsigned(enum term_operator op, wide_bits left, wide_bits right, uint32_t width)
{
    wide_bits result;
    bool overflows = op == TERM_ADD_FITS        ? __builtin_add_overflow(left, right, &result)
                     : op == TERM_SUBTRACT_FITS ? __builtin_sub_overflow(left, right, &result)
                                                : __builtin_mul_overflow(left, right, &result);
    return !overflows && result <= wide_mask(width);
}

static wide_bits fold_signed(enum term_operator op, uint32_t width, const wide_bits operands[3])
{
    wide_signed left = wide_sign_extend(operands[0], width);
    wide_signed right = wide_sign_extend(operands[1], width);
    switch (op) {
    case TERM_DIVIDE:
        if (right == -1)
            return -(wide_bits)left;
        return right ? (wide_bits)(left / right) : 0;
    case TERM_REMAINDER:
        if (right == -1)
            return 0;
        return (wide_bits)(right ? left % right : left);
    case TERM_SHIFT_RIGHT:
        return (wide_bits)(left >> MIN(operands[1], 127));
    case TERM_LESS:
        return left < right;
    case TERM_EXTEND:
        return (wide_bits)left;
    default:
        return fits_signed(op, left, right, width);
    }
}

static wide_bits fold_unsigned(enum term_operator op, uint32_t width, wide_bits left,
                               wide_bits right)
{
    switch (op) {
    case TERM_DIVIDE:
        return right ? left / right : 0;
    case TERM_REMAINDER:
        return right ? left % right : left;
    case TERM_SHIFT_RIGHT:
        return right < width ? left >> right : 0;
    case TERM_LESS:
        return left < right;
    case TERM_EXTEND:
        return left;
    default:
        return fits_unsigned(op, left, right, width);
    }
}

static wide_bits fold(const struct terms *terms, const struct term *term,
                      const wide_bits operands[3])
{
    uint32_t width = term_width(terms, term->operands[0]);
    wide_bits left = operands[0];
    wide_bits right = operands[1];
    switch (term->op) {
    case TERM_NOT:
        return ~left;
    case TERM_AND:
        return left & right;
    case TERM_OR:
        return left | right;
    case TERM_XOR:
        return left ^ right;
    case TERM_ADD:
        return left + right;
    case TERM_SUBTRACT:
        return left - right;
    case TERM_MULTIPLY:
        return left * right;
    case TERM_SHIFT_LEFT:
        return right < width ? left << right : 0;
    case TERM_EQUAL:
        return left == right;
    case TERM_IF:
        return left ? right : operands[2];
    case TERM_EXTRACT:
        return left >> term->value;
    case TERM_CONCAT:
        return left << (term->width - width) | right;
    default:
        if (term->op >= TERM_FLOAT_ADD)
            return fold_float(term, width, operands);
        return term->value ? fold_signed(term->op, width, operands)
                           : fold_unsigned(term->op, width, left, right);
    }
}

wide_bits term_fold(const struct terms *terms, const struct term *term, const wide_bits operands[3])
{
    return fold(terms, term, operands) & wide_mask(term->width);
}
