#include "analysis/pointers/expansion.h"

#include "analysis/cfa/flow.h"
#include "analysis/model/order.h"

enum {
    MOST_POINTS = 150000,
    WORK_PER_POINT = 3,
    SMALLEST_SHARED_SIZE = 32
};

struct body {
    GArray *locations, *locals;
    uint64_t inlined_size;
    uint32_t measured_under; /* the size limit for which `inlined_size` holds */
    uint32_t shared_context;
};

struct expander {
    struct expansion *expansion;
    const struct unit *unit;
    uint32_t *point_offsets; /* by location */
    uint32_t recursion_depth;
    uint32_t size_limit; /* larger functions are shared */
};

static void give_slot(struct expansion *expansion, struct body *body, variable_id variable)
{
    enum storage storage = unit_variable(expansion->unit, variable)->storage;
    if (!variable || storage == STORAGE_CONSTANT || expansion->slot_offsets[variable])
        return;
    GArray *list = storage == STORAGE_GLOBAL ? expansion->globals : body->locals;
    g_array_append_val(list, variable);
    expansion->slot_offsets[variable] = list->len;
}

static void give_slots(struct expansion *expansion, struct body *body, struct span variables)
{
    for (uint32_t index = 0; index < variables.count; index++)
        give_slot(expansion, body, unit_list_item(expansion->unit, variables, index));
}

static struct body *body_of(struct expander *expander, function_id function)
{
    struct expansion *expansion = expander->expansion;
    struct body *body = &expansion->bodies[function];
    if (body->locations)
        return body;
    body->locations = flow_locations(expander->unit, function);
    body->locals = g_array_new(FALSE, FALSE, sizeof(variable_id));
    give_slots(expansion, body, unit_function(expander->unit, function)->parameters);
    for (guint index = 0; index < body->locations->len; index++) {
        location_id location = g_array_index(body->locations, location_id, index);
        const struct operation *operation = unit_operation(expander->unit, location);
        expander->point_offsets[location] = index;
        give_slot(expansion, body, operation->result);
        for (int position = 0; position < 3; position++)
            give_slot(expansion, body, operation->operands[position]);
        if (operation->opcode != OP_LOOP)
            give_slots(expansion, body, operation->arguments);
    }
    return body;
}

/* A call that closes a cycle counts for nothing. */
static uint64_t inlined_size(struct expander *expander, function_id function)
{
    struct body *body = body_of(expander, function);
    if (body->measured_under == expander->size_limit)
        return body->inlined_size;
    body->measured_under = expander->size_limit;
    body->inlined_size = 0;
    uint64_t size = body->locations->len;
    FOR_EACH(location_id, location, body->locations) {
        const struct operation *operation = unit_operation(expander->unit, *location);
        if (operation->opcode != OP_CALL)
            continue;
        uint64_t callee = inlined_size(expander, unit_callee(expander->unit, operation));
        size += callee > expander->size_limit ? 0 : callee;
    }
    return body->inlined_size = size;
}

static uint32_t add_context(struct expander *expander, function_id function, point_id call)
{
    struct expansion *expansion = expander->expansion;
    const struct body *body = body_of(expander, function);
    uint32_t index = expansion->contexts->len;
    struct context context = {.function = function,
                              .call = call,
                              .entry = expansion->points->len,
                              .first_slot = expansion->slot_count};
    expansion->slot_count += body->locals->len;
    FOR_EACH(location_id, location, body->locations) {
        struct point point = {.context = index, .location = *location};
        g_array_append_val(expansion->points, point);
    }
    if (call) {
        context.shared =
            expansion_context(expansion, expansion_point(expansion, call)->context)->shared;
    } else if (index > 1) {
        struct point exit = {.context = index};
        context.shared = index;
        context.exit = expansion->points->len;
        g_array_append_val(expansion->points, exit);
    }
    g_array_append_val(expansion->contexts, context);
    return index;
}

static uint32_t activations(const struct expansion *expansion, point_id call, function_id function)
{
    uint32_t count = 0;
    while (call) {
        const struct context *context =
            expansion_context(expansion, expansion_point(expansion, call)->context);
        count += context->function == function;
        call = context->call;
    }
    return count;
}

static bool is_inlined(struct expander *expander, point_id call, function_id function)
{
    const struct expansion *expansion = expander->expansion;
    uint32_t context = expansion_point(expansion, call)->context;
    uint32_t depth = expansion_context(expansion, context)->shared ? 0 : expander->recursion_depth;
    return activations(expansion, call, function) <= depth &&
           inlined_size(expander, function) <= expander->size_limit;
}

static point_id point_at(const struct expander *expander, uint32_t context, location_id location)
{
    point_id entry = expansion_context(expander->expansion, context)->entry;
    return location ? entry + expander->point_offsets[location] : END_POINT;
}

static void link_call(struct expander *expander, point_id call)
{
    struct expansion *expansion = expander->expansion;
    function_id function = unit_callee(expander->unit, expansion_operation(expansion, call));
    struct body *body = body_of(expander, function);
    bool inlines = is_inlined(expander, call, function);
    if (!inlines && !body->shared_context)
        body->shared_context = add_context(expander, function, END_POINT);
    uint32_t callee = inlines ? add_context(expander, function, call) : body->shared_context;
    struct point *point = expansion_point(expansion, call);
    point->callee = callee;
    *(inlines ? &point->next : &point->otherwise) = expansion_context(expansion, callee)->entry;
}

