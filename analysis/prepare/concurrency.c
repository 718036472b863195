/* Signal handlers and threads can write at any moment, so every read of what they can write yields
   a value that is not modelled. Nothing here tries to be precise about when they run. */
#include <string.h>

#include "analysis/cfa/flow.h"
#include "analysis/prepare/effects.h"
#include "analysis/prepare/preparation.h"

#define CONSTRUCT "what a thread or a signal handler writes"

enum {
    IN_A_STRUCT = 9 /* the function is not an argument itself */
};

static const struct {
    const char *name;
    uint32_t function_argument;
    bool is_thread;
} starters[] = {
    {"signal", 1, false},        {"sigset", 1, false},
    {"bsd_signal", 1, false},    {"sysv_signal", 1, false},
    {"__sysv_signal", 1, false}, {"sigaction", IN_A_STRUCT, false},
    {"pthread_create", 2, true}, {"thrd_create", 1, true},
    {"clone", 0, true},          {"timer_create", IN_A_STRUCT, true},
};

struct interference {
    struct preparation *preparation;
    struct effects others; /* of the code that can interrupt */
    struct effects all;
    variable_id *bases; /* by variable: the pointer that its one definition offsets, or itself */
};

static void note_started(const struct call *call, uint32_t index)
{
    struct preparation *preparation = call->preparation;
    const struct unit *unit = preparation->unit;
    if (index < call->count && is_constant(unit, call->arguments[index])) {
        object_id address = unit_variable(unit, call->arguments[index])->value_object;
        if (address)
            g_array_append_val(preparation->concurrent, unit_object(unit, address)->function);
    } else {
        g_array_append_vals(preparation->concurrent, preparation->address_taken->data,
                            preparation->address_taken->len);
        /* The function may also be one from elsewhere. */
        g_array_set_size(preparation->concurrent, preparation->concurrent->len + 1);
    }
}

bool note_concurrency(const struct call *call)
{
    for (size_t index = 0; index < G_N_ELEMENTS(starters); index++) {
        if (!strcmp(call_name(call), starters[index].name)) {
            call->preparation->has_threads |= starters[index].is_thread;
            note_started(call, starters[index].function_argument);
            return true;
        }
    }
    return false;
}

static bool is_shared_variable(const struct interference *interference, variable_id variable)
{
    const struct variable *record = unit_variable(interference->preparation->unit, variable);
    const struct effects *others = &interference->others;
    return record->storage == STORAGE_GLOBAL &&
           (others->assigned[variable] || others->changes_everything ||
            (others->calls_outside && (record->linkage || interference->all.assigned[variable])));
}

static bool is_shared_memory(const struct interference *interference, variable_id pointer)
{
    const struct unit *unit = interference->preparation->unit;
    const struct effects *others = &interference->others;
    if (!others->writes_memory && !others->calls_outside && !others->changes_everything)
        return false;
    variable_id base = interference->bases[pointer] ?: pointer;
    const struct variable *record = unit_variable(unit, base);
    if (record->holds_address_of)
        return interference->all.through[base] & EFFECT_ESCAPES;
    if (record->storage != STORAGE_CONSTANT)
        return true;
    const struct object *object = unit_object(unit, record->value_object);
    return !(object->flags & OBJECT_READ_ONLY) &&
           (object->linkage || others->changes_everything ||
            others->objects[record->value_object] ||
            (others->calls_outside && interference->all.objects[record->value_object]) ||
            interference->all.objects[record->value_object] & EFFECT_ESCAPES);
}

static bool may_be_freed(const struct interference *interference, variable_id pointer)
{
    const struct variable *base =
        unit_variable(interference->preparation->unit, interference->bases[pointer] ?: pointer);
    return base->storage != STORAGE_CONSTANT && !base->holds_address_of &&
           (interference->others.frees || interference->others.calls_outside ||
            interference->preparation->has_threads);
}

static void find_bases(struct interference *interference, const GArray *locations)
{
    const struct unit *unit = interference->preparation->unit;
    g_autoptr(GHashTable) defined = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) redefined = g_hash_table_new(NULL, NULL);
    FOR_EACH(const location_id, location, locations) {
        gpointer result = GUINT_TO_POINTER(unit_operation(unit, *location)->result);
        if (!g_hash_table_add(defined, result))
            g_hash_table_add(redefined, result);
    }
    FOR_EACH(const location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        const struct variable *result = unit_variable(unit, operation->result);
        if ((operation->opcode == OP_POINTER_ADD || operation->opcode == OP_CONVERT) &&
            result->storage == STORAGE_LOCAL && !result->name &&
            !g_hash_table_contains(redefined, GUINT_TO_POINTER(operation->result)))
            interference->bases[operation->result] =
                interference->bases[operation->operands[0]] ?: operation->operands[0];
    }
}

