#include "analysis/prepare/effects.h"

#include "analysis/cfa/flow.h"
#include "analysis/prepare/emit.h"

struct search {
    const struct unit *unit;
    struct effects effects;
    bool has_changed;
};

static void mark(struct search *search, variable_id pointer, uint8_t effects)
{
    search->has_changed |= (effects & ~search->effects.through[pointer]) != 0;
    search->effects.through[pointer] |= effects;
}

/* What happens to the result of pointer arithmetic happens to its operands. */
static uint8_t effects_on_result(const struct search *search, variable_id result)
{
    bool is_followed = is_pointer(search->unit, result) &&
                       unit_variable(search->unit, result)->storage == STORAGE_LOCAL;
    return is_followed ? search->effects.through[result] : EFFECT_ESCAPES;
}

static void visit_arguments(struct search *search, const struct operation *operation)
{
    const struct unit *unit = search->unit;
    bool is_call = operation->opcode == OP_CALL;
    struct span parameters =
        unit_function(unit, is_call ? unit_callee(unit, operation) : 0)->parameters;
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        mark(search, unit_list_item(unit, operation->arguments, index),
             is_call ? search->effects.through[unit_list_item(unit, parameters, index)]
                     : EFFECT_ESCAPES);
}

static void visit(struct search *search, const struct operation *operation)
{
    struct effects *effects = &search->effects;
    effects->assigned[operation->result] = true;
    switch (operation->opcode) {
    case OP_CONVERT:
    case OP_POINTER_ADD:
    case OP_SELECT:
        for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
            mark(search, operation->operands[index], effects_on_result(search, operation->result));
        break;
    case OP_STORE:
        mark(search, operation->operands[1], EFFECT_ESCAPES);
        G_GNUC_FALLTHROUGH;
    case OP_COPY:
    case OP_FILL:
    case OP_SCRAMBLE:
        mark(search, operation->operands[0], EFFECT_WRITTEN);
        effects->writes_memory = true;
        break;
    case OP_RELEASE:
        effects->frees |= !unit_variable(search->unit, operation->operands[0])->holds_address_of;
        break;
    case OP_RETURN:
        mark(search, operation->operands[0], EFFECT_ESCAPES);
        break;
    case OP_OUTSIDE:
    case OP_UNMODELLED:
    case OP_CALL:
        effects->calls_outside |= operation->opcode == OP_OUTSIDE;
        effects->changes_everything |=
            operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE;
        visit_arguments(search, operation);
        break;
    default:
        break;
    }
}

static void visit_body(struct search *search, const GArray *locations)
{
    for (guint index = locations->len; index--;)
        visit(search, unit_operation(search->unit, g_array_index(locations, location_id, index)));
}

/* An address that the data holds from the start has escaped. */
static void mark_objects(struct search *search)
{
    const struct unit *unit = search->unit;
    FOR_EACH_ID(relocation, unit->relocations)
        mark(search, unit_relocation(unit, relocation)->address, EFFECT_ESCAPES);
    FOR_EACH_ID(variable, unit->variables) {
        const struct variable *record = unit_variable(unit, variable);
        search->effects.objects[record->value_object] |=
            record->storage == STORAGE_GLOBAL ? EFFECT_ESCAPES : search->effects.through[variable];
    }
}

struct effects effects_of(const struct unit *unit, const bool *functions)
{
    struct search search = {.unit = unit,
                            .effects = {.assigned = g_new0(bool, unit->variables->len),
                                        .through = g_new0(uint8_t, unit->variables->len),
                                        .objects = g_new0(uint8_t, unit->objects->len)}};
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    FOR_EACH_ID(function, unit->functions)
        if (functions[function])
            g_ptr_array_add(bodies, flow_locations(unit, function));
    /* A callee may stand before or after its caller, so the sweeps take turns in direction. */
    search.has_changed = true;
    for (bool is_forward = true; search.has_changed; is_forward = !is_forward) {
        search.has_changed = false;
        for (guint turn = 0; turn < bodies->len; turn++)
            visit_body(&search, bodies->pdata[is_forward ? turn : bodies->len - 1 - turn]);
    }
    mark_objects(&search);
    return search.effects;
}

void effects_clear(struct effects *effects)
{
    g_free(effects->assigned);
    g_free(effects->through);
    g_free(effects->objects);
}
