/* What outside and unmodelled code may have done. Nothing changes concretely: all that such code
   could write is tainted, and what it could keep has escaped. */
#include "analysis/interpreter/machine.h"

enum {
    ITEMS_PER_STEP = 4 /* what tainting is charged */
};

struct outside {
    GArray *named, *written; /* of variable_id: see struct program */
    GArray *exposed;         /* of object_id */
    bool has_callbacks;
    GArray *escaped; /* of instance_id, in this run */
};

static GArray *list_set(const GArray *flags)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t index = 1; flags && index < flags->len; index++)
        if (g_array_index(flags, bool, index))
            g_array_append_val(list, index);
    return list;
}

struct outside *outside_new(const struct program *program)
{
    struct outside *outside = g_new0(struct outside, 1);
    outside->named = list_set(program->named_outside);
    outside->written = list_set(program->written_by_callbacks);
    outside->exposed = list_set(program->exposed_objects);
    outside->escaped = list_set(NULL);
    outside->has_callbacks = program_has_callbacks(program);
    return outside;
}

void outside_free(struct outside *outside)
{
    g_array_unref(outside->named);
    g_array_unref(outside->written);
    g_array_unref(outside->exposed);
    g_array_unref(outside->escaped);
    g_free(outside);
}

void outside_reset(struct outside *outside)
{
    g_array_set_size(outside->escaped, 0);
}

static void meet_arguments(struct interpreter *machine, const struct operation *operation)
{
    for (uint32_t index = 0; index < operation->arguments.count; index++) {
        variable_id argument = unit_list_item(machine->unit, operation->arguments, index);
        reach_meet(machine, machine->values[argument].instance);
    }
}

/* A record in the list may since have been recycled, which clears its flag. */
static void meet_escaped(struct interpreter *machine)
{
    FOR_EACH(instance_id, id, machine->outside->escaped)
        if (machine->memory.instances[*id].is_escaped && machine->memory.instances[*id].is_live)
            reach_meet(machine, *id);
    g_array_set_size(machine->outside->escaped, 0);
}

static void taint_instance(struct interpreter *machine, instance_id id, taint mark)
{
    const struct instance *instance = &machine->memory.instances[id];
    if (mark && instance->is_live &&
        !(unit_object(machine->unit, instance->object)->flags & OBJECT_READ_ONLY))
        memory_lay_blanket(&machine->memory, id, mark);
}

/* Everything from `first` on that the traversal has met escapes, and is tainted by `mark`. */
static void escape(struct interpreter *machine, instance_id first, taint mark)
{
    reach_spread(machine);
    FOR_EACH(instance_id, id, machine->pending) {
        if (*id < first || !machine->memory.instances[*id].is_live)
            continue;
        struct instance *instance = memory_change(&machine->memory, *id);
        if (!first || !instance->is_escaped)
            g_array_append_val(machine->outside->escaped, *id);
        instance->is_escaped = true;
        taint_instance(machine, *id, mark);
    }
    machine->steps += machine->pending->len / ITEMS_PER_STEP;
}

static void taint_variables(struct interpreter *machine, const GArray *variables, taint mark)
{
    FOR_EACH(const variable_id, variable, variables)
        machine->values[*variable].taint = taint_join(machine->values[*variable].taint, mark);
    machine->steps += variables->len / ITEMS_PER_STEP;
}

void outside_run(struct interpreter *machine, const struct operation *operation)
{
    const struct outside *outside = machine->outside;
    bool calls_back = !(operation->detail & OUTSIDE_NO_CALLBACK);
    taint mark = operation->detail & OUTSIDE_NO_WRITE ? 0 : TAINT_OUTSIDE | machine->location;
    machine->may_vary = true;
    reach_begin(machine);
    meet_arguments(machine, operation);
    meet_escaped(machine);
    FOR_EACH(variable_id, variable, outside->named)
        reach_meet(machine, machine->values[*variable].instance);
    FOR_EACH(object_id, object, outside->exposed)
        reach_meet(machine, *object);
    escape(machine, 0, mark);
    taint_variables(machine, outside->named, mark);
    if (calls_back)
        taint_variables(machine, outside->written, mark);
    /* A callback can follow the unit's private pointers to the heap and the stack. */
    if (calls_back && outside->has_callbacks) {
        reach_begin(machine);
        reach_meet_statics(machine);
        escape(machine, machine->memory.foreign, mark);
    }
    /* The harness's own stands for the past, and a library model is known to return. */
    uint32_t flags = unit_function(machine->unit, machine_frame(machine)->function)->flags;
    if (machine->depth > 1 && (calls_back || !(flags & FUNCTION_SYNTHETIC)))
        detours_note_call(machine, machine->location);
}

void outside_run_unmodelled(struct interpreter *machine, const struct operation *operation)
{
    machine->may_vary = true;
    if (operation->arguments.count) {
        reach_begin(machine);
        meet_arguments(machine, operation);
        meet_escaped(machine);
        escape(machine, 0, 0);
    }
    if (operation->detail != UNMODELLED_STATE)
        return;
    taint mark = TAINT_UNMODELLED | machine->location;
    taint_variables(machine, machine->globals, mark);
    for (instance_id id = 1; id < machine->memory.count; id++) {
        taint_instance(machine, id, mark);
        if (id > machine->memory.foreign)
            machine->memory.instances[id].is_disguised = true;
    }
    machine->steps += machine->memory.count / ITEMS_PER_STEP;
}
