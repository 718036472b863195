#include "analysis/explorer/chart.h"

#include "analysis/cfa/flow.h"
#include "analysis/cfa/liveness.h"

enum {
    MOST_LIMITS = 16
};

static GArray *id_array_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

static void note_object(struct chart *chart, object_id object)
{
    if (!object || chart->region_of[object])
        return;
    chart->region_of[object] = chart_first_dynamic(chart);
    g_array_append_val(chart->statics, object);
}

static void note_variable(struct chart *chart, function_id function, variable_id id)
{
    if (!id || chart->slot[id])
        return;
    const struct variable *variable = unit_variable(chart->unit, id);
    note_object(chart, variable->value_object);
    if (variable->storage == STORAGE_CONSTANT)
        return;
    GArray *owner =
        variable->storage == STORAGE_GLOBAL ? chart->globals : chart->variables[function];
    g_array_append_val(owner, id);
    chart->slot[id] = owner->len;
}

static void note_function(struct chart *chart, function_id function, GArray *pending)
{
    if (chart->variables[function])
        return;
    chart->variables[function] = id_array_new();
    g_array_append_val(pending, function);
}

static void note_limit(struct chart *chart, variable_id id)
{
    if (unit_variable(chart->unit, id)->storage != STORAGE_CONSTANT ||
        unit_type_of(chart->unit, id)->kind != TYPE_INTEGER || chart->limits->len == MOST_LIMITS)
        return;
    FOR_EACH(variable_id, known, chart->limits)
        if (*known == id)
            return;
    g_array_append_val(chart->limits, id);
}

static void note_operation(struct chart *chart, function_id function,
                           const struct operation *operation, GArray *pending)
{
    const struct unit *unit = chart->unit;
    note_variable(chart, function, operation->result);
    for (int index = operation->opcode == OP_CALL; index < 3; index++)
        note_variable(chart, function, operation->operands[index]);
    for (uint32_t index = 0; operation->opcode != OP_LOOP && index < operation->arguments.count;
         index++)
        note_variable(chart, function, unit_list_item(unit, operation->arguments, index));
    if (operation->opcode == OP_CALL)
        note_function(chart, unit_callee(unit, operation), pending);
    if (operation->opcode == OP_LESS || operation->opcode == OP_LESS_EQUAL) {
        note_limit(chart, operation->operands[0]);
        note_limit(chart, operation->operands[1]);
    }
    chart->tracks_writes |= operation->opcode == OP_INITIALISED;
    if (operation->opcode == OP_ALLOCATE) {
        const struct object *site = unit_object(unit, operation->detail);
        chart->has_heap |= site->kind == OBJECT_HEAP;
        chart->has_leak_checks |= site->leak_check || site->cleanup_check;
    }
}

static void note_edge(struct chart *chart, location_id source, location_id target, bool *is_entered)
{
    if (!target)
        return;
    if (chart->rank[target] <= chart->rank[source]) {
        chart->meeting[target] = MEETING_LOOP;
        chart->has_loop = true;
    } else if (is_entered[target]) {
        chart->meeting[target] = MAX(chart->meeting[target], MEETING_JOIN);
    }
    is_entered[target] = true;
}

static void scan_function(struct chart *chart, function_id function, GArray *pending,
                          bool *is_entered)
{
    struct span parameters = unit_function(chart->unit, function)->parameters;
    for (uint32_t index = 0; index < parameters.count; index++)
        note_variable(chart, function, unit_list_item(chart->unit, parameters, index));
    g_autoptr(GArray) locations = flow_locations(chart->unit, function);
    uint32_t rank = 0;
    FOR_EACH(location_id, location, locations)
        chart->rank[*location] = ++rank;
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(chart->unit, *location);
        note_operation(chart, function, operation, pending);
        note_edge(chart, *location, operation->next, is_entered);
        if (operation->opcode == OP_BRANCH)
            note_edge(chart, *location, operation->otherwise, is_entered);
    }
}

