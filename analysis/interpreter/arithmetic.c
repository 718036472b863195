#include "analysis/interpreter/arithmetic.h"

#include <math.h>

union single {
    float number;
    uint32_t bits;
};

union twofold {
    double number;
    uint64_t bits;
};

double arithmetic_to_double(const struct type *type, wide_bits bits)
{
    if (type->bits == 32)
        return (union single){.bits = (uint32_t)bits}.number;
    return (union twofold){.bits = (uint64_t)bits}.number;
}

wide_bits arithmetic_from_double(const struct type *type, double number)
{
    if (type->bits == 32)
        return (union single){.number = (float)number}.bits;
    return (union twofold){.number = number}.bits;
}

static double round_as(enum rounding rounding, double number)
{
    switch (rounding) {
    case ROUND_NEAREST_AWAY:
        return round(number);
    case ROUND_UP:
        return ceil(number);
    case ROUND_DOWN:
        return floor(number);
    case ROUND_TOWARD_ZERO:
        return trunc(number);
    default:
        return nearbyint(number);
    }
}

/* binary64 has over twice the precision of binary32, so rounding twice changes nothing here. */
static wide_bits apply_to_floats(const struct operation *operation, const struct type *type,
                                 wide_bits first, wide_bits second)
{
    double left = arithmetic_to_double(type, first), right = arithmetic_to_double(type, second);
    switch (operation->opcode) {
    case OP_ADD:
        return arithmetic_from_double(type, left + right);
    case OP_SUBTRACT:
        return arithmetic_from_double(type, left - right);
    case OP_MULTIPLY:
        return arithmetic_from_double(type, left * right);
    case OP_DIVIDE:
        return arithmetic_from_double(type, left / right);
    case OP_NEGATE:
        return first ^ (wide_bits)1 << (type->bits - 1);
    case OP_SQUARE_ROOT:
        return arithmetic_from_double(type, sqrt(left));
    case OP_ROUND:
        return arithmetic_from_double(type, round_as(operation->detail, left));
    case OP_EQUAL:
        return left == right;
    case OP_NOT_EQUAL:
        return left != right;
    case OP_LESS:
        return left < right;
    case OP_LESS_EQUAL:
        return left <= right;
    default:
        return first;
    }
}

#define OVERFLOWS(opcode, left, right, result)                                                     \
    ((opcode) == OP_ADD_FITS        ? __builtin_add_overflow(left, right, result)                  \
     : (opcode) == OP_SUBTRACT_FITS ? __builtin_sub_overflow(left, right, result)                  \
                                    : __builtin_mul_overflow(left, right, result))

static bool fits(enum opcode opcode, const struct type *type, wide_bits first, wide_bits second)
{
    if (!type->is_signed) {
        wide_bits exact;
        return !OVERFLOWS(opcode, first, second, &exact) && exact <= wide_mask(type->bits);
    }
    wide_signed left = wide_sign_extend(first, type->bits);
    wide_signed right = wide_sign_extend(second, type->bits);
    wide_signed exact;
    return !OVERFLOWS(opcode, left, right, &exact) &&
           exact == wide_sign_extend((wide_bits)exact, type->bits);
}

static wide_bits divide(const struct type *type, wide_bits first, wide_bits second)
{
    if (!second)
        return 0;
    if (!type->is_signed)
        return first / second;
    wide_signed divisor = wide_sign_extend(second, type->bits);
    return divisor == -1 ? -first : (wide_bits)(wide_sign_extend(first, type->bits) / divisor);
}

static wide_bits shift_right(const struct type *type, wide_bits bits, wide_bits count)
{
    if (type->is_signed)
        return (wide_bits)(wide_sign_extend(bits, type->bits) >> MIN(count, 127));
    return count < type->bits ? bits >> count : 0;
}

static bool is_less(const struct type *type, wide_bits first, wide_bits second)
{
    if (type->is_signed)
        return wide_sign_extend(first, type->bits) < wide_sign_extend(second, type->bits);
    return first < second;
}

wide_bits arithmetic_apply(const struct operation *operation, const struct type *type,
                           wide_bits first, wide_bits second)
{
    if (type->kind == TYPE_FLOAT)
        return apply_to_floats(operation, type, first, second);
    switch (operation->opcode) {
    case OP_ADD:
        return first + second;
    case OP_SUBTRACT:
        return first - second;
    case OP_MULTIPLY:
        return first * second;
    case OP_DIVIDE:
        return divide(type, first, second);
    case OP_REMAINDER:
        return first - divide(type, first, second) * second;
    case OP_NEGATE:
        return -first;
    case OP_AND:
        return first & second;
    case OP_OR:
        return first | second;
    case OP_XOR:
        return first ^ second;
    case OP_NOT:
        return ~first;
    case OP_SHIFT_LEFT:
        return second < type->bits ? first << second : 0;
    case OP_SHIFT_RIGHT:
        return shift_right(type, first, second);
    case OP_EQUAL:
        return first == second;
    case OP_NOT_EQUAL:
        return first != second;
    case OP_LESS:
        return is_less(type, first, second);
    case OP_LESS_EQUAL:
        return !is_less(type, second, first);
    case OP_ADD_FITS:
    case OP_SUBTRACT_FITS:
    case OP_MULTIPLY_FITS:
        return fits(operation->opcode, type, first, second);
    default:
        return first;
    }
}

static wide_bits float_to_integer(double number, const struct type *to)
{
    double whole = trunc(number);
    double limit = ldexp(1, (int)to->bits - (to->is_signed ? 1 : 0));
    if (!(whole < limit && whole >= (to->is_signed ? -limit : 0)))
        return 0;
    return whole < 0 ? (wide_bits)(wide_signed)whole : (wide_bits)whole;
}

static wide_bits integer_to_float(const struct type *from, const struct type *to, wide_bits bits)
{
    wide_signed number = wide_sign_extend(bits, from->bits);
    /* Going through binary64 would round twice. */
    if (to->bits == 32)
        return (union single){.number = from->is_signed ? (float)number : (float)bits}.bits;
    return (union twofold){.number = from->is_signed ? (double)number : (double)bits}.bits;
}

wide_bits arithmetic_convert(const struct type *from, const struct type *to, wide_bits bits)
{
    if (from->kind == TYPE_FLOAT && to->kind == TYPE_FLOAT)
        return from->bits == to->bits
                   ? bits
                   : arithmetic_from_double(to, arithmetic_to_double(from, bits));
    if (from->kind == TYPE_FLOAT)
        return float_to_integer(arithmetic_to_double(from, bits), to);
    if (to->kind == TYPE_FLOAT)
        return integer_to_float(from, to, bits);
    return from->is_signed ? (wide_bits)wide_sign_extend(bits, from->bits) : bits;
}
