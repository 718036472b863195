#include "witness/clauses/writes.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/cfa/flow.h"

struct writes {
    const struct unit *unit;
    bool *variables, *objects, *functions; /* by index: written, written, and visited */
    location_id *definitions;              /* by variable; SEVERAL when there is more than one */
    bool is_unbounded;
};

#define SEVERAL UINT32_MAX

static object_id object_held_by(const struct variable *variable)
{
    return variable->storage == STORAGE_CONSTANT ? variable->value_object
                                                 : variable->holds_address_of;
}

static object_id object_pointed_into(const struct writes *writes, variable_id pointer)
{
    for (uint32_t steps = writes->unit->variables->len; steps; steps--) {
        const struct variable *variable = unit_variable(writes->unit, pointer);
        location_id definition = writes->definitions[pointer];
        if (object_held_by(variable) || variable->name || !definition || definition == SEVERAL)
            return object_held_by(variable);
        const struct operation *operation = unit_operation(writes->unit, definition);
        if (operation->opcode != OP_POINTER_ADD && operation->opcode != OP_CONVERT)
            break;
        pointer = operation->operands[0];
    }
    return 0;
}

static void add_operation(struct writes *writes, const struct operation *operation,
                          bool is_in_callee, GArray *callees)
{
    const struct unit *unit = writes->unit;
    enum opcode opcode = operation->opcode;
    if (!is_in_callee || unit_variable(unit, operation->result)->storage == STORAGE_GLOBAL)
        writes->variables[operation->result] = true;
    if (opcode >= OP_STORE && opcode <= OP_SCRAMBLE) {
        object_id object = object_pointed_into(writes, operation->operands[0]);
        writes->objects[object] |=
            !is_in_callee || unit_object(unit, object)->kind == OBJECT_STATIC;
        writes->is_unbounded |= !object;
    }
    writes->is_unbounded |= opcode == OP_OUTSIDE || opcode == OP_UNMODELLED;
    function_id callee = opcode == OP_CALL ? unit_callee(unit, operation) : 0;
    if (opcode == OP_CALL && !writes->functions[callee]) {
        writes->functions[callee] = true;
        g_array_append_val(callees, callee);
    }
}

static bool is_harmless(const struct unit *unit, const struct function *function)
{
    return function->flags & (FUNCTION_NORETURN | FUNCTION_PURE | FUNCTION_CONST) ||
           g_regex_match_simple("^(__VERIFIER_(nondet_.*|assume|assert|error)|reach_error|assert)$",
                                unit_string(unit, function->name), G_REGEX_RAW, 0);
}

static void add_callees(struct writes *writes, GArray *callees)
{
    const struct unit *unit = writes->unit;
    for (guint index = 0; index < callees->len; index++) {
        function_id callee = g_array_index(callees, function_id, index);
        const struct function *function = unit_function(unit, callee);
        if (!function->entry || function->linkage & LINKAGE_WEAK) {
            writes->is_unbounded |= !is_harmless(unit, function);
            continue;
        }
        g_autoptr(GArray) locations = flow_locations(unit, callee);
        FOR_EACH(location_id, location, locations)
            add_operation(writes, unit_operation(unit, *location), true, callees);
    }
}

/* The places that lead back to the head without passing what comes before it. A jump into the loop
   would make that too few. */
static void add_cycle(struct writes *writes, function_id function, location_id loop,
                      GArray *callees)
{
    const struct unit *unit = writes->unit;
    g_autoptr(GArray) order = flow_locations(unit, function);
    const location_id *locations = (location_id *)order->data;
    g_autofree bool *is_member = g_new0(bool, unit->operations->len);
    guint head = 0;
    while (head < order->len && locations[head] != loop)
        head++;
    is_member[loop] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint index = order->len; index-- > head;) {
            const struct operation *operation = unit_operation(unit, locations[index]);
            if (is_member[locations[index]] ||
                !(is_member[operation->next] || is_member[operation->otherwise]))
                continue;
            has_grown = is_member[locations[index]] = true;
            add_operation(writes, operation, false, callees);
        }
    }
    for (guint index = 0; index < head && head < order->len; index++) {
        const struct operation *before = unit_operation(unit, locations[index]);
        writes->is_unbounded |=
            (is_member[before->next] && before->next != locations[head]) ||
            (is_member[before->otherwise] && before->otherwise != locations[head]);
    }
}

static void append_location(struct writes *writes, GString *text, string_id name, type_id id)
{
    const char *word = unit_string(writes->unit, name);
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", word);
    writes->is_unbounded |=
        g_strv_contains((const char *[]){"", "integer", "real", "boolean", NULL}, word);
    const struct type *type = unit_type(writes->unit, id);
    if (type->kind != TYPE_ARRAY)
        return;
    const struct type *element = unit_type(writes->unit, type->target);
    writes->is_unbounded |= !type->size || element->kind == TYPE_ARRAY;
    g_string_append_printf(text, "[0 .. %" PRIu64 "]", type->size / MAX(element->size, 1) - 1);
}

static bool is_later_on_line(struct position declared, struct position loop)
{
    return declared.file == loop.file && declared.line == loop.line &&
           declared.column > loop.column;
}

/* Takes each write that has a name off the lists. A local that remains is the loop's own. */
static void name_writes(struct writes *writes, const struct operation *loop, GString *text)
{
    const struct unit *unit = writes->unit;
    for (uint32_t index = 0; index < loop->arguments.count; index++) {
        variable_id id = unit_list_item(unit, loop->arguments, index);
        const struct variable *variable = unit_variable(unit, id);
        const struct object *object = unit_object(unit, object_held_by(variable));
        bool is_object = object_held_by(variable);
        bool *is_written =
            is_object ? &writes->objects[object_held_by(variable)] : &writes->variables[id];
        if (!*is_written ||
            (variable->storage != STORAGE_LOCAL &&
             is_later_on_line(is_object ? object->position : variable->position, loop->position)))
            continue;
        append_location(writes, text, is_object ? object->name : variable->name,
                        is_object ? object->type : variable->type);
        *is_written = false;
    }
    FOR_EACH_ID(id, unit->variables)
        writes->is_unbounded |=
            writes->variables[id] && unit_variable(unit, id)->storage == STORAGE_GLOBAL;
    FOR_EACH_ID(id, unit->objects)
        writes->is_unbounded |= writes->objects[id] && unit_object(unit, id)->kind != OBJECT_LOCAL;
}

char *locations_written_by(const struct unit *unit, function_id function, location_id loop)
{
    g_autofree bool *variables = g_new0(bool, unit->variables->len);
    g_autofree bool *objects = g_new0(bool, unit->objects->len);
    g_autofree bool *functions = g_new0(bool, unit->functions->len);
    g_autofree location_id *definitions = g_new0(location_id, unit->variables->len);
    struct writes writes = {unit, variables, objects, functions, definitions, false};
    FOR_EACH_ID(location, unit->operations) {
        variable_id result = unit_operation(unit, location)->result;
        definitions[result] = definitions[result] ? SEVERAL : location;
    }
    g_autoptr(GArray) callees = g_array_new(false, false, sizeof(function_id));
    g_autoptr(GString) text = g_string_new(NULL);
    add_cycle(&writes, function, loop, callees);
    add_callees(&writes, callees);
    name_writes(&writes, unit_operation(unit, loop), text);
    return writes.is_unbounded ? NULL : g_strdup(text->len ? text->str : "\\nothing");
}
