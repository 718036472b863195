#include "analysis/portfolio/reach.h"

#include "analysis/cfa/flow.h"

struct summary {
    GArray *checks, *callees;
    struct extent extent;
    uint32_t latest_search;
    function_id sole_root;
};

struct call_graph {
    const struct unit *unit;
    struct summary *summaries;
    uint32_t *latest_search_of_check;
    uint32_t search;
    struct extent latest;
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

GArray *call_graph_checks(struct call_graph *graph, function_id root)
{
    GArray *checks = g_array_new(FALSE, FALSE, sizeof(check_id));
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(function_id));
    g_array_append_val(pending, root);
    graph->search++;
    graph->latest = (struct extent){0};
    for (guint index = 0; index < pending->len; index++) {
        function_id function = g_array_index(pending, function_id, index);
        struct summary *summary = &graph->summaries[function];
        if (summary->latest_search == graph->search)
            continue;
        summary->latest_search = graph->search;
        summary->sole_root = summary->checks ? 0 : root;
        if (!summary->checks)
            summarise(graph->unit, function, summary);
        graph->latest.operations += summary->extent.operations;
        graph->latest.calls_outside |= function != root && summary->extent.calls_outside;
        g_array_append_vals(pending, summary->callees->data, summary->callees->len);
        FOR_EACH(check_id, check, summary->checks) {
            if (graph->latest_search_of_check[*check] != graph->search)
                g_array_append_val(checks, *check);
            graph->latest_search_of_check[*check] = graph->search;
        }
    }
    return checks;
}

struct extent call_graph_latest_extent(const struct call_graph *graph)
{
    return graph->latest;
}

uint32_t call_graph_operations(const struct call_graph *graph)
{
    uint32_t operations = 0;
    FOR_EACH_ID(function, graph->unit->functions)
        if (!(unit_function(graph->unit, function)->flags & FUNCTION_SYNTHETIC))
            operations += graph->summaries[function].extent.operations;
    return operations;
}

function_id call_graph_sole_root(const struct call_graph *graph, function_id function)
{
    return graph->summaries[function].sole_root;
}
