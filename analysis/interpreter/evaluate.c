/* Operations on values, with what their results point into and depend on. */
#include "analysis/interpreter/arithmetic.h"
#include "analysis/interpreter/machine.h"

struct operands {
    const struct operation *operation;
    const struct type *type; /* of the first */
    struct value first, second;
};

static const struct object *object_of(const struct interpreter *machine, instance_id instance)
{
    return unit_object(machine->unit, machine->memory.instances[instance].object);
}

static struct value as_number(const struct interpreter *machine, struct value pointer)
{
    if (pointer.instance == machine->memory.foreign ||
        machine->memory.instances[pointer.instance].callers_block)
        pointer.instance = 0;
    return pointer;
}

struct value evaluate_as_pointer(struct interpreter *machine, struct value number)
{
    const struct memory *memory = &machine->memory;
    if (number.taint & TAINT_LAYOUT) {
        if (!number.instance ||
            memory_offset(memory, number) > memory->instances[number.instance].size) {
            number.instance = number.low ? memory_find(memory, number.low) : 0;
            machine->steps += number.low ? memory->count / 8 : 0;
        }
        number.taint = number.instance || !number.low ? taint_without_layout(number.taint)
                                                      : number.taint | TAINT_UNMODELLED;
    }
    if (!number.instance && number.low && number.taint)
        number.instance = caller_instance(machine, number.low);
    return number;
}

static struct value convert(struct interpreter *machine, const struct type *from,
                            const struct type *to, struct value value)
{
    if (from->kind == TYPE_POINTER)
        return to->kind == TYPE_POINTER ? value : as_number(machine, value);
    if (to->kind == TYPE_POINTER)
        return evaluate_as_pointer(machine, value);
    struct value result =
        value_of(arithmetic_convert(from, to, value_bits(value)), value.instance, value.taint);
    bool widens_fragment = from->bits < machine->unit->header.pointer_bits && to->bits > from->bits;
    if (value.instance && (widens_fragment || to->kind != from->kind))
        result.taint = taint_join(result.taint, TAINT_LAYOUT | machine->location);
    return result;
}

static bool is_comparison(enum opcode opcode)
{
    return opcode >= OP_EQUAL && opcode <= OP_LESS_EQUAL;
}

static bool is_constant(const struct interpreter *machine, variable_id variable)
{
    return unit_variable(machine->unit, variable)->storage == STORAGE_CONSTANT;
}

/* Whether this operand settles the result, whatever the other one is. */
static bool absorbs(const struct operands *operands, struct value value)
{
    if (value.shadow || operands->type->kind != TYPE_INTEGER)
        return false;
    switch (operands->operation->opcode) {
    case OP_AND:
    case OP_MULTIPLY:
        return !value_bits(value);
    case OP_OR:
        return value_bits(value) == wide_mask(operands->type->bits);
    default:
        return false;
    }
}

static taint joint_taint(const struct interpreter *machine, const struct operands *operands)
{
    taint first = operands->first.taint, second = operands->second.taint;
    taint mark = taint_join(first, second);
    const struct operation *operation = operands->operation;
    if (!first != !second && is_comparison(operation->opcode) &&
        !is_constant(machine, operation->operands[first ? 1 : 0]))
        mark |= TAINT_RELATES;
    return mark;
}

enum address_outcome {
    ADDRESS_KEPT,     /* still the address plus a fixed amount */
    ADDRESS_CANCELS,  /* the same wherever the object lies */
    ADDRESS_SCRAMBLED /* neither */
};

static enum address_outcome combine_with_number(const struct operands *operands, bool is_first,
                                                wide_bits alignment, bool is_whole)
{
    wide_bits number = value_bits(is_first ? operands->second : operands->first);
    bool are_equal = value_bits(operands->first) == value_bits(operands->second);
    switch (operands->operation->opcode) {
    case OP_ADD:
        return ADDRESS_KEPT;
    case OP_SUBTRACT:
        return is_first ? ADDRESS_KEPT : ADDRESS_SCRAMBLED;
    case OP_AND:
        if (number < alignment)
            return ADDRESS_CANCELS;
        return (~number & wide_mask(operands->type->bits)) < alignment ? ADDRESS_KEPT
                                                                       : ADDRESS_SCRAMBLED;
    case OP_OR:
    case OP_XOR:
        return number < alignment ? ADDRESS_KEPT : ADDRESS_SCRAMBLED;
    case OP_REMAINDER:
        return is_first && number && alignment % number == 0 ? ADDRESS_CANCELS : ADDRESS_SCRAMBLED;
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        return is_whole && !are_equal ? ADDRESS_CANCELS : ADDRESS_SCRAMBLED;
    case OP_LESS:
    case OP_LESS_EQUAL:
        return is_whole && !number && !operands->type->is_signed ? ADDRESS_CANCELS
                                                                 : ADDRESS_SCRAMBLED;
    default:
        return ADDRESS_SCRAMBLED;
    }
}

static enum address_outcome combine_addresses(const struct interpreter *machine,
                                              const struct operands *operands)
{
    struct value first = operands->first, second = operands->second;
    enum opcode opcode = operands->operation->opcode;
    bool is_equality = opcode == OP_EQUAL || opcode == OP_NOT_EQUAL;
    bool are_equal = value_bits(first) == value_bits(second);
    bool is_whole = operands->type->bits >= machine->unit->header.pointer_bits;
    if (is_equality && are_equal && first.instance == second.instance)
        return ADDRESS_CANCELS;
    if ((first.taint | second.taint) & TAINT_LAYOUT)
        return ADDRESS_SCRAMBLED;
    if (!first.instance || !second.instance) {
        uint32_t alignment = object_of(machine, first.instance | second.instance)->alignment;
        return combine_with_number(operands, first.instance, MAX(alignment, 1), is_whole);
    }
    if (first.instance != second.instance)
        return is_equality && is_whole && !are_equal ? ADDRESS_CANCELS : ADDRESS_SCRAMBLED;
    bool cancels = opcode == OP_SUBTRACT || is_equality || (is_whole && is_comparison(opcode));
    return cancels ? ADDRESS_CANCELS : ADDRESS_SCRAMBLED;
}

