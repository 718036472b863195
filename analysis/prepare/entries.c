/* Which functions a run can start in. */
#include <string.h>

#include "analysis/cfa/flow.h"
#include "analysis/prepare/preparation.h"

static void mark_address(const struct unit *unit, variable_id variable, bool *is_taken)
{
    const struct object *object = unit_object(unit, unit_variable(unit, variable)->value_object);
    if (object->kind == OBJECT_FUNCTION)
        is_taken[object->function] = true;
}

GArray *find_address_taken(const struct unit *unit)
{
    g_autofree bool *is_taken = g_new0(bool, unit->functions->len);
    FOR_EACH_ID(location, unit->operations) {
        const struct operation *operation = unit_operation(unit, location);
        for (size_t index = operation->opcode == OP_CALL; index < 3; index++)
            mark_address(unit, operation->operands[index], is_taken);
        for (uint32_t index = 0; index < operation->arguments.count; index++)
            mark_address(unit, unit_list_item(unit, operation->arguments, index), is_taken);
    }
    FOR_EACH_ID(relocation, unit->relocations)
        mark_address(unit, unit_relocation(unit, relocation)->address, is_taken);
    FOR_EACH_ID(variable, unit->variables)
        if (unit_variable(unit, variable)->storage == STORAGE_GLOBAL)
            mark_address(unit, variable, is_taken);
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(function_id));
    FOR_EACH_ID(function, unit->functions)
        if (is_taken[function])
            g_array_append_val(functions, function);
    return functions;
}

void mark_call_graph(const struct unit *unit, function_id function, bool *reached)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(function_id));
    if (!reached[function])
        g_array_append_val(pending, function);
    reached[function] = true;
    for (guint index = 0; index < pending->len; index++) {
        g_autoptr(GArray) locations =
            flow_locations(unit, g_array_index(pending, function_id, index));
        FOR_EACH(location_id, location, locations) {
            const struct operation *operation = unit_operation(unit, *location);
            function_id callee = operation->opcode == OP_CALL ? unit_callee(unit, operation) : 0;
            if (callee && !reached[callee]) {
                reached[callee] = true;
                g_array_append_val(pending, callee);
            }
        }
    }
}

/* It may be there already. */
static void add_entry(struct preparation *preparation, function_id function, bool is_callback)
{
    struct entry_point entry = {.function = function, .is_callback = is_callback};
    if (unit_function(preparation->unit, function)->entry)
        g_array_append_val(preparation->program->entries, entry);
}

static void drop_repeated_entries(const struct preparation *preparation)
{
    GArray *entries = preparation->program->entries;
    g_autofree bool *is_listed = g_new0(bool, preparation->unit->functions->len);
    guint kept = 0;
    FOR_EACH(struct entry_point, entry, entries) {
        if (!is_listed[entry->function])
            g_array_index(entries, struct entry_point, kept++) = *entry;
        is_listed[entry->function] = true;
    }
    g_array_set_size(entries, kept);
}

static void add_entries_with(struct preparation *preparation, uint32_t linkage, uint32_t flags,
                             bool is_callback)
{
    FOR_EACH_ID(function, preparation->unit->functions) {
        const struct function *record = unit_function(preparation->unit, function);
        if ((record->linkage & linkage || record->flags & flags) && function != preparation->main &&
            !is_error_function(preparation->options, unit_string(preparation->unit, record->name)))
            add_entry(preparation, function, is_callback);
    }
}

static bool asks_for_inputs(const struct unit *unit)
{
    FOR_EACH_ID(function, unit->functions)
        if (g_str_has_prefix(unit_string(unit, unit_function(unit, function)->name),
                             "__VERIFIER_nondet_"))
            return true;
    return false;
}

static bool add_named_entries(struct preparation *preparation, GError **error)
{
    for (char **name = preparation->options->entries; *name; name++) {
        function_id function = unit_find_function(preparation->unit, *name);
        if (!unit_function(preparation->unit, function)->entry) {
            g_set_error(error, OPTIONS_ERROR, 0, "the entry point '%s' is not defined in '%s'",
                        *name, unit_string(preparation->unit, preparation->unit->header.source));
            return false;
        }
        add_entry(preparation, function, false);
    }
    drop_repeated_entries(preparation);
    return true;
}

bool choose_entries(struct preparation *preparation, GError **error)
{
    const struct options *options = preparation->options;
    if (options->entries)
        return add_named_entries(preparation, error);
    if (preparation->main)
        add_entry(preparation, preparation->main, false);
    preparation->is_open = !preparation->main || !(options->whole_program || options->svcomp ||
                                                   asks_for_inputs(preparation->unit));
    if (preparation->is_open)
        add_entries_with(preparation, LINKAGE_EXPORTED,
                         preparation->main ? 0 : FUNCTION_CONSTRUCTOR | FUNCTION_DESTRUCTOR, false);
    return true;
}

