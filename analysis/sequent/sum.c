#include "analysis/sequent/sum.h"

static const struct bounds unbounded = {-FAR_BOUND, FAR_BOUND};

static bool is_near(wide_signed number)
{
    return number > -FAR_BOUND && number < FAR_BOUND;
}

static bool scale(wide_signed left, wide_signed right, wide_signed *product)
{
    return !__builtin_mul_overflow(left, right, product) && is_near(*product);
}

static bool add_atom(struct sum *sum, form atom, wide_signed factor)
{
    uint32_t index = 0;
    while (index < sum->count && sum->atoms[index] != atom)
        index++;
    if (index == MOST_SUMMANDS)
        return false;
    sum->count = MAX(sum->count, index + 1);
    sum->atoms[index] = atom;
    sum->factors[index] += factor;
    return is_near(sum->factors[index]);
}

bool sum_add(struct sum *sum, form number, wide_signed factor)
{
    const form *operands = number->operands;
    wide_signed product;
    if (number->kind == FORMULA_CONSTANT)
        return scale(number->value, factor, &product) && is_near(sum->constant += product);
    if (number->shorthand)
        return add_atom(sum, number, factor);
    if (number->kind == FORMULA_ADD || number->kind == FORMULA_SUBTRACT)
        return sum_add(sum, operands[0], factor) &&
               sum_add(sum, operands[1], number->kind == FORMULA_ADD ? factor : -factor);
    for (int side = 0; number->kind == FORMULA_MULTIPLY && side < 2; side++)
        if (operands[side]->kind == FORMULA_CONSTANT)
            return scale(operands[side]->value, factor, &product) &&
                   sum_add(sum, operands[!side], product);
    return add_atom(sum, number, factor);
}

static form joined(struct symbolic *symbolic, enum formula_kind kind, form left, form right)
{
    if (!left && kind == FORMULA_ADD)
        return right;
    return form_intern(symbolic,
                       (struct formula){.kind = kind,
                                        .sort = SORT_INTEGER,
                                        .operands = {left ?: form_number(symbolic, 0), right}});
}

static form add_summands(struct symbolic *symbolic, const struct sum *sum, int sign, form total)
{
    for (uint32_t index = 0; index < sum->count; index++) {
        wide_signed factor = sign * sum->factors[index];
        form atom = sum->atoms[index];
        if (factor > 1)
            atom = joined(symbolic, FORMULA_MULTIPLY, form_number(symbolic, factor), atom);
        if (factor > 0)
            total = joined(symbolic, sign > 0 ? FORMULA_ADD : FORMULA_SUBTRACT, total, atom);
    }
    return total;
}

form sum_form(struct symbolic *symbolic, const struct sum *sum)
{
    wide_signed constant = sum->constant;
    if (!sum_divisor(sum))
        return form_number(symbolic, constant);
    form total = add_summands(symbolic, sum, 1, NULL);
    if (!total && constant > 0)
        return add_summands(symbolic, sum, -1, form_number(symbolic, constant));
    total = add_summands(symbolic, sum, -1, total);
    return constant ? joined(symbolic, constant > 0 ? FORMULA_ADD : FORMULA_SUBTRACT, total,
                             form_number(symbolic, ABS(constant)))
                    : total;
}

wide_signed sum_divisor(const struct sum *sum)
{
    wide_signed divisor = 0;
    for (uint32_t index = 0; index < sum->count; index++)
        for (wide_signed other = ABS(sum->factors[index]); other;) {
            wide_signed rest = divisor % other;
            divisor = other;
            other = rest;
        }
    return divisor;
}

struct sum sum_take(struct sum *sum, wide_signed divisor)
{
    struct sum taken = *sum;
    for (uint32_t index = 0; index < sum->count; index++) {
        taken.factors[index] = sum->factors[index] % divisor ? 0 : sum->factors[index] / divisor;
        sum->factors[index] -= taken.factors[index] * divisor;
    }
    taken.constant = sum->constant / divisor - (sum->constant % divisor < 0);
    sum->constant -= taken.constant * divisor;
    return taken;
}

