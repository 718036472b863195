/* Mathematical integers in machine types. */
#include "analysis/contracts/evaluation.h"

#define WIDEST ((wide_signed)(~(wide_bits)0 >> 1))

static struct quantity whole_type(const struct type *type)
{
    wide_signed high = (wide_signed)wide_mask(MIN(type->bits - type->is_signed, 127));
    return (struct quantity){0, type->is_signed ? -high - 1 : 0, high};
}

struct quantity quantity_of(const struct unit *unit, variable_id variable)
{
    struct quantity quantity = whole_type(unit_type_of(unit, variable));
    quantity.variable = variable;
    return quantity;
}

type_id quantity_type(struct unit *unit, wide_signed low, wide_signed high)
{
    if (low >= INT32_MIN && high <= INT32_MAX)
        return unit_scalar_type(unit, TYPE_INTEGER, 32, true);
    if (low >= INT64_MIN && high <= INT64_MAX)
        return unit_scalar_type(unit, TYPE_INTEGER, 64, true);
    bool is_unsigned = low >= 0 && high <= (wide_signed)UINT64_MAX;
    return unit_scalar_type(unit, TYPE_INTEGER, is_unsigned ? 64 : 128, !is_unsigned);
}

struct quantity quantity_constant(struct emitter *out, wide_signed value)
{
    type_id type = quantity_type(out->unit, value, value);
    return (struct quantity){unit_constant(out->unit, type, (wide_bits)value), value, value};
}

variable_id quantity_as(struct emitter *out, struct quantity quantity, type_id type)
{
    if (quantity.low == quantity.high)
        return unit_constant(out->unit, type, (wide_bits)quantity.low);
    return emit_convert(out, quantity.variable, type);
}

/* An operand's own type if that will do, which spares the engines conversions. */
static type_id common_type(struct unit *unit, struct quantity left, struct quantity right,
                           wide_signed low, wide_signed high)
{
    low = MIN(low, MIN(left.low, right.low));
    high = MAX(high, MAX(left.high, right.high));
    variable_id operands[] = {left.variable, right.variable};
    for (size_t index = 0; index < 2; index++) {
        struct quantity whole = whole_type(unit_type_of(unit, operands[index]));
        if (!is_constant(unit, operands[index]) && whole.low <= low && high <= whole.high)
            return type_of(unit, operands[index]);
    }
    return quantity_type(unit, low, high);
}

static variable_id emit_in(struct emitter *out, enum opcode opcode, type_id result, type_id type,
                           struct quantity left, struct quantity right)
{
    variable_id first = quantity_as(out, left, type);
    return emit_value(out, opcode, result, first, quantity_as(out, right, type));
}

variable_id quantity_compare(struct emitter *out, enum opcode opcode, struct quantity left,
                             struct quantity right)
{
    if (opcode != OP_EQUAL &&
        left.high < right.low + (opcode == OP_LESS_EQUAL && right.low < WIDEST))
        return emitter_truth(out, true);
    return emit_in(out, opcode, out->bit, common_type(out->unit, left, right, 0, 0), left, right);
}

struct quantity quantity_extreme(struct emitter *out, struct quantity left, struct quantity right,
                                 bool wants_least)
{
    type_id type = common_type(out->unit, left, right, 0, 0);
    variable_id is_less = quantity_compare(out, OP_LESS, left, right);
    variable_id first = quantity_as(out, wants_least ? left : right, type);
    variable_id second = quantity_as(out, wants_least ? right : left, type);
    variable_id result = unit_temporary(out->unit, out->function, type);
    emit(out, (struct operation){
                  .opcode = OP_SELECT, .result = result, .operands = {is_less, first, second}});
    return wants_least
               ? (struct quantity){result, MIN(left.low, right.low), MIN(left.high, right.high)}
               : (struct quantity){result, MAX(left.low, right.low), MAX(left.high, right.high)};
}

static struct quantity emit_ranged(struct emitter *out, enum opcode opcode, struct quantity left,
                                   struct quantity right, wide_signed low, wide_signed high)
{
    type_id type = common_type(out->unit, left, right, low, high);
    return (struct quantity){emit_in(out, opcode, type, type, left, right), low, high};
}

static bool overflows(enum opcode opcode, wide_signed left, wide_signed right, wide_signed *result)
{
    return opcode == OP_ADD        ? __builtin_add_overflow(left, right, result)
           : opcode == OP_SUBTRACT ? __builtin_sub_overflow(left, right, result)
                                   : __builtin_mul_overflow(left, right, result);
}

