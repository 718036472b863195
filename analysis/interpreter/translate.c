/* Chooses the instruction for an operation. */
#include "analysis/interpreter/quick.h"

static enum quick_action for_integers(enum opcode opcode, bool is_signed)
{
    static const uint8_t actions[OPCODE_COUNT][2] = {
        [OP_ADD] = {QUICK_ADD, QUICK_ADD},
        [OP_SUBTRACT] = {QUICK_SUBTRACT, QUICK_SUBTRACT},
        [OP_MULTIPLY] = {QUICK_MULTIPLY, QUICK_MULTIPLY},
        [OP_DIVIDE] = {QUICK_DIVIDE, QUICK_DIVIDE_SIGNED},
        [OP_NEGATE] = {QUICK_NEGATE, QUICK_NEGATE},
        [OP_REMAINDER] = {QUICK_REMAINDER, QUICK_REMAINDER_SIGNED},
        [OP_AND] = {QUICK_AND, QUICK_AND},
        [OP_OR] = {QUICK_OR, QUICK_OR},
        [OP_XOR] = {QUICK_XOR, QUICK_XOR},
        [OP_NOT] = {QUICK_NOT, QUICK_NOT},
        [OP_SHIFT_LEFT] = {QUICK_SHIFT_LEFT, QUICK_SHIFT_LEFT},
        [OP_SHIFT_RIGHT] = {QUICK_SHIFT_RIGHT, QUICK_SHIFT_RIGHT_SIGNED},
        [OP_EQUAL] = {QUICK_EQUAL, QUICK_EQUAL},
        [OP_NOT_EQUAL] = {QUICK_NOT_EQUAL, QUICK_NOT_EQUAL},
        [OP_LESS] = {QUICK_LESS, QUICK_LESS_SIGNED},
        [OP_LESS_EQUAL] = {QUICK_LESS_EQUAL, QUICK_LESS_EQUAL_SIGNED},
        [OP_ADD_FITS] = {QUICK_GENERAL, QUICK_ADD_FITS},
        [OP_SUBTRACT_FITS] = {QUICK_GENERAL, QUICK_SUBTRACT_FITS},
        [OP_MULTIPLY_FITS] = {QUICK_GENERAL, QUICK_MULTIPLY_FITS},
    };
    return actions[opcode][is_signed] ? actions[opcode][is_signed] : QUICK_GENERAL;
}

static enum quick_action for_conversion(const struct type *from, const struct type *to)
{
    if (from->kind == to->kind && from->bits == to->bits)
        return QUICK_COPY;
    if (from->kind != TYPE_INTEGER || to->kind != TYPE_INTEGER)
        return QUICK_GENERAL;
    return from->is_signed ? QUICK_SIGN_EXTEND : QUICK_RESIZE;
}

static enum quick_action for_size(enum quick_action smallest, uint64_t size)
{
    bool is_common = size == 1 || size == 2 || size == 4 || size == 8;
    return is_common ? smallest + __builtin_ctzll(size) : QUICK_GENERAL;
}

static enum quick_action choose_action(const struct unit *unit, const struct operation *operation)
{
    const struct type *first = unit_type_of(unit, operation->operands[0]);
    const struct type *second = unit_type_of(unit, operation->operands[1]);
    const struct type *result = unit_type_of(unit, operation->result);
    if (operation->opcode == OP_CALL)
        return unit_function(unit, unit_callee(unit, operation))->entry ? QUICK_CALL
                                                                        : QUICK_GENERAL;
    if (operation->opcode == OP_RETURN)
        return QUICK_RETURN;
    if (first->bits > 64 || second->bits > 64 || result->bits > 64 || !operation->next)
        return QUICK_GENERAL;
    switch (operation->opcode) {
    case OP_NOTHING:
    case OP_LOOP:
    case OP_LABEL:
        return QUICK_SKIP;
    case OP_CONVERT:
        return for_conversion(first, result);
    case OP_REINTERPRET:
        return QUICK_COPY;
    case OP_SELECT:
        return QUICK_SELECT;
    case OP_POINTER_ADD:
        return QUICK_POINTER_ADD;
    case OP_VALID:
        return QUICK_VALID;
    case OP_INITIALISED:
        return QUICK_INITIALISED;
    case OP_LOAD:
        return for_size(QUICK_LOAD_1, result->size);
    case OP_STORE:
        return for_size(QUICK_STORE_1, second->size);
    case OP_BRANCH:
        return operation->otherwise ? QUICK_BRANCH : QUICK_GENERAL;
    case OP_ASSUME:
    case OP_CHECK:
        return QUICK_REQUIRE;
    default:
        if (first->kind == TYPE_POINTER && operation->opcode == OP_EQUAL)
            return QUICK_POINTER_EQUAL;
        if (first->kind == TYPE_POINTER && operation->opcode == OP_NOT_EQUAL)
            return QUICK_POINTER_NOT_EQUAL;
        return first->kind == TYPE_INTEGER ? for_integers(operation->opcode, first->is_signed)
                                           : QUICK_GENERAL;
    }
}

static bool is_observed(const struct interpreter *machine, location_id location)
{
    return machine->is_observed && machine->is_observed[location];
}

static void set_targets(struct interpreter *machine, struct instruction *instruction,
                        const struct operation *decision)
{
    instruction->when_set = decision->next ? &machine->code[decision->next] : NULL;
    instruction->when_clear = decision->otherwise ? &machine->code[decision->otherwise] : NULL;
}

void quick_translate(struct interpreter *machine, location_id location)
{
    const struct unit *unit = machine->unit;
    const struct operation *operation = unit_operation(unit, location);
    variable_id moved = operation->opcode == OP_LOAD ? operation->result : operation->operands[1];
    struct instruction *instruction = &machine->code[location];
    *instruction = (struct instruction){
        .action = is_observed(machine, location) ? QUICK_GENERAL : choose_action(unit, operation),
        .spare_bits = (uint8_t)(64 - unit_type_of(unit, operation->operands[0])->bits),
        .moves_address = unit_type_of(unit, moved)->bits == unit->header.pointer_bits,
        .extra =
            operation->opcode == OP_CALL ? unit_callee(unit, operation) : operation->operands[2],
        .mask = (uint64_t)wide_mask(unit_type_of(unit, operation->result)->bits),
        .first = &machine->values[operation->operands[0]],
        .second = &machine->values[operation->operands[1]],
        .result = &machine->values[operation->result],
        .next = &machine->code[operation->next]};

    const struct operation *following = unit_operation(unit, operation->next);
    bool decides = following->opcode >= OP_BRANCH && following->opcode <= OP_CHECK;
    if (operation->opcode == OP_BRANCH)
        set_targets(machine, instruction, operation);
    else if (decides && following->operands[0] == operation->result &&
             !is_observed(machine, operation->next))
        set_targets(machine, instruction, following);

    machine->reached_count += !machine->is_reached[location];
    machine->is_reached[location] = true;
}
