#include "analysis/contracts/shape.h"

#include "analysis/cfa/flow.h"

static location_id location_at(const struct shape *shape, uint32_t rank)
{
    return g_array_index(shape->order, location_id, rank);
}

/* By rank: the ranks of the predecessors. */
static GPtrArray *find_predecessors(const struct unit *unit, const struct shape *shape)
{
    GPtrArray *predecessors = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t rank = 0; rank < shape->order->len; rank++)
        g_ptr_array_add(predecessors, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    for (uint32_t rank = 0; rank < shape->order->len; rank++) {
        const struct operation *operation = unit_operation(unit, location_at(shape, rank));
        if (operation->next)
            g_array_append_val(predecessors->pdata[shape_rank(shape, operation->next)], rank);
        if (operation->otherwise)
            g_array_append_val(predecessors->pdata[shape_rank(shape, operation->otherwise)], rank);
    }
    return predecessors;
}

/* NULL unless an edge leads back to the header. */
static GArray *find_members(struct shape *shape, const GPtrArray *predecessors, uint32_t header)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    FOR_EACH(uint32_t, source, (GArray *)predecessors->pdata[header])
        if (*source >= header)
            g_array_append_val(pending, *source);
    if (!pending->len)
        return NULL;
    g_autofree bool *is_member = g_new0(bool, shape->order->len);
    is_member[header] = true;
    for (guint index = 0; index < pending->len; index++) {
        uint32_t rank = g_array_index(pending, uint32_t, index);
        shape->is_reducible &= rank >= header;
        if (is_member[rank] || rank < header)
            continue;
        is_member[rank] = true;
        const GArray *earlier = predecessors->pdata[rank];
        g_array_append_vals(pending, earlier->data, earlier->len);
    }
    GArray *members = g_array_new(FALSE, FALSE, sizeof(location_id));
    for (uint32_t rank = header; rank < shape->order->len; rank++)
        if (is_member[rank])
            g_array_append_val(members, g_array_index(shape->order, location_id, rank));
    return members;
}

/* An iteration may end the life of a local object that an earlier one made. */
static bool releases_older_object(const struct contracts *contracts, const GArray *members)
{
    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    FOR_EACH(location_id, location, members) {
        const struct operation *operation = unit_operation(&contracts->outline, *location);
        gpointer address = GUINT_TO_POINTER(operation->operands[0]);
        if (operation->opcode == OP_ALLOCATE)
            g_hash_table_add(made, GUINT_TO_POINTER(operation->result));
        if (operation->opcode == OP_RELEASE && !g_hash_table_contains(made, address) &&
            contracts_local_target(contracts, operation->operands[0]))
            return true;
    }
    return false;
}

static void add_cycle(const struct contracts *contracts, struct shape *shape, GArray *members)
{
    struct cycle cycle = {g_array_index(members, location_id, 0), .members = members};
    const struct operation *header = unit_operation(&contracts->outline, cycle.header);
    cycle.annotation = specification_loop(contracts->specification,
                                          header->opcode == OP_LOOP ? header->next : cycle.header);
    change_init(&cycle.change);
    FOR_EACH(location_id, location, members)
        change_add(contracts, &cycle.change, *location);
    shape->is_reducible &= !releases_older_object(contracts, members);
    g_array_append_val(shape->cycles, cycle);
}

struct shape *shape_new(const struct contracts *contracts, function_id function)
{
    struct shape *shape = g_new(struct shape, 1);
    *shape =
        (struct shape){flow_locations(&contracts->outline, function), g_hash_table_new(NULL, NULL),
                       g_array_new(FALSE, FALSE, sizeof(struct cycle)), true};
    for (uint32_t rank = 0; rank < shape->order->len; rank++)
        g_hash_table_insert(shape->ranks, GUINT_TO_POINTER(location_at(shape, rank)),
                            GUINT_TO_POINTER(rank));
    g_autoptr(GPtrArray) predecessors = find_predecessors(&contracts->outline, shape);
    for (uint32_t rank = 0; rank < shape->order->len; rank++) {
        GArray *members = find_members(shape, predecessors, rank);
        if (members)
            add_cycle(contracts, shape, members);
    }
    return shape;
}

void shape_free(gpointer data)
{
    struct shape *shape = data;
    FOR_EACH(struct cycle, cycle, shape->cycles) {
        g_array_unref(cycle->members);
        g_array_unref(cycle->change.variables);
    }
    g_array_unref(shape->cycles);
    g_array_unref(shape->order);
    g_hash_table_unref(shape->ranks);
    g_free(shape);
}

const struct cycle *shape_cycle(const struct shape *shape, location_id header)
{
    FOR_EACH(const struct cycle, cycle, shape->cycles)
        if (cycle->header == header)
            return cycle;
    return NULL;
}
