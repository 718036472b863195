#include "analysis/blame/routes.h"

enum {
    DEEPEST_WRITE = 2,
    MOST_EXPANSIONS = 3, /* of one function, so that routes differ further out too */
    COST_OF_LEG = 8      /* in blocks */
};

struct routes {
    const struct program *program;
    struct shapes *shapes;
    GArray **calls;   /* by callee: of location_id, or NULL */
    bool *is_harness; /* by function */
};

/* The end of a route, from `function` on. */
struct tail {
    function_id function;
    uint32_t cost;
    GArray *calls;
};

struct routes *routes_new(const struct program *program, struct shapes *shapes)
{
    const struct unit *unit = program->unit;
    struct routes *routes = g_new(struct routes, 1);
    *routes = (struct routes){program, shapes, g_new0(GArray *, unit->functions->len),
                              g_new0(bool, unit->functions->len)};
    FOR_EACH(struct entry_point, entry, program->entries)
        routes->is_harness[entry->harness] = !entry->is_callback;
    FOR_EACH_ID(function, unit->functions)
        if (unit_function(unit, function)->entry)
            shape_of(shapes, function);
    FOR_EACH_ID(location, unit->operations) {
        if (!shapes->function_of[location] || unit_operation(unit, location)->opcode != OP_CALL)
            continue;
        GArray **calls = &routes->calls[unit_callee(unit, unit_operation(unit, location))];
        *calls = *calls ?: g_array_new(FALSE, FALSE, sizeof(location_id));
        g_array_append_val(*calls, location);
    }
    return routes;
}

void routes_free(struct routes *routes)
{
    FOR_EACH_ID(function, routes->shapes->unit->functions)
        g_clear_pointer(&routes->calls[function], g_array_unref);
    g_free(routes->calls);
    g_free(routes->is_harness);
    g_free(routes);
}

static bool passes_through(const struct routes *routes, const GArray *calls, function_id function)
{
    FOR_EACH(location_id, call, calls)
        if (unit_callee(routes->shapes->unit, unit_operation(routes->shapes->unit, *call)) ==
            function)
            return true;
    return false;
}

/* The blocks that dominate a call stand for the conditions that a run has to meet. */
static uint32_t cost_of(const struct routes *routes, location_id call)
{
    const struct shape *shape = shape_of(routes->shapes, routes->shapes->function_of[call]);
    uint32_t cost = COST_OF_LEG;
    for (uint32_t block = routes->shapes->block_of[call]; block;
         block = shape->blocks[block].dominator)
        cost++;
    return cost;
}

static void extend(const struct routes *routes, const struct tail *tail, GArray *tails)
{
    FOR_EACH(location_id, call, routes->calls[tail->function]) {
        struct tail longer = {routes->shapes->function_of[*call],
                              tail->cost + cost_of(routes, *call), g_array_copy(tail->calls)};
        g_array_prepend_val(longer.calls, *call);
        if (passes_through(routes, longer.calls, longer.function))
            g_array_unref(longer.calls);
        else
            g_array_append_val(tails, longer);
    }
}

static struct tail take_cheapest(GArray *tails)
{
    guint best = 0;
    for (guint index = 1; index < tails->len; index++)
        if (g_array_index(tails, struct tail, index).cost <
            g_array_index(tails, struct tail, best).cost)
            best = index;
    struct tail tail = g_array_index(tails, struct tail, best);
    g_array_remove_index(tails, best);
    return tail;
}

GPtrArray *routes_to(const struct routes *routes, function_id function, uint32_t most)
{
    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree uint32_t *expansions = g_new0(uint32_t, routes->shapes->unit->functions->len);
    g_autoptr(GArray) tails = g_array_new(FALSE, FALSE, sizeof(struct tail));
    g_array_append_val(
        tails, ((struct tail){function, 0, g_array_new(FALSE, FALSE, sizeof(location_id))}));
    while (tails->len && found->len < most) {
        struct tail tail = take_cheapest(tails);
        if (routes->is_harness[tail.function])
            g_ptr_array_add(found, g_array_ref(tail.calls));
        else if (routes->calls[tail.function] && expansions[tail.function]++ < MOST_EXPANSIONS)
            extend(routes, &tail, tails);
        g_array_unref(tail.calls);
    }
    FOR_EACH(struct tail, tail, tails)
        g_array_unref(tail->calls);
    return found;
}

struct statics {
    const bool *variables, *objects;
};

static bool names_object(const struct unit *unit, const struct operation *operation,
                         const bool *objects)
{
    variable_id first = operation->opcode == OP_CALL && operation->arguments.count
                            ? unit_list_item(unit, operation->arguments, 0)
                            : operation->operands[0];
    object_id object = unit_variable(unit, first)->value_object;
    return objects[object] && !(unit_object(unit, object)->flags & OBJECT_READ_ONLY) &&
           (operation->opcode == OP_CALL || operation->opcode == OP_POINTER_ADD ||
            (operation->opcode >= OP_STORE && operation->opcode <= OP_FILL));
}

static bool may_write(const struct routes *routes, function_id function,
                      const struct statics *statics, int depth)
{
    const struct unit *unit = routes->shapes->unit;
    const struct shape *shape = shape_of(routes->shapes, function);
    for (uint32_t index = 0; index < shape->count; index++) {
        FOR_EACH_LOCATION(location, unit, &shape->blocks[index])
        {
            const struct operation *operation = unit_operation(unit, location);
            if (statics->variables[operation->result] ||
                (shape->blocks[index].effects & (EFFECT_WRITES | EFFECT_CALLS) &&
                 names_object(unit, operation, statics->objects)) ||
                (operation->opcode == OP_CALL && depth < DEEPEST_WRITE &&
                 may_write(routes, unit_callee(unit, operation), statics, depth + 1)))
                return true;
        }
    }
    return false;
}

/* A witness can give such a call only integers and pointers. */
static bool can_come_first(const struct unit *unit, const struct entry_point *entry)
{
    const struct function *function = unit_function(unit, entry->function);
    for (uint32_t index = 0; index < function->parameters.count; index++)
        if (unit_type_of(unit, unit_list_item(unit, function->parameters, index))->kind ==
            TYPE_FLOAT)
            return false;
    return !entry->is_callback && function->linkage & LINKAGE_EXPORTED &&
           has_caller(unit, entry->harness);
}

static gint by_length(gconstpointer left, gconstpointer right, gpointer shapes)
{
    return (int)shape_of(shapes, ((const struct entry_point *)left)->function)->length -
           (int)shape_of(shapes, ((const struct entry_point *)right)->function)->length;
}

GArray *routes_to_writers(const struct routes *routes, const bool *variables, const bool *objects,
                          uint32_t most)
{
    GArray *harnesses = g_array_new(FALSE, FALSE, sizeof(function_id));
    g_autoptr(GArray) entries = g_array_copy(routes->program->entries);
    g_array_sort_with_data(entries, by_length, routes->shapes);
    FOR_EACH(const struct entry_point, entry, entries)
        if (harnesses->len < most && can_come_first(routes->shapes->unit, entry) &&
            may_write(routes, entry->function, &(struct statics){variables, objects}, 1))
            g_array_append_val(harnesses, entry->harness);
    return harnesses;
}
