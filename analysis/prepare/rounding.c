/* Operations round to nearest. In a unit that can change the mode, their results are not modelled.
 */
#include "analysis/prepare/preparation.h"

static bool may_round(const struct unit *unit, const struct operation *operation)
{
    const struct type *result = unit_type_of(unit, operation->result);
    const struct type *operand = unit_type_of(unit, operation->operands[0]);
    if (result->kind != TYPE_FLOAT)
        return false;
    switch (operation->opcode) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_DIVIDE:
    case OP_SQUARE_ROOT:
        return true;
    case OP_ROUND:
        return operation->detail == ROUND_NEAREST_EVEN;
    case OP_CONVERT:
        return operand->kind != TYPE_FLOAT || operand->bits > result->bits;
    default:
        return false;
    }
}

void allow_for_rounding_modes(struct preparation *preparation)
{
    struct unit *unit = preparation->unit;
    if (!unit_find_function(unit, "fesetround") && !unit_find_function(unit, "fesetenv") &&
        !unit_find_function(unit, "feupdateenv"))
        return;
    string_id construct = unit_add_string(unit, "a changed rounding mode");
    FOR_EACH(struct operation, operation, unit->operations)
        if (may_round(unit, operation))
            *operation = (struct operation){.opcode = OP_UNMODELLED,
                                            .result = operation->result,
                                            .text = construct,
                                            .next = operation->next,
                                            .position = operation->position};
}
