#include "analysis/portfolio/reach.h"

#include "analysis/cfa/flow.h"

struct summary {
    GArray *checks, *callees;
    struct extent extent;
    uint32_t latest_search;
    bool is_claimed; /* a search for checks has come here */
    function_id sole_root;
};

struct call_graph {
    const struct unit *unit;
    struct summary *summaries;
    uint32_t *latest_search_of_check;
    uint32_t search;
};

struct call_graph *call_graph_new(const struct unit *unit)
{
    struct call_graph *graph = g_new(struct call_graph, 1);
    *graph = (struct call_graph){.unit = unit,
                                 .summaries = g_new0(struct summary, unit->functions->len),
                                 .latest_search_of_check = g_new0(uint32_t, unit->checks->len)};
    return graph;
}

void call_graph_free(struct call_graph *graph)
{
    FOR_EACH_ID(function, graph->unit->functions) {
        g_clear_pointer(&graph->summaries[function].checks, g_array_unref);
        g_clear_pointer(&graph->summaries[function].callees, g_array_unref);
    }
    g_free(graph->summaries);
    g_free(graph->latest_search_of_check);
    g_free(graph);
}

static void add_unless_none(GArray *identifiers, uint32_t identifier)
{
    if (identifier)
        g_array_append_val(identifiers, identifier);
}

static void summarise(const struct unit *unit, function_id function, struct summary *summary)
{
    summary->checks = g_array_new(FALSE, FALSE, sizeof(check_id));
    summary->callees = g_array_new(FALSE, FALSE, sizeof(function_id));
    g_autoptr(GArray) locations = flow_locations(unit, function);
    FOR_EACH(location_id, location, locations) {
        const struct operation *operation = unit_operation(unit, *location);
        summary->extent.operations++;
        summary->extent.calls_outside |= operation->opcode == OP_OUTSIDE;
        if (operation->opcode == OP_CHECK) {
            add_unless_none(summary->checks, operation->detail);
        } else if (operation->opcode == OP_CALL) {
            add_unless_none(summary->callees, unit_callee(unit, operation));
        } else if (operation->opcode == OP_ALLOCATE) {
            add_unless_none(summary->checks, unit_object(unit, operation->detail)->leak_check);
            add_unless_none(summary->checks, unit_object(unit, operation->detail)->cleanup_check);
        }
    }
}

static void meet(struct call_graph *graph, const function_id *functions, guint count, GArray *met)
{
    for (guint index = 0; index < count; index++) {
        struct summary *summary = &graph->summaries[functions[index]];
        if (summary->latest_search != graph->search)
            g_array_append_val(met, functions[index]);
        summary->latest_search = graph->search;
    }
}

/* The functions that the roots reach, the roots first; or enough of them to pass `most` operations.
 */
static GArray *search(struct call_graph *graph, const function_id *roots, guint count,
                      uint32_t most)
{
    GArray *met = g_array_new(FALSE, FALSE, sizeof(function_id));
    graph->search++;
    meet(graph, roots, count, met);
    guint index = 0;
    for (uint32_t operations = 0; index < met->len && operations <= most; index++) {
        function_id function = g_array_index(met, function_id, index);
        struct summary *summary = &graph->summaries[function];
        if (!summary->checks)
            summarise(graph->unit, function, summary);
        operations += summary->extent.operations;
        meet(graph, (function_id *)(void *)summary->callees->data, summary->callees->len, met);
    }
    return g_array_set_size(met, index);
}

static GArray *search_all(struct call_graph *graph, const GArray *roots)
{
    return search(graph, (function_id *)(void *)roots->data, roots->len, G_MAXUINT32);
}

static GArray *claim_checks(struct call_graph *graph, const GArray *functions, function_id root)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(check_id));
    FOR_EACH(const function_id, function, functions) {
        struct summary *summary = &graph->summaries[*function];
        summary->sole_root = summary->is_claimed ? 0 : root;
        summary->is_claimed = true;
        FOR_EACH(check_id, check, summary->checks) {
            if (graph->latest_search_of_check[*check] != graph->search)
                g_array_append_val(checks, *check);
            graph->latest_search_of_check[*check] = graph->search;
        }
    }
    return checks;
}

GArray *call_graph_checks(struct call_graph *graph, function_id root)
{
    g_autoptr(GArray) functions = search(graph, &root, 1, G_MAXUINT32);
    return claim_checks(graph, functions, root);
}

GArray *call_graph_checks_of_all(struct call_graph *graph, const GArray *roots)
{
    g_autoptr(GArray) functions = search_all(graph, roots);
    return claim_checks(graph, functions, 0);
}

struct extent call_graph_extent(struct call_graph *graph, function_id root, uint32_t most)
{
    struct extent extent = {0};
    g_autoptr(GArray) functions = search(graph, &root, 1, most);
    FOR_EACH(function_id, function, functions) {
        struct extent own = graph->summaries[*function].extent;
        extent.operations += own.operations;
        extent.calls_outside |= *function != root && own.calls_outside;
    }
    return extent;
}

uint32_t call_graph_operations(struct call_graph *graph, const GArray *roots)
{
    uint32_t operations = 0;
    g_autoptr(GArray) functions = search_all(graph, roots);
    FOR_EACH(function_id, function, functions)
        if (!(unit_function(graph->unit, *function)->flags & FUNCTION_SYNTHETIC))
            operations += graph->summaries[*function].extent.operations;
    return operations;
}

function_id call_graph_sole_root(const struct call_graph *graph, function_id function)
{
    return graph->summaries[function].sole_root;
}
