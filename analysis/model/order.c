/* Finds the strongly connected components, removes each one's head, and repeats inside it. Nothing
   recurses on the length of a path, only on the nesting of loops. */
#include "analysis/model/order.h"

struct visit {
    uint32_t vertex, next_edge;
};

struct sorter {
    struct order *order;
    uint32_t *first_edge, *targets;
    uint32_t *scope; /* by vertex: the component that is being split */
    uint32_t *number, *lowest;
    uint32_t scope_count;
    GArray *path, *unplaced;
};

/* Vertices in reverse order, and where each component of them ends. Its head is its last. */
struct components {
    GArray *vertices, *ends;
};

static void index_edges(struct sorter *sorter, uint32_t vertex_count, const GArray *edges)
{
    sorter->first_edge = g_new0(uint32_t, vertex_count + 2);
    sorter->targets = g_new0(uint32_t, edges->len + 1);
    FOR_EACH(struct graph_edge, edge, edges)
        sorter->first_edge[edge->source + 2]++;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        sorter->first_edge[vertex + 2] += sorter->first_edge[vertex + 1];
    FOR_EACH(struct graph_edge, edge, edges)
        sorter->targets[sorter->first_edge[edge->source + 1]++] = edge->target;
}

static void begin_visit(struct sorter *sorter, uint32_t vertex)
{
    struct visit visit = {vertex, sorter->first_edge[vertex + 1]};
    g_array_append_val(sorter->path, visit);
    g_array_append_val(sorter->unplaced, vertex);
    sorter->number[vertex] = sorter->lowest[vertex] = sorter->unplaced->len;
}

static void close_component(struct sorter *sorter, uint32_t head, struct components *found)
{
    uint32_t scope = ++sorter->scope_count;
    uint32_t first = sorter->number[head] - 1;
    for (uint32_t index = sorter->unplaced->len; index-- > first;) {
        uint32_t vertex = g_array_index(sorter->unplaced, uint32_t, index);
        sorter->scope[vertex] = scope;
        sorter->number[vertex] = 0;
        g_array_append_val(found->vertices, vertex);
    }
    g_array_set_size(sorter->unplaced, first);
    g_array_append_val(found->ends, found->vertices->len);
}

/* Tarjan's algorithm, on the vertices of one scope. */
static void search(struct sorter *sorter, uint32_t root, uint32_t scope, struct components *found)
{
    if (sorter->scope[root] != scope)
        return;
    begin_visit(sorter, root);
    while (sorter->path->len) {
        struct visit *visit = &g_array_index(sorter->path, struct visit, sorter->path->len - 1);
        uint32_t vertex = visit->vertex;
        if (visit->next_edge > sorter->first_edge[vertex]) {
            uint32_t target = sorter->targets[--visit->next_edge];
            if (sorter->scope[target] == scope && !sorter->number[target])
                begin_visit(sorter, target);
            else if (sorter->scope[target] == scope)
                sorter->lowest[vertex] = MIN(sorter->lowest[vertex], sorter->number[target]);
            continue;
        }
        g_array_set_size(sorter->path, sorter->path->len - 1);
        if (sorter->lowest[vertex] == sorter->number[vertex]) {
            close_component(sorter, vertex, found);
        } else {
            uint32_t parent = (visit - 1)->vertex;
            sorter->lowest[parent] = MIN(sorter->lowest[parent], sorter->lowest[vertex]);
        }
    }
}

static bool leads_to_itself(const struct sorter *sorter, uint32_t vertex)
{
    for (uint32_t edge = sorter->first_edge[vertex]; edge < sorter->first_edge[vertex + 1]; edge++)
        if (sorter->targets[edge] == vertex)
            return true;
    return false;
}

/* Places `head`, and then the rest of its scope. */
static void place_scope(struct sorter *sorter, uint32_t head, bool in_cycle)
{
    struct order *order = sorter->order;
    uint32_t scope = sorter->scope[head];
    sorter->scope[head] = NOT_REACHED;
    order->in_cycle[head] = in_cycle;
    order->position[head] = order->count;
    order->vertex[order->count++] = head;

    g_autoptr(GArray) vertices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct components found = {vertices, ends};
    for (uint32_t edge = sorter->first_edge[head + 1]; edge-- > sorter->first_edge[head];)
        search(sorter, sorter->targets[edge], scope, &found);
    for (uint32_t index = ends->len; index-- > 0;) {
        uint32_t end = g_array_index(ends, uint32_t, index);
        uint32_t size = end - (index ? g_array_index(ends, uint32_t, index - 1) : 0);
        uint32_t vertex = g_array_index(vertices, uint32_t, end - 1);
        uint32_t position = order->count;
        if (size > 1 || leads_to_itself(sorter, vertex)) {
            place_scope(sorter, vertex, true);
            order->end[position] = order->count;
        } else {
            order->in_cycle[vertex] = in_cycle;
            order->position[vertex] = position;
            order->vertex[order->count++] = vertex;
        }
    }
}

struct order *order_new(uint32_t vertex_count, const GArray *edges)
{
    struct order *order = g_new0(struct order, 1);
    order->vertex = g_new0(uint32_t, vertex_count);
    order->end = g_new0(uint32_t, vertex_count);
    order->position = g_new(uint32_t, vertex_count);
    order->in_cycle = g_new0(bool, vertex_count);
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        order->position[vertex] = NOT_REACHED;

    g_autofree uint32_t *scope = g_new0(uint32_t, vertex_count);
    g_autofree uint32_t *number = g_new0(uint32_t, vertex_count);
    g_autofree uint32_t *lowest = g_new0(uint32_t, vertex_count);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct visit));
    g_autoptr(GArray) unplaced = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct sorter sorter = {.order = order,
                            .scope = scope,
                            .number = number,
                            .lowest = lowest,
                            .path = path,
                            .unplaced = unplaced};
    index_edges(&sorter, vertex_count, edges);
    place_scope(&sorter, 0, false);
    g_free(sorter.first_edge);
    g_free(sorter.targets);
    return order;
}

void order_free(struct order *order)
{
    if (!order)
        return;
    g_free(order->vertex);
    g_free(order->end);
    g_free(order->position);
    g_free(order->in_cycle);
    g_free(order);
}
