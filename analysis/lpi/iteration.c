#include "analysis/lpi/iteration.h"

#include "analysis/engine/pool.h"
#include "analysis/lpi/abstraction.h"

enum {
    /* There are finitely many policies, but wrapping can make them astronomically many. A template
       whose bound keeps outgrowing value determination is given up. */
    MOST_RAISES = 16
};

/* The exit that an edge stands for. An edge from the exit of a skipped call stands for an exit of
   the block that skips it. */
struct route {
    uint32_t block;
    const struct block_exit *exit;
    bool is_from_call;
};

struct iteration {
    struct abstraction abstraction;
    GArray *sites, *edges, *routes;
    struct order *order;
    struct cpa_run *run;
    bool is_crossing; /* a transfer was paused, and `abstraction.targets` is its work so far */
};

static void release(void *analysis, void *value)
{
    (void)analysis;
    element_free(value);
}

static struct element *element_at(const GPtrArray *states, guint index)
{
    return ((struct cpa_state *)states->pdata[index])->value;
}

static bool cover_route(struct iteration *iteration, const struct route *route,
                        const struct element *source)
{
    if (!route->is_from_call)
        return abstraction_cover(&iteration->abstraction, source, route->exit);
    const GPtrArray *callers = cpa_reached(iteration->run, route->block);
    for (guint index = 0; index < callers->len; index++)
        if (!abstraction_cover(&iteration->abstraction, element_at(callers, index), route->exit))
            return false;
    return true;
}

static bool transfer(void *analysis, const struct cpa_state *source, uint32_t edge,
                     GPtrArray *successors)
{
    struct iteration *iteration = analysis;
    const struct route *route = &g_array_index(iteration->routes, struct route, edge);
    GPtrArray *targets = iteration->abstraction.targets;
    const GPtrArray *reached = cpa_reached(iteration->run, route->exit->target);
    for (guint index = 0; !iteration->is_crossing && index < reached->len; index++)
        g_ptr_array_add(targets, element_copy(element_at(reached, index)));
    iteration->is_crossing = !cover_route(iteration, route, source->value);
    if (iteration->is_crossing)
        return false;
    for (guint index = targets->len; index-- > 0;)
        if (((struct element *)targets->pdata[index])->is_raised)
            g_ptr_array_add(successors, g_ptr_array_steal_index(targets, index));
    g_ptr_array_set_size(targets, 0);
    return true;
}

static void determine_in_loop(struct iteration *iteration, struct element *head)
{
    const struct order *order = iteration->order;
    struct task *task = iteration->abstraction.task;
    g_autofree bool *is_in_loop = g_new0(bool, iteration->sites->len);
    uint32_t first = order->position[head->block];
    for (uint32_t position = first; position < order->end[first]; position++)
        is_in_loop[order->vertex[position]] = true;
    determine_values(head, is_in_loop, task->terms, &task->budget);
}

/* A successor starts as a copy of the state in its cell, so it is their join already. */
static enum cpa_answer merge(void *analysis, struct cpa_state *reached,
                             const struct cpa_state *successor)
{
    struct iteration *iteration = analysis;
    struct element *element = reached->value;
    const struct element *next = successor->value;
    if (element->cell != next->cell)
        return CPA_NO;
    struct graph_edge edge = g_array_index(iteration->edges, struct graph_edge, successor->edge);
    bool closes_loop =
        iteration->order->position[edge.source] >= iteration->order->position[edge.target];
    for (uint32_t index = 0; index < bound_count(element); index++) {
        struct bound *bound = &element->bounds[index];
        element->congruences[index / 2] = next->congruences[index / 2];
        if (next->bounds[index].limit == bound->limit)
            continue;
        *bound = next->bounds[index];
        bound->raises += closes_loop;
        if (bound->raises > MOST_RAISES)
            *bound = (struct bound){.limit = UNLIMITED};
    }
    if (closes_loop)
        determine_in_loop(iteration, element);
    return CPA_YES;
}