form form_exact_quotient(struct symbolic *symbolic, form number, wide_signed divisor)
{
    struct sum sum = {0};
    if (divisor <= 0 || !sum_add(&sum, number, 1))
        return NULL;
    struct sum quotient = sum_take(&sum, divisor);
    return sum.constant || sum_divisor(&sum) ? NULL : sum_form(symbolic, &quotient);
}

struct bounds type_bounds(const struct unit *unit, type_id type)
{
    const struct type *shape = unit_type(unit, type);
    if (shape->kind != TYPE_INTEGER || shape->bits >= 120)
        return unbounded;
    wide_signed highest = (wide_signed)wide_mask(shape->bits - shape->is_signed);
    return (struct bounds){shape->is_signed ? -highest - 1 : 0, highest};
}

static bool is_bounded(struct bounds bounds)
{
    return is_near(bounds.low) && is_near(bounds.high);
}

static struct bounds product_bounds(struct bounds left, struct bounds right)
{
    struct bounds result = {FAR_BOUND, -FAR_BOUND};
    for (int corner = 0; corner < 4; corner++) {
        wide_signed product;
        if (!scale(corner & 1 ? left.low : left.high, corner & 2 ? right.low : right.high,
                   &product))
            return unbounded;
        result = (struct bounds){MIN(result.low, product), MAX(result.high, product)};
    }
    return result;
}

/* The narrowest range of a two's complement type that holds both. */
static struct bounds bit_bounds(struct bounds left, struct bounds right)
{
    wide_signed low = MIN(left.low, right.low), power = 1;
    while (power <= MAX(left.high, right.high) || -power > low)
        power *= 2;
    return (struct bounds){low < 0 ? -power : 0, power - 1};
}

static struct bounds binary_bounds(enum formula_kind kind, struct bounds left, struct bounds right)
{
    struct bounds toward_zero = {MIN(left.low, 0), MAX(left.high, 0)};
    switch (kind) {
    case FORMULA_ADD:
        return (struct bounds){left.low + right.low, left.high + right.high};
    case FORMULA_SUBTRACT:
        return (struct bounds){left.low - right.high, left.high - right.low};
    case FORMULA_MULTIPLY:
        return product_bounds(left, right);
    case FORMULA_DIVIDE:
        return right.low > 0
                   ? (struct bounds){toward_zero.low / right.low, toward_zero.high / right.low}
                   : unbounded;
    case FORMULA_REMAINDER:
        return right.low > 0 ? (struct bounds){left.low < 0 ? 1 - right.high : 0, right.high - 1}
                             : unbounded;
    case FORMULA_BIT_AND:
        if (left.low >= 0 || right.low >= 0)
            return (struct bounds){0, MIN(left.low >= 0 ? left.high : FAR_BOUND,
                                          right.low >= 0 ? right.high : FAR_BOUND)};
        return bit_bounds(left, right);
    case FORMULA_SHIFT_LEFT:
        return unbounded;
    case FORMULA_SHIFT_RIGHT:
        return right.low >= 0 && right.low < 120
                   ? (struct bounds){toward_zero.low >> right.low, toward_zero.high >> right.low}
                   : unbounded;
    default:
        return bit_bounds(left, right);
    }
}

struct bounds form_bounds(const struct symbolic *symbolic, form number)
{
    struct bounds result = type_bounds(symbolic->unit, number->type);
    if (number->kind == FORMULA_CONSTANT) {
        result = (struct bounds){number->value, number->value};
    } else if (number->kind == FORMULA_IF ||
               (number->kind >= FORMULA_ADD && number->kind <= FORMULA_SHIFT_RIGHT)) {
        struct bounds left = form_bounds(symbolic, number->operands[number->count - 2]);
        struct bounds right = form_bounds(symbolic, number->operands[number->count - 1]);
        if (is_bounded(left) && is_bounded(right))
            result = number->kind == FORMULA_IF
                         ? (struct bounds){MIN(left.low, right.low), MAX(left.high, right.high)}
                         : binary_bounds(number->kind, left, right);
    }
    return is_bounded(result) ? result : unbounded;
}
