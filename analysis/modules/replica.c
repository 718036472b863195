#include "analysis/modules/replica.h"

#include "analysis/linking/concatenate.h"

enum {
    MEMORY_LIMIT = 64 << 20
};

struct program *replica_new(const struct program *program)
{
    struct program *replica = g_new(struct program, 1);
    *replica = (struct program){.unit = unit_new(),
                                .entries = g_array_new(FALSE, TRUE, sizeof(struct entry_point)),
                                .selected = g_array_copy(program->selected),
                                .assumptions = g_ptr_array_new(),
                                .has_devices = program->has_devices};
    unit_concatenate(replica->unit, program->unit);
    unit_index_constants(replica->unit);
    replica->unit->header = program->unit->header;
    replica->unit->header.notes = (struct span){0};
    FOR_EACH(struct object, object, replica->unit->objects)
        object->leak_check = object->cleanup_check = 0;
    return replica;
}

void replica_complete(struct program *replica)
{
    const struct unit *unit = replica->unit;
    replica->named_outside = g_array_new(FALSE, TRUE, sizeof(bool));
    replica->exposed_objects = g_array_new(FALSE, TRUE, sizeof(bool));
    FOR_EACH(const struct variable, variable, unit->variables)
        g_array_append_vals(replica->named_outside, &(bool){variable->linkage}, 1);
    FOR_EACH(const struct object, object, unit->objects)
        g_array_append_vals(replica->exposed_objects, &(bool){object->linkage}, 1);
    replica->written_by_callbacks = g_array_ref(replica->named_outside);
}

struct interpreter *replica_interpreter(const struct program *replica, const gint *stop)
{
    struct interpreter *interpreter = interpreter_new(replica, stop);
    interpreter_limit_memory(interpreter, MEMORY_LIMIT);
    return interpreter;
}
