#include "analysis/modules/census.h"

#include "analysis/cfa/flow.h"
#include "analysis/cfa/id_set.h"

enum {
    MOST_THRESHOLDS = 256
};

bool operation_yields(const struct operation *operation)
{
    return (operation->opcode == OP_OUTSIDE && !(operation->detail & OUTSIDE_NO_CALLBACK)) ||
           (operation->opcode == OP_STOP && operation->detail != ENDING_DISCARD) ||
           (operation->opcode == OP_UNMODELLED && operation->detail == UNMODELLED_STATE);
}

static bool mentions_cells(const struct cells *cells, variable_id variable)
{
    return cells->of_variable[variable] ||
           cells->of_object[unit_variable(cells->unit, variable)->value_object];
}

static void note_read(const struct cells *cells, struct profile *profile, variable_id variable)
{
    profile->touches_cells |= mentions_cells(cells, variable);
    if (cell_at(cells, cells->of_variable[variable])->is_written)
        id_set_add(profile->cells_read, variable);
}

static void note_operation(const struct cells *cells, struct profile *profile,
                           const struct operation *operation)
{
    if (operation->opcode == OP_LOOP || operation->opcode == OP_LABEL)
        return;
    for (size_t index = 0; index < G_N_ELEMENTS(operation->operands); index++)
        note_read(cells, profile, operation->operands[index]);
    for (uint32_t index = 0; index < operation->arguments.count; index++)
        note_read(cells, profile, unit_list_item(cells->unit, operation->arguments, index));
    profile->touches_cells |= mentions_cells(cells, operation->result) ||
                              (operation->opcode == OP_UNMODELLED && operation_yields(operation));
    profile->yields |= operation_yields(operation);
    if (operation->opcode == OP_CALL)
        id_set_add(profile->callees, unit_callee(cells->unit, operation));
}

static void meet(struct census *census, bool *is_met, location_id location)
{
    census->is_junction[location] |= is_met[location];
    is_met[location] = true;
}

static void census_function(struct census *census, const struct cells *cells, function_id function,
                            bool *is_met)
{
    struct profile *profile = &census->profiles[function];
    *profile = (struct profile){.locations = flow_locations(cells->unit, function),
                                .callees = g_array_new(FALSE, FALSE, sizeof(function_id)),
                                .cells_read = g_array_new(FALSE, FALSE, sizeof(variable_id))};
    meet(census, is_met, unit_function(cells->unit, function)->entry);
    FOR_EACH(location_id, location, profile->locations) {
        const struct operation *operation = unit_operation(cells->unit, *location);
        note_operation(cells, profile, operation);
        meet(census, is_met, operation->next);
        meet(census, is_met, operation->otherwise);
        census->is_junction[operation->next] |= operation->opcode == OP_CALL;
    }
}

static bool inherit(struct census *census)
{
    bool has_changed = false;
    for (function_id function = 1; function < census->function_count; function++) {
        struct profile *caller = &census->profiles[function];
        FOR_EACH(function_id, id, caller->callees) {
            const struct profile *callee = &census->profiles[*id];
            has_changed |=
                callee->touches_cells > caller->touches_cells || callee->yields > caller->yields;
            caller->touches_cells |= callee->touches_cells;
            caller->yields |= callee->yields;
        }
    }
    return has_changed;
}

static void add_threshold(GArray *thresholds, uint64_t value)
{
    FOR_EACH(uint64_t, known, thresholds)
        if (*known == value)
            return;
    if (thresholds->len < MOST_THRESHOLDS)
        g_array_append_val(thresholds, value);
}

static void add_thresholds(GArray *thresholds, const struct unit *unit, variable_id variable)
{
    const struct variable *constant = unit_variable(unit, variable);
    const struct type *type = unit_type(unit, constant->type);
    if (constant->storage != STORAGE_CONSTANT || type->kind != TYPE_INTEGER)
        return;
    int64_t value = type->is_signed ? (int64_t)wide_sign_extend(constant->value_low, type->bits)
                                    : (int64_t)constant->value_low;
    for (uint64_t near = (uint64_t)value - 1; near != (uint64_t)value + 2; near++)
        for (uint32_t width = (int64_t)near < 0 ? 8 : 64; width <= 64; width *= 2)
            add_threshold(thresholds, near & (uint64_t)wide_mask(width));
}

static bool suggests_bound(const struct operation *operation)
{
    enum opcode opcode = operation->opcode;
    return (opcode >= OP_EQUAL && opcode <= OP_LESS_EQUAL) || opcode == OP_REMAINDER ||
           opcode == OP_AND || opcode == OP_CONVERT || opcode == OP_STORE;
}

/* Helpers that are handed a pointer to the state hold its limits too. */
static void find_thresholds(struct census *census, const struct unit *unit, bool touching)
{
    for (function_id function = 1; function < census->function_count; function++) {
        const struct profile *profile = &census->profiles[function];
        if (profile->touches_cells != touching ||
            unit_function(unit, function)->flags & FUNCTION_SYNTHETIC)
            continue;
        FOR_EACH(location_id, location, profile->locations) {
            const struct operation *operation = unit_operation(unit, *location);
            for (int side = 0; side < 2 && suggests_bound(operation); side++)
                add_thresholds(census->thresholds, unit, operation->operands[side]);
        }
    }
}

struct census census_new(const struct cells *cells)
{
    const struct unit *unit = cells->unit;
    struct census census = {g_new0(struct profile, unit->functions->len), unit->functions->len,
                            g_new0(bool, unit->operations->len),
                            g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    g_autofree bool *is_met = g_new0(bool, unit->operations->len);
    FOR_EACH_ID(function, unit->functions)
        census_function(&census, cells, function, is_met);
    while (inherit(&census))
        continue;
    find_thresholds(&census, unit, true);
    find_thresholds(&census, unit, false);
    return census;
}

void census_clear(struct census *census)
{
    for (function_id function = 1; function < census->function_count; function++) {
        g_array_unref(census->profiles[function].locations);
        g_array_unref(census->profiles[function].callees);
        g_array_unref(census->profiles[function].cells_read);
    }
    g_free(census->profiles);
    g_free(census->is_junction);
    g_array_unref(census->thresholds);
}