/* The value may also have stayed, so an address in it escapes. */
static void blur(struct emitter *out, variable_id variable)
{
    bool may_be_address = unit_type_of(out->unit, variable)->bits >= out->unit->header.pointer_bits;
    emit(out, (struct operation){.opcode = OP_UNMODELLED,
                                 .result = variable,
                                 .arguments = unit_add_list(out->unit, &variable, may_be_address),
                                 .text = unit_add_string(out->unit, CONSTRUCT)});
}

static void blur_copy(struct emitter *out, const struct operation *copy)
{
    emit(out, (struct operation){.opcode = OP_UNMODELLED,
                                 .arguments = unit_add_list(out->unit, &copy->operands[1], 1)});
    emit(out, (struct operation){.opcode = OP_SCRAMBLE,
                                 .operands = {copy->operands[0], copy->operands[2]},
                                 .detail = ORIGIN_UNMODELLED,
                                 .text = unit_add_string(out->unit, CONSTRUCT)});
}

static GArray *shared_reads(const struct interference *interference,
                            const struct operation *operation)
{
    GArray *shared = g_array_new(FALSE, FALSE, sizeof(variable_id));
    uint32_t count = operation->opcode == OP_LOOP ? 0 : 3 + operation->arguments.count;
    for (uint32_t index = 0; index < count; index++) {
        variable_id read = index < 3 ? operation->operands[index]
                                     : unit_list_item(interference->preparation->unit,
                                                      operation->arguments, index - 3);
        if (is_shared_variable(interference, read))
            g_array_append_val(shared, read);
    }
    return shared;
}

static variable_id read_apart(const struct interference *interference, struct emitter *out,
                              variable_id variable)
{
    if (!is_shared_variable(interference, variable))
        return variable;
    variable_id copy = emit_value(out, OP_CONVERT, type_of(out->unit, variable), variable, 0);
    blur(out, variable);
    return copy;
}

/* A variable may change between two reads by one operation, as in `g == g`. */
static void part_reads(const struct interference *interference, struct emitter *out,
                       struct operation *operation)
{
    for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
        operation->operands[index] = read_apart(interference, out, operation->operands[index]);
    uint32_t count = operation->arguments.count;
    g_autofree variable_id *arguments = g_new(variable_id, count + 1);
    for (uint32_t index = 0; index < count; index++)
        arguments[index] =
            read_apart(interference, out, unit_list_item(out->unit, operation->arguments, index));
    operation->arguments = unit_add_list(out->unit, arguments, count);
}

static void interfere(const struct interference *interference, function_id function,
                      location_id location)
{
    struct operation operation = *unit_operation(interference->preparation->unit, location);
    g_autoptr(GArray) shared = shared_reads(interference, &operation);
    bool blurs_result =
        (operation.opcode == OP_LOAD && is_shared_memory(interference, operation.operands[0])) ||
        ((operation.opcode == OP_VALID || operation.opcode == OP_FREEABLE) &&
         may_be_freed(interference, operation.operands[0]));
    bool blurs_copy =
        operation.opcode == OP_COPY && is_shared_memory(interference, operation.operands[1]);
    if (!shared->len && !blurs_result && !blurs_copy)
        return;
    struct emitter out = emitter_replace(&interference->preparation->base, function, location);
    FOR_EACH(variable_id, variable, shared)
        blur(&out, *variable);
    if (shared->len > 1)
        part_reads(interference, &out, &operation);
    emit(&out, operation);
    if (blurs_result)
        blur(&out, operation.result);
    if (blurs_copy)
        blur_copy(&out, &operation);
    emit_jump(&out, operation.next);
}

/* A thread sees the writes of all the others, the first one included. */
void allow_for_concurrency(struct preparation *preparation)
{
    const struct unit *unit = preparation->unit;
    if (!preparation->concurrent->len)
        return;
    g_autofree bool *functions = g_new0(bool, unit->functions->len);
    bool starts_foreign_code = false;
    FOR_EACH(function_id, function, preparation->concurrent) {
        mark_call_graph(unit, *function, functions);
        starts_foreign_code |= !unit_function(unit, *function)->entry;
    }
    g_autofree bool *every_function =
        memset(g_new(bool, unit->functions->len), true, unit->functions->len);
    struct interference interference = {
        preparation, effects_of(unit, preparation->has_threads ? every_function : functions),
        effects_of(unit, every_function), g_new0(variable_id, unit->variables->len)};
    interference.others.calls_outside |= starts_foreign_code;
    FOR_EACH_ID(function, unit->functions) {
        g_autoptr(GArray) locations = flow_locations(unit, function);
        find_bases(&interference, locations);
        FOR_EACH(location_id, location, locations)
            interfere(&interference, function, *location);
    }
    effects_clear(&interference.others);
    effects_clear(&interference.all);
    g_free(interference.bases);
}
