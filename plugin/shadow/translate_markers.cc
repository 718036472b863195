/* The checks that markers stand for. */
#include "plugin/shadow/annotations.h"
#include "plugin/shadow/translate.h"

#include <cmath>

namespace vouch
{

static variable_id lowest_like(variable_id model)
{
    return number_like(model, (wide_bits)1 << (shape_of(model).bits - 1));
}

static variable_id is_not_negative(variable_id value)
{
    return shape_of(value).is_signed ? test(OP_LESS_EQUAL, number_like(value, 0), value)
                                     : truth(true);
}

/* Whether 0 <= value and value `relation` limit, for an unsigned limit of any width. */
static variable_id is_in_range(variable_id value, opcode relation, variable_id limit)
{
    type shape = shape_of(value);
    variable_id has_sign = is_not_negative(value);
    bool limit_fits = is_constant(limit) &&
                      (wide_bits)constant_value(limit) <= wide_mask(shape.bits - shape.is_signed);
    if (!limit_fits)
        value = converted(value, integer_type(MAX(shape.bits, shape_of(limit).bits), false));
    return combine(OP_AND, has_sign, test(relation, value, limit));
}

static void check_division(const site &place, variable_id dividend, variable_id divisor)
{
    emit_check(CHECK_DIVISION, place, test(OP_NOT_EQUAL, divisor, number_like(divisor, 0)),
               dividend, divisor);
    if (!shape_of(dividend).is_signed || (is_constant(divisor) && constant_value(divisor) != -1))
        return;
    variable_id is_above = test(OP_NOT_EQUAL, dividend, lowest_like(dividend));
    if (is_constant(is_above) && constant_value(is_above))
        return;
    variable_id fits =
        combine(OP_OR, is_above, test(OP_NOT_EQUAL, divisor, number_like(divisor, -1)));
    emit_check(CHECK_OVERFLOW, place, fits, dividend, divisor);
}

static void check_shift(const site &place, tree type, variable_id value, variable_id count)
{
    uint32_t bits = shape_of(value).bits;
    emit_check(CHECK_SHIFT, place, is_in_range(count, OP_LESS, word(bits)), value, count);
    if (place.code != LSHIFT_EXPR || TYPE_OVERFLOW_WRAPS(type))
        return;
    emit_check(CHECK_SHIFT, place, is_not_negative(value), value, count, CHECK_GCC_DEFINES);
    variable_id highest = combine(OP_SHIFT_RIGHT, number_like(value, wide_mask(bits - 1)), count);
    variable_id fits = test(OP_LESS_EQUAL, value, highest);
    variable_id lowest = combine(OP_SHIFT_RIGHT, lowest_like(value), count);
    emit_check(CHECK_OVERFLOW, place, combine(OP_AND, fits, test(OP_LESS_EQUAL, lowest, value)),
               value, count, CHECK_GCC_DEFINES);
}

static void check_float_conversion(const site &place, tree type, variable_id value)
{
    int magnitude = TYPE_PRECISION(type) - !TYPE_UNSIGNED(type);
    int digits = shape_of(value).bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    double end = std::ldexp(1, magnitude), lowest = TYPE_UNSIGNED(type) ? 0 : -end;
    /* A fraction below the lowest integer is cut off, where the format has such fractions. */
    variable_id is_above = TYPE_UNSIGNED(type) || magnitude < digits
                               ? test(OP_LESS, float_like(value, lowest - 1), value)
                               : test(OP_LESS_EQUAL, float_like(value, lowest), value);
    variable_id fits = combine(OP_AND, is_above, test(OP_LESS, value, float_like(value, end)));
    emit_check(CHECK_FLOAT_CONVERSION, place, fits, value);
}

static void check_operation(const site &place, tree type, variable_id a, variable_id b)
{
    switch (place.code) {
    case PLUS_EXPR:
        return emit_check(CHECK_OVERFLOW, place, test(OP_ADD_FITS, a, b), a, b);
    case MINUS_EXPR:
        return emit_check(CHECK_OVERFLOW, place, test(OP_SUBTRACT_FITS, a, b), a, b);
    case MULT_EXPR:
        return emit_check(CHECK_OVERFLOW, place, test(OP_MULTIPLY_FITS, a, b), a, b);
    case NEGATE_EXPR:
    case ABS_EXPR:
        return emit_check(CHECK_OVERFLOW, place, test(OP_NOT_EQUAL, a, lowest_like(a)), a);
    case TRUNC_DIV_EXPR:
    case TRUNC_MOD_EXPR:
        return check_division(place, a, b);
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
        return check_shift(place, type, a, b);
    case FIX_TRUNC_EXPR:
        return check_float_conversion(place, type, a);
    default:
        return emit_check(CHECK_POINTER_COMPARE, place, test(OP_SAME_OBJECT, a, b), a, b);
    }
}

static void leave_undecided(const site &place, const std::string &construct)
{
    bool divides = place.code == TRUNC_DIV_EXPR || place.code == TRUNC_MOD_EXPR;
    if (divides)
        emit_undecided(CHECK_DIVISION, place, construct);
    if (place.code == LSHIFT_EXPR || place.code == RSHIFT_EXPR)
        emit_undecided(CHECK_SHIFT, place, construct);
    if (place.code != RSHIFT_EXPR)
        emit_undecided(place.code == FIX_TRUNC_EXPR ? CHECK_FLOAT_CONVERSION : CHECK_OVERFLOW,
                       place, construct);
}

/* The marker's last operand is a null pointer to the operation's type, which a discarded marker
   would otherwise lose. */
static void translate_operation(const site &place, tree target, std::vector<tree> operands)
{
    tree type = TREE_TYPE(TREE_TYPE(operands.back()));
    operands.pop_back();
    std::string obstacle = unmodelled_part(type, operands);
    if (!obstacle.empty()) {
        leave_undecided(place, obstacle);
        std::for_each(operands.begin(), operands.end(), let_operand_escape);
        return store_unmodelled(target, obstacle);
    }
    variable_id a = value_of(operands[0]), b = operands.size() > 1 ? value_of(operands[1]) : 0;
    check_operation(place, type, a, b);
    store(target, apply(place.code, type_for(type), a, b));
}

static void check_subscript(const site &place, variable_id index, variable_id count)
{
    variable_id holds = is_in_range(index, place.allows_end ? OP_LESS_EQUAL : OP_LESS, count);
    emit_check(CHECK_BOUNDS, place, holds, index, count);
}

static void check_block(const site &place, const std::vector<tree> &operands)
{
    variable_id size = converted(value_of(operands[0]), word_type());
    variable_id offset = converted(value_of(operands[1]), word_type());
    variable_id whole = converted(value_of(operands[2]), word_type());
    variable_id room = combine(OP_SUBTRACT, whole, offset);
    variable_id starts_inside = test(OP_LESS_EQUAL, offset, whole);
    emit_check(CHECK_BOUNDS, place, combine(OP_AND, starts_inside, test(OP_LESS_EQUAL, size, room)),
               combine(OP_ADD, offset, size), whole, CHECK_IN_BYTES);
}

static void translate_either(const site &place, tree target, variable_id first, variable_id second)
{
    label_id same = new_label(), different = new_label();
    variable_id result = temporary(type_of(first));
    assign(result, second);
    if (shape_of(first).kind == TYPE_FLOAT) {
        first = reinterpreted(first, integer_type(shape_of(first).bits, false));
        second = reinterpreted(second, type_of(first));
    }
    emit_branch(test(OP_EQUAL, first, second), same, different, BRANCH_INTERNAL);
    define_label(different);
    let_escape(first);
    let_escape(second);
    assign(result, unmodelled(type_of(result), unit_string(the_unit, place.subject)));
    define_label(same);
    store(target, result);
}

static void pass_on(tree target, tree operand)
{
    if (!target)
        return;
    if (is_scalar_type(TREE_TYPE(operand)))
        store(target, value_of(operand));
    else
        store_from(target, address_of_value(operand), size_of(operand));
}

/* Markers that yield their first operand, and say something about it. */
static void translate_remark(marker_kind kind, const site &place, tree target, tree operand)
{
    pass_on(target, operand);
    if (!target || kind < MARK_ACCESS)
        return;
    remark known = TREE_CODE(operand) == SSA_NAME ? body.remarks[operand] : remark{};
    known.place = place;
    known.is_access = kind == MARK_ACCESS;
    known.is_bounded = kind == MARK_INDEX || (kind == MARK_ACCESS && known.is_bounded);
    body.remarks[target] = known;
}

void translate_marker(gcall *call)
{
    marker_kind kind = (marker_kind)tree_to_uhwi(gimple_call_arg(call, 0));
    site place = site_at(gimple_call_arg(call, 1));
    tree target = gimple_call_lhs(call);
    std::vector<tree> operands;
    for (unsigned index = MARKER_FIRST_OPERAND; index < gimple_call_num_args(call); index++)
        operands.push_back(gimple_call_arg(call, index));
    if (place.where.line)
        code.here = place.where;
    switch (kind) {
    case MARK_STATEMENT:
        code.statement = code.here;
        if (!operands.empty())
            pass_declaration(tree_to_uhwi(operands[0]));
        return;
    case MARK_LOOP: {
        /* They only serve to word invariants, and listing all would take quadratic space. */
        const size_t most_globals = 256;
        std::vector<variable_id> names = names_in_scope(place.where, most_globals);
        return set_arguments(emit(OP_LOOP), names);
    }
    case MARK_OPERATION:
        return translate_operation(place, target, operands);
    case MARK_INDEX: {
        variable_id index = value_of(operands[0]);
        check_subscript(place, index, value_of(operands[1]));
        return translate_remark(kind, place, target, operands[0]);
    }
    case MARK_BLOCK:
        check_block(place, operands);
        return pass_on(target, operands[0]);
    case MARK_LENGTH: {
        variable_id length = value_of(operands[0]);
        return emit_check(CHECK_ARRAY_LENGTH, place, test(OP_LESS, number_like(length, 0), length),
                          length);
    }
    case MARK_KEEP:
        if (is_scalar_type(TREE_TYPE(operands[0])))
            value_of(operands[0]);
        return;
    case MARK_EITHER: {
        variable_id first = value_of(operands[0]);
        return translate_either(place, target, first, value_of(operands[1]));
    }
    case MARK_UNMODELLED:
        std::for_each(operands.begin(), operands.end(), let_operand_escape);
        if (target)
            return store_unmodelled(target, unit_string(the_unit, place.subject));
        return unmodelled_state(unit_string(the_unit, place.subject));
    case MARK_ORDER:
        body.remarks[target].is_internal = true;
        return store(target,
                     arbitrary(bit_type(), (origin)tree_to_uhwi(operands[0]), place.subject));
    case MARK_UNDECIDED:
        return leave_undecided(place, "an undefined constant operation that may not be evaluated");
    case MARK_OPAQUE:
        return give_up(unit_string(the_unit, place.subject));
    case MARK_ANNOTATION:
        return translate_annotation(tree_to_uhwi(operands[0]), tree_to_uhwi(operands[1]));
    case MARK_FOLDED:
        return;
    default:
        return translate_remark(kind, place, target, operands[0]);
    }
}

} // namespace vouch
