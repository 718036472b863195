#include "analysis/term/semantics.h"

bool semantics_is_arithmetic(const struct unit *unit, const struct operation *operation)
{
    if (operation->opcode < OP_ADD || operation->opcode > OP_ROUND)
        return false;
    for (int index = 0; index < 3; index++)
        if (unit_type_of(unit, operation->operands[index])->kind == TYPE_POINTER)
            return false;
    return unit_type_of(unit, operation->result)->kind != TYPE_POINTER;
}

static term_id convert(struct terms *terms, term_id value, const struct type *from,
                       const struct type *to)
{
    if (from->kind == TYPE_INTEGER && to->kind == TYPE_INTEGER)
        return term_resize(terms, value, to->bits, from->is_signed);
    if (from->kind == TYPE_INTEGER)
        return term_float(terms, TERM_FLOAT_FROM_INTEGER, to->bits, value, NO_TERM,
                          from->is_signed);
    if (to->kind == TYPE_INTEGER)
        return term_float(terms, TERM_FLOAT_TO_INTEGER, to->bits, value, NO_TERM, to->is_signed);
    if (from->bits == to->bits)
        return value;
    return term_float(terms, TERM_FLOAT_RESIZE, to->bits, value, NO_TERM, 0);
}

static term_id float_result(struct terms *terms, const struct operation *operation, term_id left,
                            term_id right)
{
    uint32_t width = term_width(terms, left);
    switch (operation->opcode) {
    case OP_ADD:
        return term_float(terms, TERM_FLOAT_ADD, width, left, right, 0);
    case OP_SUBTRACT:
        return term_float(terms, TERM_FLOAT_SUBTRACT, width, left, right, 0);
    case OP_MULTIPLY:
        return term_float(terms, TERM_FLOAT_MULTIPLY, width, left, right, 0);
    case OP_DIVIDE:
        return term_float(terms, TERM_FLOAT_DIVIDE, width, left, right, 0);
    case OP_NEGATE:
        return term_xor(terms, left, term_constant(terms, width, (wide_bits)1 << (width - 1)));
    case OP_EQUAL:
        return term_float(terms, TERM_FLOAT_EQUAL, 1, left, right, 0);
    case OP_NOT_EQUAL:
        return term_not(terms, term_float(terms, TERM_FLOAT_EQUAL, 1, left, right, 0));
    case OP_LESS:
        return term_float(terms, TERM_FLOAT_LESS, 1, left, right, 0);
    case OP_LESS_EQUAL:
        return term_float(terms, TERM_FLOAT_LESS_EQUAL, 1, left, right, 0);
    case OP_SQUARE_ROOT:
        return term_float(terms, TERM_FLOAT_SQUARE_ROOT, width, left, NO_TERM, 0);
    default:
        return term_float(terms, TERM_FLOAT_ROUND, width, left, NO_TERM, operation->detail);
    }
}

static term_id integer_result(struct terms *terms, enum opcode opcode, term_id left, term_id right,
                              bool is_signed)
{
    switch (opcode) {
    case OP_ADD:
        return term_add(terms, left, right);
    case OP_SUBTRACT:
        return term_subtract(terms, left, right);
    case OP_MULTIPLY:
        return term_multiply(terms, left, right);
    case OP_DIVIDE:
        return term_divide(terms, left, right, is_signed);
    case OP_NEGATE:
        return term_negate(terms, left);
    case OP_REMAINDER:
        return term_remainder(terms, left, right, is_signed);
    case OP_AND:
        return term_and(terms, left, right);
    case OP_OR:
        return term_or(terms, left, right);
    case OP_XOR:
        return term_xor(terms, left, right);
    case OP_NOT:
        return term_not(terms, left);
    case OP_SHIFT_LEFT:
        return term_shift_left(terms, left, right);
    case OP_SHIFT_RIGHT:
        return term_shift_right(terms, left, right, is_signed);
    case OP_EQUAL:
        return term_equal(terms, left, right);
    case OP_NOT_EQUAL:
        return term_not(terms, term_equal(terms, left, right));
    case OP_LESS:
        return term_less(terms, left, right, is_signed);
    case OP_LESS_EQUAL:
        return term_less_equal(terms, left, right, is_signed);
    case OP_ADD_FITS:
        return term_fits(terms, TERM_ADD_FITS, left, right, is_signed);
    case OP_SUBTRACT_FITS:
        return term_fits(terms, TERM_SUBTRACT_FITS, left, right, is_signed);
    default:
        return term_fits(terms, TERM_MULTIPLY_FITS, left, right, is_signed);
    }
}

term_id semantics_result(struct terms *terms, const struct unit *unit,
                         const struct operation *operation, const term_id operands[3])
{
    const struct type *type = unit_type_of(unit, operation->operands[0]);
    if (operation->opcode == OP_CONVERT)
        return convert(terms, operands[0], type, unit_type_of(unit, operation->result));
    if (operation->opcode == OP_REINTERPRET)
        return operands[0];
    if (operation->opcode == OP_SELECT)
        return term_if(terms, operands[0], operands[1], operands[2]);
    term_id right = operation->operands[1] ? operands[1] : NO_TERM;
    if (type->kind == TYPE_FLOAT)
        return float_result(terms, operation, operands[0], right);
    return integer_result(terms, operation->opcode, operands[0], right, type->is_signed);
}
