#include "witness/witness.h"

static void clear_node(void *element)
{
    struct witness_node *node = element;
    g_free(node->invariant);
    g_free(node->invariant_scope);
    g_free(node->initial_values);
}

static void clear_edge(void *element)
{
    struct witness_edge *edge = element;
    g_free(edge->assumption);
    g_free(edge->assumption_scope);
    g_free(edge->result_function);
    g_free(edge->control);
    g_free(edge->entered_function);
    g_free(edge->left_function);
}

static void clear_invariant(void *element)
{
    struct witness_invariant *invariant = element;
    g_free(invariant->location.file);
    g_free(invariant->location.function);
    g_free(invariant->value);
    g_free(invariant->ensures);
}

static void clear_waypoint(void *element)
{
    struct waypoint *waypoint = element;
    g_free(waypoint->location.file);
    g_free(waypoint->location.function);
    g_free(waypoint->constraint);
}

struct witness *witness_new(void)
{
    struct witness *witness = g_new0(struct witness, 1);
    witness->specifications = g_ptr_array_new_with_free_func(g_free);
    witness->nodes = g_array_new(FALSE, TRUE, sizeof(struct witness_node));
    witness->edges = g_array_new(FALSE, TRUE, sizeof(struct witness_edge));
    witness->invariants = g_array_new(FALSE, TRUE, sizeof(struct witness_invariant));
    witness->waypoints = g_array_new(FALSE, TRUE, sizeof(struct waypoint));
    g_array_set_clear_func(witness->invariants, clear_invariant);
    g_array_set_clear_func(witness->waypoints, clear_waypoint);
    g_array_set_clear_func(witness->nodes, clear_node);
    g_array_set_clear_func(witness->edges, clear_edge);
    return witness;
}

void witness_free(struct witness *witness)
{
    if (!witness)
        return;
    g_ptr_array_unref(witness->specifications);
    g_free(witness->producer);
    g_free(witness->program_file);
    g_free(witness->program_hash);
    g_array_unref(witness->nodes);
    g_array_unref(witness->edges);
    g_array_unref(witness->invariants);
    g_array_unref(witness->waypoints);
    g_free(witness->initial_values);
    g_free(witness->unsupported);
    g_free(witness);
}

bool witness_is_exact(const struct witness *witness)
{
    return witness->is_violation && g_str_has_prefix(witness->producer ?: "", "Vouch ");
}

char *witness_creation_time(void)
{
    gint64 seconds = g_get_real_time() / G_USEC_PER_SEC;
    const gint64 end_of_year_9999 = 253402300799;
    g_ascii_string_to_signed(g_getenv("SOURCE_DATE_EPOCH") ?: "", 10, 0, end_of_year_9999, &seconds,
                             NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    return g_date_time_format(time, "%Y-%m-%dT%H:%M:%SZ");
}

uint32_t witness_add_node(struct witness *witness, struct witness_node node)
{
    g_array_append_val(witness->nodes, node);
    return witness->nodes->len - 1;
}

/* What a breadth-first search from the entry knows about a node. */
struct visit {
    GSList *outgoing;
    struct witness_edge *arrival;
    uint32_t distance; /* from 1; 0 until the node is reached */
};

static const struct visit *search(const struct witness *witness, struct visit *visits)
{
    const struct witness_node *nodes = (const struct witness_node *)witness->nodes->data;
    g_autofree uint32_t *queue = g_new(uint32_t, witness->nodes->len);
    uint32_t queued = 0;
    for (uint32_t node = 0; node < witness->nodes->len; node++) {
        visits[node].distance = nodes[node].is_entry;
        if (nodes[node].is_entry)
            queue[queued++] = node;
    }
    for (uint32_t index = 0; index < queued; index++) {
        const struct visit *visit = &visits[queue[index]];
        if (nodes[queue[index]].is_violation)
            return visit;
        for (GSList *link = visit->outgoing; link; link = link->next) {
            struct witness_edge *edge = link->data;
            if (visits[edge->target].distance || nodes[edge->target].is_sink)
                continue;
            visits[edge->target].arrival = edge;
            visits[edge->target].distance = visit->distance + 1;
            queue[queued++] = edge->target;
        }
    }
    return NULL;
}

GPtrArray *witness_violation_path(const struct witness *witness)
{
    g_autofree struct visit *visits = g_new0(struct visit, witness->nodes->len);
    for (uint32_t index = witness->edges->len; index--;) {
        struct witness_edge *edge = &g_array_index(witness->edges, struct witness_edge, index);
        visits[edge->source].outgoing = g_slist_prepend(visits[edge->source].outgoing, edge);
    }
    const struct visit *visit = search(witness, visits);
    GPtrArray *path = visit ? g_ptr_array_new() : NULL;
    if (path)
        g_ptr_array_set_size(path, (int)visit->distance - 1);
    for (; visit && visit->arrival; visit = &visits[visit->arrival->source])
        path->pdata[visit->distance - 2] = visit->arrival;
    for (uint32_t node = 0; node < witness->nodes->len; node++)
        g_slist_free(visits[node].outgoing);
    return path;
}
