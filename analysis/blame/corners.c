/* Operations on estimates: the samples of a result are the extremes among those of its operands. */
#include "analysis/blame/estimate.h"
#include "analysis/interpreter/arithmetic.h"

static const struct type truth = {.size = 1, .kind = TYPE_INTEGER, .bits = 1};

static struct sample derive(const struct sample *first, const struct sample *second, int64_t value)
{
    bool takes_second =
        second->basis > first->basis || (second->basis == first->basis && !first->origin);
    struct sample result = takes_second ? *second : *first;
    result.value = value;
    result.is_joint = first->is_joint || second->is_joint ||
                      (first->basis == BASIS_LIMIT && second->basis == BASIS_LIMIT &&
                       first->origin != second->origin);
    return result;
}

static void include(struct estimate *result, struct sample sample)
{
    if (!result->low.basis || is_less(result, sample.value, result->low.value))
        result->low = sample;
    if (!result->high.basis || is_less(result, result->high.value, sample.value))
        result->high = sample;
}

static const struct sample *corner_of(const struct estimate *value, int is_high)
{
    return is_high ? &value->high : &value->low;
}

/* An operand with a sample on one side only leaves the result open on a side too. */
static void keep_sides(struct estimate *result, const struct estimate *operand, bool is_reversed)
{
    if (result->bits == 1)
        return;
    if (!operand->low.basis)
        *(is_reversed ? &result->high : &result->low) = (struct sample){0};
    if (!operand->high.basis)
        *(is_reversed ? &result->low : &result->high) = (struct sample){0};
}

static void try_corners(struct estimate *result, const struct operation *operation,
                        const struct type *type, const struct estimate *first,
                        const struct estimate *second)
{
    for (int corner = 0; corner < 4; corner++) {
        const struct sample *left = corner_of(first, corner & 1);
        const struct sample *right = corner_of(second, corner >> 1);
        if (!left->basis || !right->basis || (corner & 1 && first->is_exact) ||
            (corner >> 1 && second->is_exact))
            continue;
        wide_bits bits =
            arithmetic_apply(operation, type, (uint64_t)left->value & wide_mask(first->bits),
                             (uint64_t)right->value & wide_mask(second->bits));
        include(result, derive(left, right, wrap_like(result, (uint64_t)bits)));
    }
    enum opcode opcode = operation->opcode;
    result->is_exact = first->is_exact && second->is_exact;
    keep_sides(result, first, opcode == OP_NEGATE || opcode == OP_NOT);
    if (operation->operands[1])
        keep_sides(result, second,
                   opcode == OP_SUBTRACT || opcode == OP_SHIFT_RIGHT || opcode == OP_DIVIDE);
}

/* One operand of a conjunction or a disjunction can settle it. */
static void absorb(struct estimate *result, const struct estimate *operand, int64_t settling)
{
    const struct sample *sample = corner_of(operand, (int)settling);
    if (!sample->basis || sample->value != settling)
        return;
    if (operand->is_exact) {
        result->low = result->high = *sample;
        result->is_exact = true;
    } else if (!result->is_exact) {
        include(result, *sample);
        *(settling ? &result->high : &result->low) = *sample;
    }
}

static struct sum sum_of(enum opcode opcode, struct sum first, struct sum second)
{
    bool shifts = opcode == OP_SHIFT_LEFT && !second.atom && (uint64_t)second.offset < 64;
    if (opcode == OP_ADD || opcode == OP_POINTER_ADD)
        return (struct sum){first.atom + second.atom, wrapping_add(first.offset, second.offset)};
    if (opcode == OP_SUBTRACT || opcode == OP_POINTER_DIFFERENCE)
        return (struct sum){first.atom - second.atom,
                            wrapping_subtract(first.offset, second.offset)};
    if (shifts || (opcode == OP_MULTIPLY && (!first.atom || !second.atom))) {
        struct sum scaled = shifts || first.atom ? first : second;
        uint64_t factor =
            shifts ? (uint64_t)1 << second.offset : (uint64_t)(first.atom ? second : first).offset;
        return (struct sum){scaled.atom * factor, (int64_t)((uint64_t)scaled.offset * factor)};
    }
    return (struct sum){atom_mix(atom_mix(first.atom + opcode, (uint64_t)first.offset),
                                 atom_mix(second.atom, (uint64_t)second.offset)),
                        0};
}