/* Outside code can follow pointers that the harness never reads to objects that it does use. */
static void note_outside_pointers(struct chart *chart)
{
    const struct program *program = chart->program;
    for (variable_id id = 1; id < program->named_outside->len; id++)
        if (unit_variable(chart->unit, id)->storage == STORAGE_GLOBAL &&
            unit_variable(chart->unit, id)->value_object)
            note_variable(chart, 0, id);
    for (object_id id = 1; id < program->exposed_objects->len; id++)
        if (g_array_index(program->exposed_objects, bool, id) &&
            unit_object(chart->unit, id)->pointers.count)
            note_object(chart, id);
}

static void note_initial_pointers(struct chart *chart)
{
    const struct unit *unit = chart->unit;
    for (guint next = 0; next < chart->statics->len; next++) {
        object_id object = g_array_index(chart->statics, object_id, next);
        struct span pointers = unit_object(unit, object)->pointers;
        for (uint32_t index = 0; index < pointers.count; index++)
            note_variable(chart, 0, unit_relocation(unit, pointers.first + index)->address);
    }
}

struct chart *chart_new(const struct program *program, function_id harness)
{
    const struct unit *unit = program->unit;
    struct chart *chart = g_new(struct chart, 1);
    *chart = (struct chart){.program = program,
                            .unit = unit,
                            .slot = g_new0(uint32_t, unit->variables->len),
                            .globals = id_array_new(),
                            .variables = g_new0(GArray *, unit->functions->len),
                            .statics = id_array_new(),
                            .limits = id_array_new(),
                            .region_of = g_new0(region_id, unit->objects->len),
                            .meeting = g_new0(uint8_t, unit->operations->len),
                            .rank = g_new0(uint32_t, unit->operations->len),
                            .liveness = g_new0(struct liveness *, unit->functions->len),
                            .needs = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_autofree bool *is_entered = g_new0(bool, unit->operations->len);
    g_autoptr(GArray) pending = id_array_new();
    note_function(chart, harness, pending);
    for (guint next = 0; next < pending->len; next++)
        scan_function(chart, g_array_index(pending, function_id, next), pending, is_entered);
    note_outside_pointers(chart);
    note_initial_pointers(chart);
    FOR_EACH_ID(type, unit->types)
        if (!chart->first_pointer_type && unit_type(unit, type)->kind == TYPE_POINTER)
            chart->first_pointer_type = type;
    chart->has_callbacks = program_has_callbacks(program);
    return chart;
}

void chart_free(struct chart *chart)
{
    FOR_EACH_ID(function, chart->unit->functions) {
        g_clear_pointer(&chart->variables[function], g_array_unref);
        g_clear_pointer(&chart->liveness[function], liveness_free);
    }
    g_free(chart->slot);
    g_array_unref(chart->globals);
    g_free((void *)chart->variables);
    g_array_unref(chart->statics);
    g_array_unref(chart->limits);
    g_free(chart->region_of);
    g_free(chart->meeting);
    g_free(chart->rank);
    g_free((void *)chart->liveness);
    g_hash_table_unref(chart->needs);
    g_free(chart);
}

static uint8_t *find_needs(struct chart *chart, function_id function, location_id location,
                           variable_id overwritten)
{
    const GArray *variables = chart->variables[function];
    uint8_t *needs = g_new0(uint8_t, variables->len + 1);
    for (guint index = 0; index < variables->len; index++)
        if (unit_variable(chart->unit, g_array_index(variables, variable_id, index))->name)
            needs[index] = NEED_NAME;
    if (!location)
        return needs;
    if (!chart->liveness[function])
        chart->liveness[function] = liveness_new(chart->unit, function);
    g_autoptr(GArray) live = liveness_list(chart->liveness[function], location);
    FOR_EACH(variable_id, variable, live)
        if (*variable != overwritten)
            needs[chart->slot[*variable] - 1] = NEED_VALUE;
    return needs;
}

const uint8_t *chart_needs(struct chart *chart, function_id function, location_id location,
                           bool is_waiting)
{
    gpointer key = GSIZE_TO_POINTER((gsize)location * 2 + is_waiting);
    uint8_t *needs = g_hash_table_lookup(chart->needs, key);
    if (!needs) {
        const struct operation *call = unit_operation(chart->unit, location);
        needs = is_waiting ? find_needs(chart, function, call->next, call->result)
                           : find_needs(chart, function, location, 0);
        g_hash_table_insert(chart->needs, key, needs);
    }
    return needs;
}