/* What the functions that the entries reach have to do with the world outside. */
struct contact {
    bool calls_back;
    bool hands_out;      /* a pointer, which may lead to a function */
    bool takes_pointers; /* which may be addresses of functions elsewhere */
};

static void note_contact(const struct unit *unit, const struct operation *operation,
                         struct contact *contact)
{
    bool is_choice = operation->opcode == OP_HAVOC || operation->opcode == OP_SCRAMBLE;
    if (operation->opcode == OP_OUTSIDE) {
        contact->calls_back |= !(operation->detail & OUTSIDE_NO_CALLBACK);
        contact->hands_out |= operation->arguments.count > 0;
    }
    if (operation->opcode == OP_UNMODELLED)
        contact->hands_out |= operation->arguments.count && operation->detail == UNMODELLED_STATE;
    bool yields_unknown = operation->opcode == OP_UNMODELLED ||
                          (is_choice && operation->detail == ORIGIN_OUTSIDE) ||
                          (is_choice && operation->detail == ORIGIN_UNMODELLED);
    bool changes_memory =
        operation->opcode == OP_SCRAMBLE ||
        (operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE);
    contact->takes_pointers |=
        operation->opcode == OP_OUTSIDE ||
        (yields_unknown && (changes_memory || is_pointer(unit, operation->result)));
}

static struct contact find_contact(const struct preparation *preparation, const bool *reached)
{
    const struct unit *unit = preparation->unit;
    g_autofree bool *is_stray = g_new0(bool, unit->operations->len);
    FOR_EACH(struct stray_call, stray, preparation->stray_calls) {
        is_stray[stray->location] = true;
        is_stray[unit_operation(unit, stray->location)->next] =
            unit_operation(unit, unit_operation(unit, stray->location)->next)->opcode == OP_HAVOC;
    }
    struct contact contact = {0};
    FOR_EACH(const struct object, object, unit->objects)
        contact.takes_pointers |=
            object->kind == OBJECT_STATIC && object->linkage & (LINKAGE_UNDEFINED | LINKAGE_WEAK);
    FOR_EACH_ID(function, unit->functions) {
        g_autoptr(GArray) locations = flow_locations(unit, reached[function] ? function : 0);
        FOR_EACH(location_id, location, locations)
            if (!is_stray[*location])
                note_contact(unit, unit_operation(unit, *location), &contact);
    }
    return contact;
}

/* Where no foreign function's address can get in, a stray call is undefined. */
static void settle_stray_calls(struct preparation *preparation, const bool *reached,
                               struct contact *contact)
{
    FOR_EACH(struct stray_call, stray, preparation->stray_calls) {
        if (!reached[stray->function])
            continue;
        if (contact->takes_pointers) {
            contact->calls_back |= !preparation->options->svcomp;
            continue;
        }
        struct emitter out = emitter_replace(&preparation->base, stray->function, stray->location);
        emit_assume(&out, emitter_truth(&out, false), ASSUME_DEFINED);
        emit_stop(&out, ENDING_DISCARD, 0);
        preparation->reliances |= RELIES_ON_CALL_TYPES;
    }
}

static void add_direct_callbacks(struct preparation *preparation)
{
    g_autofree bool *reached = g_new0(bool, preparation->unit->functions->len);
    bool starts_midway = preparation->is_open;
    FOR_EACH(struct entry_point, entry, preparation->program->entries) {
        mark_call_graph(preparation->unit, entry->harness ?: entry->function, reached);
        starts_midway |= !entry->harness;
    }
    struct contact contact = find_contact(preparation, reached);
    contact.takes_pointers |= starts_midway;
    settle_stray_calls(preparation, reached, &contact);
    if (contact.calls_back && !preparation->options->svcomp)
        add_entries_with(preparation, LINKAGE_EXPORTED, FUNCTION_DESTRUCTOR, true);
    if (contact.calls_back || contact.hands_out || preparation->is_open)
        FOR_EACH(function_id, function, preparation->address_taken)
            if (*function != preparation->main)
                add_entry(preparation, *function, !preparation->is_open);
}

/* A callback may in turn call outside code that can do more. */
void add_callback_entries(struct preparation *preparation)
{
    guint known;
    do {
        known = preparation->program->entries->len;
        add_direct_callbacks(preparation);
        drop_repeated_entries(preparation);
    } while (known < preparation->program->entries->len && !preparation->is_open);
}
