#include "ide/dap/variables.h"

#include "ide/dap/lines.h"

enum {
    MOST_STEPS_TO_SOURCE = 1000
};

uint32_t innermost_users_frame(const struct interpreter *machine)
{
    uint32_t frame = machine->depth - 1;
    while (frame && !function_is_users(machine->unit, machine->frames[frame].function))
        frame--;
    return frame;
}

struct position viewpoint_position(const struct viewpoint *viewpoint)
{
    const struct interpreter *machine = viewpoint->playback->machine;
    const struct unit *unit = machine->unit;
    function_id function = machine->frames[viewpoint->frame].function;
    location_id location = machine_frame_location(machine, viewpoint->frame);
    for (int step = 0; location && step < MOST_STEPS_TO_SOURCE; step++) {
        struct position position = lines_position(unit, function, location);
        if (position_is_in_source(unit, position))
            return position;
        location = unit_operation(unit, location)->next;
    }
    return unit_function(unit, function)->position;
}

static bool is_declared_by_user(const char *name)
{
    static const char *const predefined[] = {"", "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__",
                                             NULL};
    return !g_strv_contains(predefined, name) && !g_str_has_prefix(name, HOOK_PREFIX);
}

static void add(GArray *items, const struct unit *unit, string_id name, struct position position,
                struct item item)
{
    struct named_item named = {unit_string(unit, name), position, item};
    if (is_declared_by_user(named.name) && position_is_in_source(unit, position))
        g_array_append_val(items, named);
}

static void add_instance(GArray *items, const struct interpreter *machine, instance_id id)
{
    const struct instance *instance = &machine->memory.instances[id];
    const struct object *object = unit_object(machine->unit, instance->object);
    if (instance->is_live && object->type && !(object->flags & OBJECT_LITERAL))
        add(items, machine->unit, object->name, object->position,
            item_in_memory(machine, object->type, value_of(instance->address, id, 0)));
}

/* Those that a function declares, or with none those at file scope. */
static void add_statics(GArray *items, const struct interpreter *machine, function_id function)
{
    const struct unit *unit = machine->unit;
    FOR_EACH(const variable_id, id, machine->globals) {
        const struct variable *variable = unit_variable(unit, *id);
        if (variable->function == function)
            add(items, unit, variable->name, variable->position,
                item_of_value(unit, variable->type, machine->values[*id]));
    }
    for (instance_id id = 1; id < machine->memory.foreign; id++) {
        const struct object *object = unit_object(unit, machine->memory.instances[id].object);
        if (object->kind == OBJECT_STATIC && object->function == function)
            add_instance(items, machine, id);
    }
}

static void add_scalars(GArray *items, const struct viewpoint *viewpoint)
{
    const struct interpreter *machine = viewpoint->playback->machine;
    const struct stack *stack = viewpoint->playback->stack;
    const GArray *named = machine->routines[machine->frames[viewpoint->frame].function].named;
    for (guint index = 0; named && index < named->len; index++) {
        variable_id id = g_array_index(named, variable_id, index);
        const struct variable *variable = unit_variable(machine->unit, id);
        struct item item =
            item_of_value(machine->unit, variable->type, stack_value(stack, viewpoint->frame, id));
        item.is_unwritten = stack_is_unwritten(stack, viewpoint->frame, id);
        add(items, machine->unit, variable->name, variable->position, item);
    }
}

static void add_objects(GArray *items, const struct interpreter *machine, uint32_t frame)
{
    uint32_t end =
        frame + 1 < machine->depth ? machine->frames[frame + 1].first_local : machine->locals->len;
    for (uint32_t index = machine->frames[frame].first_local; index < end; index++) {
        struct local local = g_array_index(machine->locals, struct local, index);
        if (machine->memory.instances[local.instance].object == local.site)
            add_instance(items, machine, local.instance);
    }
}

static int by_position(const void *left, const void *right)
{
    struct position first = ((const struct named_item *)left)->position;
    struct position second = ((const struct named_item *)right)->position;
    if (first.line != second.line)
        return first.line < second.line ? -1 : 1;
    return (first.column > second.column) - (first.column < second.column);
}

/* Of two variables with one name, the later declaration hides the earlier. */
static void keep_visible(GArray *items, const struct viewpoint *viewpoint)
{
    const struct unit *unit = viewpoint->playback->machine->unit;
    struct place here = place_at(unit, viewpoint_position(viewpoint));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = items->len; index-- > 0;) {
        const struct named_item *named = &g_array_index(items, struct named_item, index);
        struct place declared = place_at(unit, named->position);
        if (!places_share_block(viewpoint->places, &declared, &here) ||
            !g_hash_table_add(seen, (void *)named->name))
            g_array_remove_index(items, index);
    }
}

GArray *variables_local(const struct viewpoint *viewpoint)
{
    const struct interpreter *machine = viewpoint->playback->machine;
    GArray *items = g_array_new(FALSE, FALSE, sizeof(struct named_item));
    add_scalars(items, viewpoint);
    add_objects(items, machine, viewpoint->frame);
    add_statics(items, machine, machine->frames[viewpoint->frame].function);
    g_array_sort(items, by_position);
    keep_visible(items, viewpoint);
    return items;
}

GArray *variables_global(const struct viewpoint *viewpoint)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(struct named_item));
    add_statics(items, viewpoint->playback->machine, 0);
    g_array_sort(items, by_position);
    return items;
}

static bool find_among(GArray *taken, const char *name, struct item *item)
{
    g_autoptr(GArray) items = taken;
    FOR_EACH(const struct named_item, named, items)
        if (g_str_equal(named->name, name)) {
            *item = named->item;
            return true;
        }
    return false;
}

bool variables_find(const struct viewpoint *viewpoint, const char *name, struct item *item)
{
    return find_among(variables_local(viewpoint), name, item) ||
           find_among(variables_global(viewpoint), name, item);
}
