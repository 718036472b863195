/* Operations on memory. */
#include "analysis/interpreter/choices.h"
#include "analysis/interpreter/machine.h"

enum {
    BYTES_PER_STEP = 16 /* what a block operation is charged */
};

static struct value operand(const struct interpreter *machine, const struct operation *operation,
                            int index)
{
    return machine->values[operation->operands[index]];
}

static bool is_in_sight(struct interpreter *machine, struct value pointer)
{
    if (pointer.instance == machine->memory.foreign)
        machine_end(machine, RUN_OUT_OF_SIGHT, 0, pointer.taint);
    return !machine->is_over;
}

/* Ends the run unless the bytes can be touched. */
static bool can_touch(struct interpreter *machine, struct value pointer, uint64_t size, taint mark)
{
    if (is_in_sight(machine, pointer) && !memory_is_valid(&machine->memory, pointer, size))
        machine_end(machine, RUN_UNDEFINED, 0, taint_join(pointer.taint, mark));
    return !machine->is_over;
}

static bool can_afford(struct interpreter *machine, uint64_t size, uint64_t steps)
{
    uint64_t steps_left = machine->step_limit - MIN(machine->steps, machine->step_limit);
    if (size > machine->memory_limit / 4 || steps > steps_left)
        machine_end(machine, RUN_EXHAUSTED, 0, 0);
    else
        machine->steps += steps;
    return !machine->is_over;
}

/* With another place or size, the write could have hit any of the object's bytes, or missed. */
static void blur(struct interpreter *machine, struct value pointer, taint mark)
{
    mark = taint_join(pointer.taint, mark);
    if (mark && machine->memory.instances[pointer.instance].is_live)
        memory_lay_blanket(&machine->memory, pointer.instance, mark);
}

static void load(struct interpreter *machine, const struct operation *operation)
{
    const struct type *type = unit_type_of(machine->unit, operation->result);
    struct value pointer = operand(machine, operation, 0);
    if (!can_touch(machine, pointer, type->size, 0))
        return;
    struct value value = memory_load(&machine->memory, pointer, type->size, machine->location);
    value = value_of(value_bits(value) & wide_mask(type->bits), value.instance,
                     taint_join(value.taint, pointer.taint));
    machine->values[operation->result] =
        type->kind == TYPE_POINTER ? evaluate_as_pointer(machine, value) : value;
}

static void store(struct interpreter *machine, const struct operation *operation)
{
    uint64_t size = unit_type_of(machine->unit, operation->operands[1])->size;
    struct value pointer = operand(machine, operation, 0), value = operand(machine, operation, 1);
    if (!can_touch(machine, pointer, size, 0))
        return;
    if (value.instance == machine->memory.foreign)
        value.instance = 0;
    memory_store(&machine->memory, pointer, size, value);
    blur(machine, pointer, 0);
}

static void scramble(struct interpreter *machine, struct value pointer, uint64_t size)
{
    static const struct type byte = {.size = 1, .kind = TYPE_INTEGER, .bits = 8};
    for (uint64_t index = 0; index < size && !machine->is_over; index++, pointer.low++)
        memory_store(&machine->memory, pointer, 1, choices_take(machine, &byte));
}

static void write_block(struct interpreter *machine, const struct operation *operation)
{
    enum opcode opcode = operation->opcode;
    struct value pointer = operand(machine, operation, 0), source = operand(machine, operation, 1);
    struct value size = operand(machine, operation, opcode == OP_SCRAMBLE ? 1 : 2);
    taint mark = number_taint(size, machine->location);
    if (size.low) {
        uint64_t steps = opcode == OP_SCRAMBLE ? size.low : size.low / BYTES_PER_STEP;
        if (!can_touch(machine, pointer, size.low, mark) ||
            (opcode == OP_COPY && !can_touch(machine, source, size.low, mark)) ||
            !can_afford(machine, size.low, steps))
            return;
        if (opcode == OP_COPY)
            memory_copy(&machine->memory, pointer, source, size.low);
        else if (opcode == OP_FILL)
            memory_fill(&machine->memory, pointer, size.low, source);
        else
            scramble(machine, pointer, size.low);
    }
    blur(machine, pointer, opcode == OP_COPY ? taint_join(mark, source.taint) : mark);
}