/* A successor that no state took in opens a new cell. */
static enum cpa_answer stop(void *analysis, const GPtrArray *reached,
                            const struct cpa_state *successor)
{
    (void)analysis;
    (void)reached;
    (void)successor;
    return CPA_NO;
}

static const struct cpa policy_iteration = {
    .release = release, .transfer = transfer, .merge = merge, .stop = stop};

static void add_route(struct iteration *iteration, uint32_t source, struct route route)
{
    struct graph_edge edge = {source, route.exit->target};
    g_array_append_val(iteration->edges, edge);
    g_array_append_val(iteration->routes, route);
}

static void add_routes(struct iteration *iteration, const struct blocks *blocks, uint32_t index)
{
    const struct block *block = blocks_at(blocks, index);
    FOR_EACH(struct block_exit, exit, block->exits) {
        add_route(iteration, index, (struct route){index, exit, false});
        uint32_t last = 0;
        FOR_EACH(struct application, call, block->applications) {
            uint32_t callee = blocks->block_of_node[call->exit];
            if (callee && callee != last)
                add_route(iteration, callee - 1, (struct route){index, exit, true});
            last = callee;
        }
    }
}

struct iteration *iteration_new(struct task *task, struct solver *solver, GArray *sites)
{
    struct iteration *iteration = g_new0(struct iteration, 1);
    iteration->sites = sites;
    iteration->edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge));
    iteration->routes = g_array_new(FALSE, FALSE, sizeof(struct route));
    for (uint32_t index = 0; index < sites->len; index++)
        add_routes(iteration, task->blocks, index);
    iteration->order = order_new(sites->len, iteration->edges);
    iteration->run =
        cpa_new(&policy_iteration, iteration, sites->len, iteration->edges, iteration->order,
                element_new(&g_array_index(sites, struct site, 0), 0, 0));
    iteration->abstraction = (struct abstraction){
        .task = task,
        .solver = solver,
        .sites = sites,
        .run = iteration->run,
        .policies = g_ptr_array_new_with_free_func((GDestroyNotify)policy_free),
        .targets = g_ptr_array_new_with_free_func((GDestroyNotify)element_free)};
    return iteration;
}

void iteration_free(struct iteration *iteration)
{
    cpa_free(iteration->run);
    g_ptr_array_unref(iteration->abstraction.policies);
    g_ptr_array_unref(iteration->abstraction.targets);
    order_free(iteration->order);
    g_array_unref(iteration->edges);
    g_array_unref(iteration->routes);
    g_array_unref(iteration->sites);
    g_free(iteration);
}

bool iteration_advance(struct iteration *iteration)
{
    return cpa_advance(iteration->run, &iteration->abstraction.task->budget);
}

static void cell_candidates(const struct iteration *iteration, uint32_t block, uint32_t cell,
                            GArray *candidates)
{
    struct terms *terms = iteration->abstraction.task->terms;
    const GPtrArray *reached = cpa_reached(iteration->run, block);
    g_autoptr(GArray) facts = term_array_new();
    guint index = 0;
    while (index < reached->len && element_at(reached, index)->cell != cell)
        index++;
    if (index < reached->len) {
        struct element *element = element_copy(element_at(reached, index));
        element_minimise(element, terms, &iteration->abstraction.task->budget);
        element_facts(element, terms, facts);
        element_free(element);
    } else {
        term_array_add(facts, TERM_FALSE);
    }
    term_id condition =
        cell_condition(&g_array_index(iteration->sites, struct site, block), terms, cell);
    FOR_EACH(term_id, fact, facts) {
        struct candidate candidate = {block, term_implies(terms, condition, *fact)};
        if (candidate.fact != TERM_TRUE)
            g_array_append_val(candidates, candidate);
    }
}

void iteration_candidates(const struct iteration *iteration, GArray *candidates)
{
    for (uint32_t block = 1; block < iteration->sites->len; block++) {
        const struct site *site = &g_array_index(iteration->sites, struct site, block);
        for (uint32_t cell = 0; cell < 1U << site->splitters->len; cell++)
            cell_candidates(iteration, block, cell, candidates);
    }
}