static void disguise(struct interpreter *machine, instance_id instance)
{
    if (instance > machine->memory.foreign)
        machine->memory.instances[instance].is_disguised = true;
}

static struct value compute(struct interpreter *machine, const struct operands *operands)
{
    struct value first = operands->first, second = operands->second;
    wide_bits bits = arithmetic_apply(operands->operation, operands->type, value_bits(first),
                                      value_bits(second));
    if (!(first.shadow | second.shadow) || absorbs(operands, first) || absorbs(operands, second))
        return value_of(bits, 0, 0);
    taint mark = joint_taint(machine, operands);
    instance_id instance = first.instance ? first.instance : second.instance;
    if (!instance)
        return value_of(bits, 0, mark);
    enum address_outcome outcome = combine_addresses(machine, operands);
    if (outcome != ADDRESS_SCRAMBLED)
        return value_of(bits, outcome == ADDRESS_KEPT ? instance : 0, taint_without_layout(mark));
    enum opcode opcode = operands->operation->opcode;
    bool is_test = opcode >= OP_EQUAL && opcode <= OP_MULTIPLY_FITS;
    if (!is_test) {
        disguise(machine, first.instance);
        disguise(machine, second.instance);
    }
    return value_of(bits, is_test ? 0 : instance,
                    taint_join(mark, TAINT_LAYOUT | machine->location));
}

static bool is_literal(const struct interpreter *machine, instance_id instance)
{
    return object_of(machine, instance)->flags & OBJECT_LITERAL;
}

static bool is_before(const struct interpreter *machine, struct value first, struct value second)
{
    if (!first.instance || first.instance != second.instance)
        return first.low < second.low;
    uint32_t bits = machine->unit->header.pointer_bits;
    return wide_sign_extend(memory_offset(&machine->memory, first), bits) <
           wide_sign_extend(memory_offset(&machine->memory, second), bits);
}

static struct value relate_pointers(const struct interpreter *machine,
                                    const struct operands *operands)
{
    struct value first = as_number(machine, operands->first);
    struct value second = as_number(machine, operands->second);
    taint mark = joint_taint(machine, operands);
    bool is_same = first.instance == second.instance;
    bool is_equal = is_same && first.low == second.low;
    bool has_null = (!first.instance && !first.low) || (!second.instance && !second.low);
    /* Beside an outside pointer, the order is the outside's doing. */
    bool has_foreign =
        first.instance != operands->first.instance || second.instance != operands->second.instance;
    taint by_layout = taint_join(mark, TAINT_UNMODELLED | machine->location);
    taint order = is_same || has_null || has_foreign ? mark : by_layout;
    if (!is_same && is_literal(machine, first.instance) && is_literal(machine, second.instance))
        mark = by_layout;
    switch (operands->operation->opcode) {
    case OP_EQUAL:
        return value_of(is_equal, 0, mark);
    case OP_NOT_EQUAL:
        return value_of(!is_equal, 0, mark);
    case OP_LESS:
        return value_of(is_before(machine, first, second), 0, order);
    case OP_LESS_EQUAL:
        return value_of(!is_before(machine, second, first), 0, order);
    case OP_SAME_OBJECT:
        return value_of(is_same, 0, joint_taint(machine, operands));
    default:
        if (!second.instance)
            return value_of(first.low - second.low, first.instance, mark);
        return value_of(first.low - second.low, 0, is_same || has_foreign ? mark : by_layout);
    }
}

static struct value add_to_pointer(struct interpreter *machine, struct value pointer,
                                   struct value bytes)
{
    uint64_t address = (pointer.low + bytes.low) & machine->memory.address_mask;
    return value_of(address, pointer.instance,
                    taint_join(pointer.taint, number_taint(bytes, machine->location)));
}

static struct value select_value(const struct interpreter *machine,
                                 const struct operation *operation)
{
    struct value condition = machine->values[operation->operands[0]];
    struct value result = machine->values[operation->operands[condition.low ? 1 : 2]];
    result.taint = taint_join(result.taint, number_taint(condition, machine->location));
    return result;
}

static struct value is_function(const struct interpreter *machine, struct value pointer)
{
    bool is_known = object_of(machine, pointer.instance)->kind == OBJECT_FUNCTION &&
                    !memory_offset(&machine->memory, pointer);
    return value_of(is_known || pointer.instance == machine->memory.foreign, 0, pointer.taint);
}

struct value evaluate(struct interpreter *machine, const struct operation *operation)
{
    struct operands operands = {operation, unit_type_of(machine->unit, operation->operands[0]),
                                machine->values[operation->operands[0]],
                                machine->values[operation->operands[1]]};
    switch (operation->opcode) {
    case OP_CONVERT:
        return convert(machine, operands.type, unit_type_of(machine->unit, operation->result),
                       operands.first);
    case OP_REINTERPRET:
        return operands.first;
    case OP_SELECT:
        return select_value(machine, operation);
    case OP_POINTER_ADD:
        return add_to_pointer(machine, operands.first, operands.second);
    case OP_IS_FUNCTION:
        return is_function(machine, operands.first);
    default:
        return operands.type->kind == TYPE_POINTER ? relate_pointers(machine, &operands)
                                                   : compute(machine, &operands);
    }
}