static void allocate(struct interpreter *machine, const struct operation *operation)
{
    struct memory *memory = &machine->memory;
    if (memory->deaths >= machine->deaths_before_collection)
        reach_collect(machine);
    struct value size = operand(machine, operation, 0);
    instance_id id = memory_allocate(memory, operation->detail, size.low);
    struct instance *instance = &memory->instances[id];
    instance->size_taint = number_taint(size, machine->location);
    if (unit_object(machine->unit, operation->detail)->kind != OBJECT_HEAP)
        calls_adopt(machine, id);
    machine->values[operation->result] = value_of(instance->address, id, 0);
    if (machine->listener)
        machine->listener->began_or_ended(machine->listener->data, instance, true);
}

static void release(struct interpreter *machine, struct value pointer)
{
    /* Which object dies, if any, is then not this code's choice. */
    if (machine->memory.instances[pointer.instance].is_live)
        machine->path = taint_join(machine->path, pointer.taint);
    calls_end_life(machine, pointer.instance);
}

static struct value is_freeable(const struct interpreter *machine, struct value pointer)
{
    const struct instance *instance = &machine->memory.instances[pointer.instance];
    bool is_block = instance->is_live && instance_kind(machine, instance) == OBJECT_HEAP;
    return value_of((!pointer.instance || is_block) && pointer.low == instance->address, 0, 0);
}

static struct value inspect(struct interpreter *machine, enum opcode opcode, struct value pointer,
                            uint64_t size)
{
    struct memory *memory = &machine->memory;
    const struct instance *instance = &memory->instances[pointer.instance];
    bool is_valid = memory_is_valid(memory, pointer, size);
    taint of_size = instance->is_live ? instance->size_taint : 0;
    switch (opcode) {
    case OP_VALID:
        return value_of(is_valid, 0, of_size);
    case OP_FREEABLE:
        return is_freeable(machine, pointer);
    case OP_REMAINING:
        return value_of(is_valid ? instance->size - memory_offset(memory, pointer) : 0, 0, of_size);
    default:
        if (!is_valid || !can_afford(machine, size, size / BYTES_PER_STEP))
            return value_of(!size, 0, of_size);
        return memory_is_initialised(memory, pointer, size);
    }
}

static void answer(struct interpreter *machine, const struct operation *operation)
{
    struct value pointer = operand(machine, operation, 0), size = operand(machine, operation, 1);
    if (!is_in_sight(machine, pointer))
        return;
    struct value result = inspect(machine, operation->opcode, pointer, size.low);
    /* No size would make a null or dangling pointer valid. */
    if (machine->memory.instances[pointer.instance].is_live)
        result.taint = taint_join(result.taint, number_taint(size, machine->location));
    result.taint = taint_join(result.taint, pointer.taint);
    if (operation->opcode == OP_VALID && machine->program->has_devices && !pointer.instance &&
        pointer.low >= NULL_PAGE_BYTES)
        result.taint = taint_join(result.taint, TAINT_OUTSIDE | machine->location);
    machine->values[operation->result] = result;
}

/* Memory that outside code owns is taken to be valid and to hold zeros. What is written there is
   not kept, so it must be no pointer, and nothing may be read afterwards. False when the operation
   needs more than that. */
static bool pass_through_foreign(struct interpreter *machine, const struct operation *operation)
{
    struct value pointer = operand(machine, operation, 0);
    enum opcode opcode = operation->opcode;
    if (pointer.instance != machine->memory.foreign)
        return false;
    if (opcode == OP_STORE) {
        machine->has_written_foreign = true;
        return operand(machine, operation, 1).instance <= machine->memory.foreign;
    }
    if (opcode != OP_LOAD && opcode != OP_VALID && opcode != OP_INITIALISED)
        return false;
    if (opcode == OP_LOAD && machine->has_written_foreign)
        return false;
    machine->values[operation->result] =
        value_of(opcode != OP_LOAD, 0, taint_join(pointer.taint, TAINT_OUTSIDE));
    return true;
}

void access_memory(struct interpreter *machine, const struct operation *operation)
{
    if (pass_through_foreign(machine, operation))
        return;
    switch (operation->opcode) {
    case OP_LOAD:
        load(machine, operation);
        break;
    case OP_STORE:
        store(machine, operation);
        break;
    case OP_COPY:
    case OP_FILL:
    case OP_SCRAMBLE:
        write_block(machine, operation);
        break;
    case OP_ALLOCATE:
        allocate(machine, operation);
        break;
    case OP_RELEASE:
        release(machine, operand(machine, operation, 0));
        break;
    default:
        answer(machine, operation);
    }
}