static struct estimate *convert(struct pool *pool, const struct estimate *value,
                                const struct type *from, const struct type *to)
{
    if (from->kind != to->kind || from->kind == TYPE_FLOAT || to->bits > 64 || from->bits > 64)
        return estimate_unknown(pool, to, value->sources);
    struct estimate *result = pool_copy(pool, value);
    if (to->kind == TYPE_POINTER)
        return result;
    result->bits = (uint8_t)to->bits;
    result->is_signed = to->is_signed;
    result->low.value = wrap_like(result, (uint64_t)value->low.value);
    result->high.value = wrap_like(result, (uint64_t)value->high.value);
    if (result->low.basis && result->high.basis &&
        is_less(result, result->high.value, result->low.value)) {
        struct sample low = result->low;
        result->low = result->high;
        result->high = low;
    }
    if (!value->sum.atom)
        result->sum.offset = wrap_like(result, (uint64_t)value->sum.offset);
    else if (to->bits < MIN(from->bits, 32))
        result->sum = sum_of(OP_CONVERT, value->sum, (struct sum){0, to->bits});
    return result;
}

static struct estimate *add_to_pointer(struct pool *pool, const struct estimate *pointer,
                                       const struct estimate *bytes)
{
    struct estimate *result = pool_copy(pool, pointer);
    result->sum = sum_of(OP_POINTER_ADD, pointer->sum, bytes->sum);
    result->sources |= bytes->sources;
    result->low = result->high = (struct sample){0};
    result->is_exact = pointer->is_exact && bytes->is_exact;
    for (int corner = 0; corner < 4; corner++) {
        const struct sample *start = corner_of(pointer, corner & 1);
        const struct sample *step = corner_of(bytes, corner >> 1);
        if (start->basis && step->basis)
            include(result,
                    derive(start, step,
                           wrap_like(result, (uint64_t)wrapping_add(start->value, step->value))));
    }
    keep_sides(result, pointer, false);
    keep_sides(result, bytes, false);
    return result;
}

static void set_exact(struct estimate *result, struct sample reason, int64_t value)
{
    reason.value = value;
    result->low = result->high = reason;
    result->is_exact = true;
}

static void compare_with_null(struct estimate *result, const struct estimate *pointer,
                              bool is_equality)
{
    if (estimate_is_null(pointer)) {
        set_exact(result, pointer->fault, is_equality);
    } else if (pointer->is_not_null) {
        set_exact(result, (struct sample){.basis = BASIS_OWN}, !is_equality);
    } else if (pointer->fault.basis && pointer->fault.value == FAULT_NULL) {
        struct sample sample = pointer->fault;
        sample.value = is_equality;
        include(result, sample);
    }
}

static bool is_comparison(enum opcode opcode)
{
    return opcode >= OP_EQUAL && opcode <= OP_LESS_EQUAL;
}

static void relate_pointers(struct estimate *result, enum opcode opcode,
                            const struct estimate *first, const struct estimate *second)
{
    bool is_equality = opcode == OP_EQUAL || opcode == OP_NOT_EQUAL;
    if (is_equality && (estimate_is_null(first) || estimate_is_null(second)))
        compare_with_null(result, estimate_is_null(second) ? first : second, opcode == OP_EQUAL);
}

