#include "analysis/cfa/flow.h"

enum {
    MOST_STEPS_BETWEEN_CASES = 6
};

static location_id unvisited_successor(const struct operation *operation, GHashTable *visited)
{
    /* `otherwise` goes first so that it comes last in the reversed order, as in the source. */
    location_id successors[] = {operation->otherwise, operation->next};
    for (size_t index = 0; index < G_N_ELEMENTS(successors); index++)
        if (successors[index] && g_hash_table_add(visited, GUINT_TO_POINTER(successors[index])))
            return successors[index];
    return 0;
}

GArray *flow_locations(const struct unit *unit, function_id function)
{
    GArray *order = g_array_new(FALSE, FALSE, sizeof(location_id));
    location_id entry = unit_function(unit, function)->entry;
    if (!entry)
        return order;

    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(location_id));
    g_hash_table_add(visited, GUINT_TO_POINTER(entry));
    g_array_append_val(stack, entry);
    while (stack->len) {
        location_id top = g_array_index(stack, location_id, stack->len - 1);
        location_id successor = unvisited_successor(unit_operation(unit, top), visited);
        if (successor) {
            g_array_append_val(stack, successor);
        } else {
            g_array_append_val(order, top);
            g_array_set_size(stack, stack->len - 1);
        }
    }

    location_id *items = (location_id *)(void *)order->data;
    for (guint low = 0, high = order->len - 1; low < high; low++, high--) {
        location_id swapped = items[low];
        items[low] = items[high];
        items[high] = swapped;
    }
    return order;
}

bool flow_leads_to_case(const struct unit *unit, location_id location)
{
    for (int step = 0; step < MOST_STEPS_BETWEEN_CASES && location; step++) {
        const struct operation *operation = unit_operation(unit, location);
        if (operation->opcode > OP_ROUND)
            return operation->opcode == OP_BRANCH && operation->detail == BRANCH_CASE;
        location = operation->next;
    }
    return false;
}
