#include "analysis/smt/gates.h"

enum {
    GATES_PER_ADDER_BIT = 3
};

static uint64_t multiplier_rows(const struct terms *terms, term_id factor, uint64_t width)
{
    if (!term_is_constant(terms, factor))
        return width / 2;
    wide_bits value = term_value(terms, factor);
    return (uint64_t)__builtin_popcountll((uint64_t)value) +
           (uint64_t)__builtin_popcountll((uint64_t)(value >> 64)) - 1;
}

uint64_t gate_count(const struct terms *terms, term_id term)
{
    struct term node = term_get(terms, term);
    uint64_t width =
        MAX(node.width, node.op == TERM_SELECT ? 0 : term_width(terms, node.operands[0]));
    uint64_t adder = GATES_PER_ADDER_BIT * width;
    switch (node.op) {
    case TERM_CONSTANT:
    case TERM_NOT:
    case TERM_EXTEND:
    case TERM_EXTRACT:
    case TERM_CONCAT:
        return 0;
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_ADD_FITS:
    case TERM_SUBTRACT_FITS:
        return adder;
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
        return 2 * adder;
    case TERM_MULTIPLY:
    case TERM_MULTIPLY_FITS:
        return adder * multiplier_rows(terms, node.operands[1], width);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
    case TERM_FLOAT_MULTIPLY:
        return adder * width;
    case TERM_FLOAT_DIVIDE:
    case TERM_FLOAT_SQUARE_ROOT:
        return 4 * adder * width;
    case TERM_FLOAT_ADD:
    case TERM_FLOAT_SUBTRACT:
    case TERM_FLOAT_ROUND:
    case TERM_FLOAT_RESIZE:
    case TERM_FLOAT_FROM_INTEGER:
    case TERM_FLOAT_TO_INTEGER:
        return 16 * adder;
    default:
        return node.op == TERM_IF ? node.width : width;
    }
}
