/* The part of the unit's state that outside code can change, by itself or by calling back. */
#include "analysis/prepare/effects.h"
#include "analysis/prepare/preparation.h"

enum {
    LINKAGE_VISIBLE = LINKAGE_EXPORTED | LINKAGE_UNDEFINED | LINKAGE_WEAK
};

struct exposure {
    struct effects of_callbacks, of_all;
    bool has_callbacks;
    GArray *hidden;
};

static GArray *new_set(guint size)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, sizeof(bool)), size);
}

/* With `entry=`, the functions that are not entries may still have been called earlier. */
static bool *find_callable(const struct preparation *preparation, bool *has_any)
{
    const struct unit *unit = preparation->unit;
    bool *callable = g_new0(bool, unit->functions->len);
    FOR_EACH(struct entry_point, entry, preparation->program->entries)
        *has_any |= !entry->harness;
    if (!*has_any)
        return callable;
    FOR_EACH(struct entry_point, entry, preparation->program->entries)
        if (!entry->harness)
            mark_call_graph(unit, entry->function, callable);
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->linkage & LINKAGE_EXPORTED &&
            function != preparation->main && !preparation->options->svcomp)
            mark_call_graph(unit, function, callable);
    FOR_EACH(function_id, function, preparation->address_taken)
        mark_call_graph(unit, *function, callable);
    return callable;
}

static void expose_variables(const struct preparation *preparation, struct exposure *exposure)
{
    struct program *program = preparation->program;
    FOR_EACH_ID(variable, program->unit->variables) {
        const struct variable *record = unit_variable(program->unit, variable);
        if (record->storage != STORAGE_GLOBAL)
            continue;
        bool is_named = record->linkage & LINKAGE_VISIBLE;
        bool is_written = is_named || exposure->of_callbacks.assigned[variable] ||
                          exposure->of_callbacks.changes_everything;
        g_array_index(program->named_outside, bool, variable) = is_named;
        g_array_index(program->written_by_callbacks, bool, variable) = is_written;
        if (!is_written &&
            (exposure->of_all.assigned[variable] || exposure->of_all.changes_everything))
            g_array_append_val(exposure->hidden, variable);
    }
}

/* A callback may follow any address that was stored, whoever stored it. */
static void expose_objects(const struct preparation *preparation, struct exposure *exposure)
{
    struct program *program = preparation->program;
    FOR_EACH_ID(object, program->unit->objects) {
        const struct object *record = unit_object(program->unit, object);
        if (record->kind != OBJECT_STATIC && record->kind != OBJECT_FUNCTION)
            continue;
        bool is_writable = record->kind == OBJECT_STATIC && !(record->flags & OBJECT_READ_ONLY);
        bool is_handled = exposure->of_callbacks.objects[object] ||
                          exposure->of_all.objects[object] & EFFECT_ESCAPES ||
                          (is_writable && exposure->of_callbacks.changes_everything);
        bool is_exposed =
            record->linkage & LINKAGE_VISIBLE || (exposure->has_callbacks && is_handled);
        g_array_index(program->exposed_objects, bool, object) = is_exposed;
        if (exposure->has_callbacks && !is_exposed && is_writable &&
            (exposure->of_all.objects[object] || exposure->of_all.changes_everything)) {
            variable_id address = emitter_address(&preparation->base, object);
            g_array_append_val(exposure->hidden, address);
        }
    }
}

GArray *find_exposure(struct preparation *preparation)
{
    struct program *program = preparation->program;
    const struct unit *unit = program->unit;
    struct exposure exposure = {.hidden = g_array_new(FALSE, FALSE, sizeof(variable_id))};
    g_autofree bool *functions = find_callable(preparation, &exposure.has_callbacks);
    exposure.of_callbacks = effects_of(unit, functions);
    FOR_EACH_ID(function, unit->functions)
        functions[function] = exposure.has_callbacks;
    exposure.of_all = effects_of(unit, functions);

    program->named_outside = new_set(unit->variables->len);
    program->written_by_callbacks = new_set(unit->variables->len);
    program->exposed_objects = new_set(unit->objects->len);
    expose_variables(preparation, &exposure);
    expose_objects(preparation, &exposure);
    effects_clear(&exposure.of_callbacks);
    effects_clear(&exposure.of_all);
    return exposure.hidden;
}
