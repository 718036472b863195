/* The call stack, and the instances that end with their frames. */
#include "analysis/interpreter/machine.h"

const struct liveness *calls_liveness(struct interpreter *machine, function_id function)
{
    struct routine *routine = &machine->routines[function];
    if (!routine->liveness)
        routine->liveness = liveness_new(machine->unit, function);
    return routine->liveness;
}

static GArray *find_kept(struct interpreter *machine, function_id function, location_id location)
{
    const struct operation *call = unit_operation(machine->unit, location);
    g_autoptr(GArray) live = liveness_list(calls_liveness(machine, function), call->next);
    GArray *named = machine->routines[function].named;
    GArray *kept = named ? g_array_copy(named) : g_array_new(FALSE, FALSE, sizeof(variable_id));
    FOR_EACH(variable_id, variable, live)
        if (*variable != call->result && !unit_variable(machine->unit, *variable)->name)
            g_array_append_val(kept, *variable);
    return kept;
}

/* The named variables of a frame that stands at a call, and the temporaries that outlive it. */
const GArray *calls_kept(struct interpreter *machine, uint32_t frame)
{
    location_id location = machine_frame_location(machine, frame);
    if (!machine->kept[location])
        machine->kept[location] = find_kept(machine, machine->frames[frame].function, location);
    return machine->kept[location];
}

static void reserve_saved(struct interpreter *machine, uint32_t count)
{
    if (machine->saved_count + count <= machine->saved_capacity)
        return;
    machine->saved_capacity = 2 * (machine->saved_count + count);
    machine->saved = g_renew(struct value, machine->saved, machine->saved_capacity);
}

static void save_activation(struct interpreter *machine, uint32_t frame)
{
    const GArray *kept = calls_kept(machine, frame);
    reserve_saved(machine, kept->len);
    struct value *saved = machine->saved + machine->saved_count;
    for (guint index = 0; index < kept->len; index++)
        saved[index] = machine->values[g_array_index(kept, variable_id, index)];
    machine->saved_count += kept->len;
}

static void restore_activation(struct interpreter *machine, uint32_t frame, uint32_t first_saved)
{
    const GArray *kept = calls_kept(machine, frame);
    const struct value *saved = machine->saved + first_saved;
    for (guint index = 0; index < kept->len; index++)
        machine->values[g_array_index(kept, variable_id, index)] = saved[index];
    machine->saved_count = first_saved;
}

/* Named variables start blank, because what an earlier activation left there would hide leaks. */
static void start_variables(struct interpreter *machine, function_id function,
                            const struct operation *call)
{
    const struct unit *unit = machine->unit;
    struct span parameters = unit_function(unit, function)->parameters;
    uint32_t count = call ? MIN(parameters.count, call->arguments.count) : 0;
    reserve_saved(machine, count);
    for (uint32_t index = 0; index < count; index++)
        machine->saved[machine->saved_count + index] =
            machine->values[unit_list_item(unit, call->arguments, index)];
    const GArray *named = machine->routines[function].named;
    for (guint index = 0; named && index < named->len; index++)
        machine->values[g_array_index(named, variable_id, index)] = (struct value){0};
    for (uint32_t index = 0; index < count; index++)
        machine->values[unit_list_item(unit, parameters, index)] =
            machine->saved[machine->saved_count + index];
}

void calls_enter(struct interpreter *machine, function_id function, const struct operation *call)
{
    struct routine *routine = &machine->routines[function];
    if (machine->depth == machine->frame_capacity) {
        machine->frame_capacity = 2 * machine->depth + 16;
        machine->frames = g_renew(struct frame, machine->frames, machine->frame_capacity);
    }
    machine->frames[machine->depth++] =
        (struct frame){.function = function,
                       .call = call ? machine->location : 0,
                       .earlier = routine->latest,
                       .first_saved = machine->saved_count,
                       .first_local = machine->locals->len,
                       .first_outside_call = machine->outside_calls->len};
    if (routine->latest)
        save_activation(machine, routine->latest - 1);
    routine->latest = machine->depth;
    start_variables(machine, function, call);
    machine->location = unit_function(machine->unit, function)->entry;
}

void calls_end_life(struct interpreter *machine, instance_id id)
{
    const struct instance *instance = &machine->memory.instances[id];
    if (!instance->is_live)
        return;
    if (machine->listener)
        machine->listener->began_or_ended(machine->listener->data, instance, false);
    memory_release(&machine->memory, id);
}

void calls_adopt(struct interpreter *machine, instance_id instance)
{
    object_id site = machine->memory.instances[instance].object;
    uint32_t latest = machine->latest_local[site];
    if (latest > machine_frame(machine)->first_local &&
        unit_object(machine->unit, site)->kind == OBJECT_LOCAL) {
        struct local *local = &g_array_index(machine->locals, struct local, latest - 1);
        calls_end_life(machine, local->instance);
        local->instance = instance;
        return;
    }
    struct local local = {instance, site, latest};
    g_array_append_val(machine->locals, local);
    machine->latest_local[site] = machine->locals->len;
}

static instance_id pop_local(struct interpreter *machine)
{
    struct local local = g_array_index(machine->locals, struct local, --machine->locals->len);
    machine->latest_local[local.site] = local.earlier;
    return local.instance;
}

void calls_return(struct interpreter *machine, struct value result)
{
    struct frame frame = *machine_frame(machine);
    if (!frame.call) {
        machine_end(machine, RUN_FINISHED, 0, 0);
        return;
    }
    blame_leave_frame(machine);
    while (machine->locals->len > frame.first_local)
        calls_end_life(machine, pop_local(machine));
    bool called_outside =
        machine->outside_calls->len > frame.first_outside_call && detours_leave_frame(machine);
    if (frame.earlier)
        restore_activation(machine, frame.earlier - 1, frame.first_saved);
    machine->routines[frame.function].latest = frame.earlier;
    machine->depth--;
    if (called_outside)
        detours_note_call(machine, frame.call);
    const struct operation *call = unit_operation(machine->unit, frame.call);
    if (call->result)
        machine->values[call->result] = result;
    if (call->next)
        machine->location = call->next;
    else
        machine_end(machine, RUN_UNDEFINED, 0, 0);
}

void calls_unwind(struct interpreter *machine)
{
    while (machine->locals->len)
        pop_local(machine);
    while (machine->depth)
        machine->routines[machine->frames[--machine->depth].function].latest = 0;
    machine->saved_count = 0;
    g_array_set_size(machine->outside_calls, 0);
}
