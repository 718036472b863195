/* Which instances can still be reached: for leaks, for escapes, and to recycle dead records. */
#include "analysis/interpreter/machine.h"

enum {
    FEWEST_DEATHS_PER_COLLECTION = 4096
};

void reach_begin(struct interpreter *machine)
{
    machine->visit++;
    machine->pending->len = 0;
}

void reach_meet(struct interpreter *machine, instance_id id)
{
    struct instance *instance = &machine->memory.instances[id];
    if (!id || id == machine->memory.foreign || instance->visit == machine->visit)
        return;
    instance->visit = machine->visit;
    g_array_append_val(machine->pending, id);
}

static void meet_variables(struct interpreter *machine, const GArray *variables)
{
    for (guint index = 0; variables && index < variables->len; index++)
        reach_meet(machine, machine->values[g_array_index(variables, variable_id, index)].instance);
}

/* A static object that was never touched can only point to static ones. */
void reach_meet_statics(struct interpreter *machine)
{
    meet_variables(machine, machine->globals);
    FOR_EACH(instance_id, id, machine->memory.changed)
        reach_meet(machine, *id);
}

static void meet_contents(struct interpreter *machine, const struct instance *instance)
{
    const struct unit *unit = machine->unit;
    struct span initial = unit_object(unit, instance->object)->pointers;
    for (uint32_t index = 0; index < initial.count; index++) {
        variable_id address = unit_relocation(unit, initial.first + index)->address;
        reach_meet(machine, unit_variable(unit, address)->value_object);
    }
    for (struct page *page = instance->pages; page; page = page->next)
        for (uint64_t at = 0; page->owners && at < page->size; at++)
            if (page_marks(page)[at] & BYTE_OWNED)
                reach_meet(machine, page->owners[at]);
}

void reach_spread(struct interpreter *machine)
{
    for (guint index = 0; index < machine->pending->len; index++) {
        instance_id id = g_array_index(machine->pending, instance_id, index);
        meet_contents(machine, &machine->memory.instances[id]);
    }
}

static void meet_frames(struct interpreter *machine)
{
    for (uint32_t index = 0; index < machine->saved_count; index++)
        reach_meet(machine, machine->saved[index].instance);
    for (uint32_t index = 0; index + 1 < machine->depth; index++)
        if (machine->routines[machine->frames[index].function].latest == index + 1)
            meet_variables(machine, calls_kept(machine, index));
    function_id function = machine_frame(machine)->function;
    g_autoptr(GArray) live = liveness_list(calls_liveness(machine, function), machine->location);
    meet_variables(machine, live);
    meet_variables(machine, machine->routines[function].named);
    FOR_EACH(struct local, local, machine->locals)
        reach_meet(machine, local->instance);
}

static void meet_roots(struct interpreter *machine)
{
    const struct memory *memory = &machine->memory;
    reach_begin(machine);
    reach_meet_statics(machine);
    meet_frames(machine);
    for (instance_id id = memory->foreign + 1; id < memory->count; id++)
        if (memory->instances[id].is_escaped && memory->instances[id].is_live)
            reach_meet(machine, id);
}

void reach_everything(struct interpreter *machine)
{
    meet_roots(machine);
    reach_spread(machine);
}

void reach_collect(struct interpreter *machine)
{
    struct memory *memory = &machine->memory;
    meet_roots(machine);
    for (instance_id id = memory->foreign + 1; id < memory->count; id++)
        if (memory->instances[id].is_live)
            reach_meet(machine, id);
    reach_spread(machine);
    for (instance_id id = memory->foreign + 1; id < memory->count; id++)
        if (memory->instances[id].object && memory->instances[id].visit != machine->visit)
            memory_recycle(memory, id);
    memory->deaths = 0;
    uint64_t work = machine->pending->len + machine->depth + machine->globals->len;
    machine->deaths_before_collection =
        (uint32_t)MAX(FEWEST_DEATHS_PER_COLLECTION, work + memory->used / 1024);
}

static check_id open_check(const struct interpreter *machine, instance_id id, bool is_cleanup)
{
    const struct instance *instance = &machine->memory.instances[id];
    const struct object *object = unit_object(machine->unit, instance->object);
    check_id check = is_cleanup ? object->cleanup_check : object->leak_check;
    return instance->is_live && !instance->is_escaped && !machine->is_settled[check] ? check : 0;
}

static instance_id find_culprit(const struct interpreter *machine, bool is_cleanup,
                                bool must_be_lost)
{
    const struct memory *memory = &machine->memory;
    for (instance_id id = memory->foreign + 1; id < memory->count; id++)
        if (open_check(machine, id, is_cleanup) &&
            (!must_be_lost || memory->instances[id].visit != machine->visit))
            return id;
    return 0;
}

static void fail(struct interpreter *machine, instance_id id, bool is_cleanup)
{
    if (!id || machine->is_over)
        return;
    bool may_be_hidden = !is_cleanup && machine->memory.instances[id].is_disguised;
    machine->leaked = id;
    machine->latest_leak = open_check(machine, id, is_cleanup);
    machine_end(machine, RUN_FAILED, machine->latest_leak,
                may_be_hidden ? TAINT_UNMODELLED | machine->location : 0);
}

void reach_test_leaks(struct interpreter *machine, bool is_exit)
{
    if (!machine->has_leak_checks)
        return;
    if (find_culprit(machine, false, false)) {
        reach_everything(machine);
        fail(machine, find_culprit(machine, false, true), false);
    }
    if (is_exit)
        fail(machine, find_culprit(machine, true, false), true);
}
