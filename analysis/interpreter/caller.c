/* The memory and the globals that a scenario's caller supplies. All of it counts as the outside's.
 */
#include "analysis/interpreter/machine.h"

static void make_block(struct memory *memory, const struct caller_block *block)
{
    instance_id id = memory_allocate(memory, 0, block->size);
    memory->allocations--;
    memory->instances[id] = (struct instance){.address = block->address,
                                              .size = block->size,
                                              .serial = G_MAXUINT32 - id,
                                              .blanket = TAINT_OUTSIDE,
                                              .size_taint = TAINT_OUTSIDE,
                                              .callers_block = block,
                                              .is_live = true,
                                              .is_escaped = true};
}

instance_id caller_instance(const struct interpreter *machine, uint64_t address)
{
    const struct memory *memory = &machine->memory;
    guint count = machine->caller ? machine->caller->blocks->len : 0;
    for (instance_id id = memory->foreign + 1; id <= memory->foreign + count; id++) {
        const struct instance *instance = &memory->instances[id];
        if (instance->callers_block && address - instance->address <= instance->size)
            return id;
    }
    return memory->foreign;
}

static void place_value(struct interpreter *machine, const struct caller_value *given)
{
    struct memory *memory = &machine->memory;
    bool is_pointer = given->is_pointer && given->bits;
    instance_id target = is_pointer ? caller_instance(machine, (uint64_t)given->bits) : 0;
    if (given->global) {
        machine->values[given->global] = value_of(given->bits, target, TAINT_OUTSIDE);
        return;
    }
    instance_id id = given->object ?: caller_instance(machine, given->address);
    uint64_t start = given->object ? memory->instances[id].address : 0;
    struct value place = value_of(start + given->address, id, 0);
    if (memory_is_valid(memory, place, given->size))
        memory_store(memory, place, given->size, value_of(given->bits, 0, TAINT_OUTSIDE));
}

void caller_prepare(struct interpreter *machine)
{
    if (!machine->caller)
        return;
    FOR_EACH(const struct caller_block, block, machine->caller->blocks)
        make_block(&machine->memory, block);
    FOR_EACH(const struct caller_value, given, machine->caller->values)
        place_value(machine, given);
}

struct caller *scenario_caller(struct scenario *scenario)
{
    if (!scenario->caller) {
        scenario->caller = g_new0(struct caller, 1);
        scenario->caller->blocks = g_array_new(FALSE, TRUE, sizeof(struct caller_block));
        scenario->caller->values = g_array_new(FALSE, TRUE, sizeof(struct caller_value));
    }
    return scenario->caller;
}

void caller_free(struct caller *caller)
{
    if (!caller)
        return;
    g_array_unref(caller->blocks);
    g_array_unref(caller->values);
    g_free(caller);
}