static struct quantity ring_operation(struct evaluation *evaluation, enum opcode opcode,
                                      struct quantity left, struct quantity right)
{
    struct emitter *out = evaluation->out;
    wide_signed low = WIDEST, high = -WIDEST - 1;
    for (int corner = 0; corner < 4; corner++) {
        wide_signed value;
        if (overflows(opcode, corner & 1 ? left.low : left.high,
                      corner & 2 ? right.low : right.high, &value)) {
            type_id widest = quantity_type(out->unit, -WIDEST, WIDEST);
            evaluation_require(evaluation, emit_in(out, OP_ADD_FITS + (opcode - OP_ADD), out->bit,
                                                   widest, left, right));
            return emit_ranged(out, opcode, left, right, -WIDEST - 1, WIDEST);
        }
        low = MIN(low, value);
        high = MAX(high, value);
    }
    return emit_ranged(out, opcode, left, right, low, high);
}

static struct quantity confined(struct evaluation *evaluation, struct quantity quantity,
                                wide_signed low, wide_signed high)
{
    struct emitter *out = evaluation->out;
    if (quantity.high < low || quantity.low > high)
        return evaluation_give_up(evaluation, SORT_INTEGER);
    evaluation_require(evaluation,
                       quantity_compare(out, OP_LESS_EQUAL, quantity_constant(out, low), quantity));
    evaluation_require(
        evaluation, quantity_compare(out, OP_LESS_EQUAL, quantity, quantity_constant(out, high)));
    return (struct quantity){quantity.variable, MAX(low, quantity.low), MIN(high, quantity.high)};
}

static struct quantity division(struct evaluation *evaluation, enum opcode opcode,
                                struct quantity left, struct quantity right)
{
    struct emitter *out = evaluation->out;
    left = confined(evaluation, left, -WIDEST, WIDEST);
    if (right.low <= 0 && right.high >= 0) {
        variable_id is_zero = quantity_compare(out, OP_EQUAL, right, quantity_constant(out, 0));
        evaluation_require(evaluation, emit_value(out, OP_NOT, out->bit, is_zero, 0));
    }
    wide_signed magnitude = MAX(-left.low, left.high);
    if (right.low >= 0)
        return emit_ranged(out, opcode, left, right, MIN(left.low, 0), MAX(left.high, 0));
    return emit_ranged(out, opcode, left, right, -magnitude, magnitude);
}

static struct quantity bitwise(struct emitter *out, enum opcode opcode, struct quantity left,
                               struct quantity right)
{
    wide_signed low = MIN(left.low, right.low), high = MAX(left.high, right.high), mask = 0;
    while (mask < high || -mask - 1 > low)
        mask = mask * 2 + 1;
    return emit_ranged(out, opcode, left, right, low < 0 ? -mask - 1 : 0, mask);
}

static struct quantity shift(struct evaluation *evaluation, bool is_left, struct quantity value,
                             struct quantity count)
{
    struct emitter *out = evaluation->out;
    count = confined(evaluation, count, 0, 126);
    if (!is_left)
        return emit_ranged(out, OP_SHIFT_RIGHT, value, count, MIN(value.low, 0),
                           MAX(value.high, 0));
    struct quantity factor = emit_ranged(out, OP_SHIFT_LEFT, quantity_constant(out, 1), count,
                                         (wide_signed)1 << count.low, (wide_signed)1 << count.high);
    return ring_operation(evaluation, OP_MULTIPLY, value, factor);
}

struct quantity quantity_compute(struct evaluation *evaluation, enum formula_kind kind,
                                 struct quantity left, struct quantity right)
{
    if (kind <= FORMULA_MULTIPLY)
        return ring_operation(evaluation, OP_ADD + (kind - FORMULA_ADD), left, right);
    if (kind <= FORMULA_REMAINDER)
        return division(evaluation, kind == FORMULA_DIVIDE ? OP_DIVIDE : OP_REMAINDER, left, right);
    if (kind <= FORMULA_BIT_XOR)
        return bitwise(evaluation->out, OP_AND + (kind - FORMULA_BIT_AND), left, right);
    return shift(evaluation, kind == FORMULA_SHIFT_LEFT, left, right);
}

variable_id quantity_bytes(struct evaluation *evaluation, struct quantity bytes)
{
    wide_signed most = (wide_signed)wide_mask(evaluation->out->unit->header.pointer_bits - 1);
    return quantity_as(evaluation->out, confined(evaluation, bytes, -most, most),
                       evaluation->out->word);
}