struct estimate *estimate_apply(struct pool *pool, const struct unit *unit, location_id location,
                                const struct estimate *first, const struct estimate *second)
{
    const struct operation *operation = unit_operation(unit, location);
    const struct type *type = unit_type_of(unit, operation->operands[0]);
    const struct type *result_type = unit_type_of(unit, operation->result);
    enum opcode opcode = operation->opcode;
    if (opcode == OP_CONVERT)
        return convert(pool, first, type, result_type);
    if (opcode == OP_POINTER_ADD)
        return add_to_pointer(pool, first, second);
    struct estimate *result = estimate_unknown(pool, result_type, first->sources | second->sources);
    bool is_logical = result->bits == 1 || (first->test && second->test);
    if (!is_logical && opcode != OP_ADD && opcode != OP_SUBTRACT)
        result->sources |= SOURCE_FORMULA;
    if (type->kind == TYPE_FLOAT || type->bits > 64 || opcode == OP_SELECT ||
        opcode == OP_REINTERPRET)
        return result;
    result->sum = sum_of(opcode, first->sum, second->sum);
    if (is_comparison(opcode) || (is_logical && opcode >= OP_AND && opcode <= OP_NOT)) {
        result->test = location;
        result->left = first;
        result->right = second;
    }
    if (type->kind == TYPE_POINTER)
        relate_pointers(result, opcode, first, second);
    else if (estimate_has_samples(first) && estimate_has_samples(second))
        try_corners(result, operation, type, first, second);
    if (is_logical && (opcode == OP_AND || opcode == OP_OR)) {
        absorb(result, first, opcode == OP_OR);
        absorb(result, second, opcode == OP_OR);
    }
    /* A block operation is checked as `size == 0 | valid`, and a size is seldom always 0. */
    if (opcode == OP_OR && !estimate_has_samples(first) &&
        unit_operation(unit, first->test)->opcode == OP_EQUAL && second->is_exact &&
        !second->low.value)
        result->low = second->low;
    result->is_own_counter =
        (opcode == OP_ADD || opcode == OP_SUBTRACT) && first->is_own_counter && second->is_exact;
    if (result->is_exact && !first->sum.atom && !second->sum.atom)
        result->sum = (struct sum){0, result->low.value};
    return result;
}

static void test_extent(struct estimate *result, const struct estimate *pointer,
                        const struct estimate *size)
{
    for (int corner = 0; corner < 4; corner++) {
        const struct sample *start = corner_of(pointer, corner & 1);
        const struct sample *length = corner_of(size, corner >> 1);
        uint64_t offset = (uint64_t)start->value;
        if (start->basis && length->basis)
            include(result, derive(start, length,
                                   offset <= pointer->extent &&
                                       (uint64_t)length->value <= pointer->extent - offset));
    }
    result->is_exact = pointer->is_exact && size->is_exact;
}

struct estimate *estimate_validity(struct pool *pool, const struct estimate *pointer,
                                   const struct estimate *size)
{
    struct estimate *result =
        estimate_unknown(pool, &truth, pointer->sources | (size ? size->sources : 0));
    /* A buffer that may be null usually comes with a length that is then 0. */
    bool counts_null = size && (size->is_exact || pointer->is_sure_fault);
    if (pointer->fault.basis && (counts_null || pointer->fault.value == FAULT_FREED)) {
        set_exact(result, pointer->fault, 0);
        result->is_exact = pointer->is_sure_fault;
    } else if (!size) {
        bool is_inside = pointer->is_exact && pointer->low.value;
        if (is_inside || (pointer->is_exact && !pointer->end.atom))
            set_exact(result, pointer->low, 0);
    } else if (pointer->extent) {
        test_extent(result, pointer, size);
    } else if (pointer->end.atom && pointer->end.atom == pointer->sum.atom + size->sum.atom &&
               pointer->end.offset < wrapping_add(pointer->sum.offset, size->sum.offset)) {
        set_exact(result, (struct sample){.basis = BASIS_ALWAYS}, 0);
    }
    return result;
}