static point_id return_point(const struct expander *expander, uint32_t index)
{
    const struct expansion *expansion = expander->expansion;
    const struct context *context = expansion_context(expansion, index);
    if (!context->call)
        return context->exit;
    return point_at(expander, expansion_point(expansion, context->call)->context,
                    expansion_operation(expansion, context->call)->next);
}

static void link_point(struct expander *expander, point_id id)
{
    struct point *point = expansion_point(expander->expansion, id);
    const struct operation *operation = unit_operation(expander->unit, point->location);
    point->next = point_at(expander, point->context, operation->next);
    if (operation->opcode == OP_BRANCH)
        point->otherwise = point_at(expander, point->context, operation->otherwise);
    else if (operation->opcode == OP_RETURN)
        point->next = return_point(expander, point->context);
    else if (operation->opcode == OP_CALL)
        link_call(expander, id);
}

static bool try_expanding(struct expander *expander, function_id harness, uint32_t most_points)
{
    struct expansion *expansion = expander->expansion;
    g_array_set_size(expansion->contexts, 1);
    g_array_set_size(expansion->points, FIRST_POINT);
    expansion->slot_count = 0;
    FOR_EACH_ID(function, expander->unit->functions)
        expansion->bodies[function].shared_context = 0;
    add_context(expander, harness, END_POINT);
    for (point_id point = FIRST_POINT; point < expansion->points->len; point++) {
        if (expansion->points->len > most_points)
            return false;
        link_point(expander, point);
    }
    return true;
}

static void add_edge(GArray *edges, point_id source, point_id target)
{
    struct graph_edge edge = {source, target};
    if (target)
        g_array_append_val(edges, edge);
}

static void order_points(struct expansion *expansion)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    add_edge(edges, 0, FIRST_POINT);
    FOR_EACH_ID(point, expansion->points) {
        add_edge(edges, point, expansion_point(expansion, point)->next);
        add_edge(edges, point, expansion_point(expansion, point)->otherwise);
    }
    struct order *order = order_new(expansion->points->len, edges);
    g_array_append_vals(expansion->sequence, order->vertex + 1, order->count - 1);
    FOR_EACH(point_id, point, expansion->sequence) {
        expansion_point(expansion, *point)->is_reached = true;
        expansion_point(expansion, *point)->in_cycle = order->in_cycle[*point];
    }
    order_free(order);
}

/* Shares ever smaller functions until the rest fits. */
static bool expand(struct expander *expander, function_id harness, struct budget *budget)
{
    /* Later steps cost far more for each point than this one. */
    uint32_t most_points = (uint32_t)MIN(MOST_POINTS, budget_left(budget) / 16 / WORK_PER_POINT);
    for (expander->size_limit = most_points; expander->size_limit >= SMALLEST_SHARED_SIZE;
         expander->size_limit /= 4) {
        bool fits = try_expanding(expander, harness, most_points);
        budget_spend(budget, expander->expansion->points->len / 8);
        if (fits || expander->recursion_depth)
            return fits;
    }
    return false;
}

struct expansion *expansion_new(const struct unit *unit, function_id harness,
                                uint32_t recursion_depth, struct budget *budget)
{
    struct expansion *expansion = g_new(struct expansion, 1);
    *expansion = (struct expansion){.unit = unit,
                                    .contexts = g_array_new(FALSE, TRUE, sizeof(struct context)),
                                    .points = g_array_new(FALSE, TRUE, sizeof(struct point)),
                                    .sequence = g_array_new(FALSE, FALSE, sizeof(point_id)),
                                    .slot_offsets = g_new0(uint32_t, unit->variables->len),
                                    .globals = g_array_new(FALSE, FALSE, sizeof(variable_id)),
                                    .bodies = g_new0(struct body, unit->functions->len)};
    g_autofree uint32_t *point_offsets = g_new0(uint32_t, unit->operations->len);
    struct expander expander = {expansion, unit, point_offsets, recursion_depth, 0};
    if (!expand(&expander, harness, budget)) {
        expansion_free(expansion);
        return NULL;
    }
    expansion_context(expansion, 0)->first_slot = expansion->slot_count;
    expansion->slot_count += expansion->globals->len;
    order_points(expansion);
    budget_spend(budget, (uint64_t)expansion->points->len * WORK_PER_POINT);
    return expansion;
}

void expansion_free(struct expansion *expansion)
{
    FOR_EACH_ID(function, expansion->unit->functions) {
        g_clear_pointer(&expansion->bodies[function].locations, g_array_unref);
        g_clear_pointer(&expansion->bodies[function].locals, g_array_unref);
    }
    g_array_unref(expansion->contexts);
    g_array_unref(expansion->points);
    g_array_unref(expansion->sequence);
    g_array_unref(expansion->globals);
    g_free(expansion->slot_offsets);
    g_free(expansion->bodies);
    g_free(expansion);
}

const GArray *expansion_locals(const struct expansion *expansion, function_id function)
{
    return expansion->bodies[function].locals;
}
