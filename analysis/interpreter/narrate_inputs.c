/* Tells the arbitrary values that a failing run takes, and lists them for its witness. */
#include "analysis/interpreter/message.h"
#include "analysis/interpreter/narrator.h"

enum {
    MOST_STEPS_TO_VARIABLE = 8
};

/* The variable or lvalue into which the operation's result is copied next; or none. */
static string_id landing_name(const struct unit *unit, const struct operation *operation)
{
    variable_id held = operation->result;
    for (int step = 0; held && step < MOST_STEPS_TO_VARIABLE; step++) {
        if (unit_variable(unit, held)->name)
            return unit_variable(unit, held)->name;
        operation = unit_operation(unit, operation->next);
        if (operation->opcode == OP_STORE && operation->operands[1] == held)
            return operation->text;
        if (operation->opcode == OP_CONVERT && operation->operands[0] == held &&
            unit_type_of(unit, operation->result)->bits >= unit_type_of(unit, held)->bits)
            held = operation->result;
        else if (operation->otherwise)
            break;
    }
    return 0;
}

static void tell_input(struct narrator *narrator, const struct input *input, const char *number)
{
    struct interpreter *machine = narrator->machine;
    const struct operation *operation = machine_operation(machine);
    function_id function = machine_frame(machine)->function;
    string_id target =
        is_users(narrator->unit, function) ? landing_name(narrator->unit, operation) : 0;
    if (operation->detail == ORIGIN_UNINITIALISED) {
        if (liveness_is_live(calls_liveness(machine, function), operation->next, operation->result))
            narrator_tell(
                narrator, EVENT_INPUT,
                g_strdup_printf("'%s' is uninitialised and holds %s", input->source, number));
    } else if (!input->is_call) {
        narrator_tell(narrator, EVENT_INPUT, g_strdup_printf("'%s' is %s", input->source, number));
    } else if (target) {
        narrator_tell(narrator, EVENT_INPUT,
                      g_strdup_printf("'%s' returns %s, so '%s' is %s", input->source, number,
                                      unit_string(narrator->unit, target), number));
    } else {
        narrator_tell(narrator, EVENT_INPUT,
                      g_strdup_printf("'%s' returns %s", input->source, number));
    }
}

/* A made-up address would tell the reader nothing. */
static bool is_callers_pointer(const struct narrator *narrator, const struct type *type,
                               wide_bits bits)
{
    return narrator->testimony && type->kind == TYPE_POINTER && bits;
}

void narrator_hear_choice(void *data, wide_bits bits)
{
    static const struct type byte = {.size = 1, .kind = TYPE_INTEGER, .bits = 8};
    struct narrator *narrator = data;
    const struct unit *unit = narrator->unit;
    const struct operation *operation = machine_operation(narrator->machine);
    enum origin origin = operation->detail;
    if (operation->opcode == OP_UNMODELLED || origin == ORIGIN_GHOST || origin == ORIGIN_UNMODELLED)
        return;
    if (narrator->testimony &&
        testimony_hear_choice(narrator->testimony, bits, narrator_scene(narrator).position.line))
        return;
    if (origin == ORIGIN_FAILURE) {
        if (bits && !narrator->is_skipping)
            narrator_tell(narrator, EVENT_INPUT, g_strdup("the allocation fails"));
        return;
    }
    bool is_havoc = operation->opcode == OP_HAVOC;
    const struct type *type = is_havoc ? unit_type_of(unit, operation->result) : &byte;
    string_id source =
        operation->text ? operation->text : unit_variable(unit, operation->result)->name;
    struct scene scene = narrator_scene(narrator);
    struct input input = {
        .place = place_of(unit, scene.position),
        .function = g_strdup(function_name(unit, scene.function)),
        .source = g_strdup(unit_string(unit, source)),
        .is_call = is_havoc && origin != ORIGIN_UNINITIALISED && narrator->machine->depth > 1 &&
                   g_hash_table_contains(narrator->function_names, GUINT_TO_POINTER(source)),
        .type_name = message_type(unit, type),
        .value = message_constant(type, bits),
        .is_from_library =
            narrator->user_depth && !is_users(unit, machine_frame(narrator->machine)->function),
        .is_uninitialised = origin == ORIGIN_UNINITIALISED};
    g_array_append_val(narrator->finding->inputs, input);
    if (is_havoc && source && !narrator->is_skipping && !is_callers_pointer(narrator, type, bits)) {
        g_autofree char *number = message_number(type, bits);
        tell_input(narrator, &input, number);
    }
}

void narrator_note_initial_bytes(struct narrator *narrator, const struct instance *instance)
{
    const struct unit *unit = narrator->unit;
    const struct object *object = unit_object(unit, instance->object);
    const char *name = object->kind == OBJECT_HEAP ? "malloc" : unit_string(unit, object->name);
    struct scene scene = narrator_scene(narrator);
    char *site = g_strdup_printf("%u %s", scene.position.line, name);
    guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(narrator->allocation_counts, site));
    g_hash_table_insert(narrator->allocation_counts, site, GUINT_TO_POINTER(earlier + 1));
    GSList *bytes =
        g_hash_table_lookup(narrator->initial_bytes, GUINT_TO_POINTER(instance->serial));
    if (!bytes)
        return;
    GString *list = g_string_new(NULL);
    for (; bytes; bytes = bytes->next) {
        const struct initial_byte *byte = bytes->data;
        g_string_append_printf(list, "%u, %" G_GUINT64_FORMAT ", %u%s", earlier, byte->offset,
                               byte->value, bytes->next ? ", " : "");
    }
    struct input input = {.place = place_of(unit, scene.position),
                          .function = g_strdup(function_name(unit, scene.function)),
                          .source = g_strdup(name),
                          .value = g_string_free(list, FALSE),
                          .is_uninitialised = true,
                          .is_memory = true};
    g_array_append_val(narrator->finding->inputs, input);
}

/* Each list is in reverse, so that of two bytes for one place the one that counts comes last. */
GHashTable *narrator_group_initial_bytes(const struct scenario *scenario)
{
    GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    FOR_EACH(struct initial_byte, byte, scenario->initial_bytes) {
        void *serial = GUINT_TO_POINTER(byte->allocation + 1), *group = NULL;
        g_hash_table_steal_extended(groups, serial, NULL, &group);
        g_hash_table_insert(groups, serial, g_slist_prepend(group, byte));
    }
    return groups;
}
