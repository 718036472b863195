#include "analysis/cpa/cpa.h"

#include "analysis/cfa/identifiers.h"

#define NO_EDGE UINT32_MAX

struct site {
    GPtrArray *reached;
    uint64_t stamp; /* when a state here last changed or went */
    uint32_t first_edge;
};

struct link {
    uint64_t stamp; /* states up to this stamp have crossed the edge */
    uint32_t next;  /* with the same target */
};

struct loop {
    uint32_t head; /* a position */
    uint32_t round;
};

/* The visit in progress, kept in full so that it can pause anywhere. */
struct visit {
    bool active;
    uint32_t vertex, round;
    uint32_t edge, source;
    uint64_t start, edge_start; /* the clock when the visit, and the work on its edge, began */
    void *joined;
    GQueue successors; /* of struct cpa_state */
    bool adjusted;     /* the first successor, */
    uint32_t merged;   /* which so many reached states did not take in */
    struct cpa_state *uninspected;
};

struct cpa_run {
    const struct cpa *cpa;
    void *analysis;
    const GArray *edges;
    const struct order *order;
    uint32_t vertex_count;
    struct site *sites;
    struct link *links;
    uint64_t clock;
    uint32_t position; /* the next to visit */
    GArray *loops;     /* of struct loop: those around `position`, outermost first */
    struct visit visit;
    GPtrArray *values; /* scratch for `transfer` */
};

static struct graph_edge edge_at(const struct cpa_run *run, uint32_t edge)
{
    return g_array_index(run->edges, struct graph_edge, edge);
}

static void free_state(struct cpa_run *run, struct cpa_state *state)
{
    run->cpa->release(run->analysis, state->value);
    g_free(state);
}

static void touch(struct cpa_run *run, struct cpa_state *state)
{
    state->stamp = run->sites[state->vertex].stamp = ++run->clock;
    run->visit.uninspected = run->cpa->inspect ? state : NULL;
}

struct cpa_run *cpa_new(const struct cpa *cpa, void *analysis, uint32_t vertex_count,
                        const GArray *edges, const struct order *order, void *start)
{
    struct cpa_run *run = g_new(struct cpa_run, 1);
    *run = (struct cpa_run){.cpa = cpa,
                            .analysis = analysis,
                            .edges = edges,
                            .order = order,
                            .vertex_count = vertex_count,
                            .sites = g_new0(struct site, vertex_count),
                            .links = g_new0(struct link, edges->len),
                            .position = 1,
                            .loops = g_array_new(FALSE, FALSE, sizeof(struct loop)),
                            .values = g_ptr_array_new()};
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        run->sites[vertex] = (struct site){.reached = g_ptr_array_new(), .first_edge = NO_EDGE};
    for (uint32_t edge = edges->len; edge-- > 0;) {
        struct site *target = &run->sites[edge_at(run, edge).target];
        run->links[edge].next = target->first_edge;
        target->first_edge = edge;
    }
    struct cpa_state *state = g_new0(struct cpa_state, 1);
    state->value = start;
    g_ptr_array_add(run->sites[0].reached, state);
    touch(run, state);
    return run;
}

static void abandon_visit(struct cpa_run *run)
{
    while (run->visit.successors.length)
        free_state(run, g_queue_pop_head(&run->visit.successors));
    if (run->visit.joined)
        run->cpa->release(run->analysis, run->visit.joined);
    run->visit = (struct visit){0};
}

static void empty_site(struct cpa_run *run, struct site *site)
{
    if (site->reached->len)
        site->stamp = ++run->clock;
    while (site->reached->len)
        free_state(run, g_ptr_array_steal_index(site->reached, site->reached->len - 1));
}

void cpa_free(struct cpa_run *run)
{
    if (!run)
        return;
    abandon_visit(run);
    for (uint32_t vertex = 0; vertex < run->vertex_count; vertex++) {
        empty_site(run, &run->sites[vertex]);
        g_ptr_array_unref(run->sites[vertex].reached);
    }
    g_free(run->sites);
    g_free(run->links);
    g_array_unref(run->loops);
    g_ptr_array_unref(run->values);
    g_free(run);
}

const GPtrArray *cpa_reached(const struct cpa_run *run, uint32_t vertex)
{
    return run->sites[vertex].reached;
}

void *cpa_value(const struct cpa_run *run, uint32_t vertex)
{
    const GPtrArray *reached = run->sites[vertex].reached;
    return reached->len ? ((struct cpa_state *)reached->pdata[0])->value : NULL;
}

static enum cpa_answer stops(struct cpa_run *run, const GPtrArray *reached,
                             const struct cpa_state *successor)
{
    const struct cpa *cpa = run->cpa;
    if (cpa->stop)
        return cpa->stop(run->analysis, reached, successor);
    enum cpa_answer answer = CPA_NO;
    for (guint index = 0; index < reached->len && answer == CPA_NO; index++)
        answer =
            cpa->covers ? cpa->covers(run->analysis, reached->pdata[index], successor) : CPA_YES;
    return answer;
}

static enum cpa_answer merges(struct cpa_run *run, const GPtrArray *reached,
                              const struct cpa_state *successor)
{
    for (; run->cpa->merge && run->visit.merged < reached->len; run->visit.merged++) {
        struct cpa_state *state = reached->pdata[run->visit.merged];
        enum cpa_answer answer = run->cpa->merge(run->analysis, state, successor);
        if (answer == CPA_YES)
            touch(run, state);
        if (answer != CPA_NO)
            return answer;
    }
    return CPA_NO;
}

static bool admit_first_successor(struct cpa_run *run)
{
    struct visit *visit = &run->visit;
    struct cpa_state *successor = g_queue_peek_head(&visit->successors);
    GPtrArray *reached = run->sites[visit->vertex].reached;
    if (!visit->adjusted && run->cpa->adjust && !run->cpa->adjust(run->analysis, successor))
        return false;
    visit->adjusted = true;
    enum cpa_answer needless = merges(run, reached, successor);
    if (needless == CPA_NO)
        needless = stops(run, reached, successor);
    if (needless == CPA_PAUSE)
        return false;
    g_queue_pop_head(&visit->successors);
    visit->adjusted = false;
    visit->merged = 0;
    if (needless == CPA_YES) {
        free_state(run, successor);
        return true;
    }
    g_ptr_array_add(reached, successor);
    touch(run, successor);
    return true;
}

static void add_successor(struct visit *visit, void *value, struct cpa_state *parent)
{
    struct cpa_state *state = g_new(struct cpa_state, 1);
    *state = (struct cpa_state){.value = value,
                                .vertex = visit->vertex,
                                .edge = visit->edge,
                                .parent = parent,
                                .round = visit->round};
    g_queue_push_tail(&visit->successors, state);
}

static bool cross(struct cpa_run *run, struct cpa_state *source)
{
    struct visit *visit = &run->visit;
    g_ptr_array_set_size(run->values, 0);
    if (!run->cpa->transfer(run->analysis, source, visit->edge, run->values))
        return false;
    for (guint index = 0; index < run->values->len; index++) {
        void *value = run->values->pdata[index];
        if (!run->cpa->join)
            add_successor(visit, value, source);
        else if (visit->joined)
            visit->joined = run->cpa->join(run->analysis, visit->joined, value);
        else
            visit->joined = value;
    }
    return true;
}

/* What a back edge holds on entry to a loop is left from the last time, and a join must not see it.
 */
static bool is_held_back(const struct cpa_run *run, uint32_t edge)
{
    struct graph_edge ends = edge_at(run, edge);
    return run->cpa->join && run->visit.round == 0 &&
           run->order->position[ends.source] >= run->order->position[ends.target];
}

static void next_edge(struct cpa_run *run)
{
    struct visit *visit = &run->visit;
    struct link *link = &run->links[visit->edge];
    link->stamp = is_held_back(run, visit->edge) ? 0 : visit->edge_start;
    visit->edge = link->next;
    visit->source = 0;
    visit->edge_start = run->clock;
    if (visit->edge != NO_EDGE || !run->cpa->join)
        return;
    if (visit->joined)
        add_successor(visit, g_steal_pointer(&visit->joined), NULL);
    else
        empty_site(run, &run->sites[visit->vertex]);
}

static bool follow_edge(struct cpa_run *run)
{
    struct visit *visit = &run->visit;
    const GPtrArray *sources = run->sites[edge_at(run, visit->edge).source].reached;
    if (visit->source == sources->len || is_held_back(run, visit->edge)) {
        next_edge(run);
        return true;
    }
    struct cpa_state *source = sources->pdata[visit->source];
    bool is_new =
        source->stamp > run->links[visit->edge].stamp && source->stamp <= visit->edge_start;
    if ((is_new || run->cpa->join) && !cross(run, source))
        return false;
    visit->source++;
    return true;
}

static void begin_visit(struct cpa_run *run, uint32_t position, uint32_t round)
{
    uint32_t vertex = run->order->vertex[position];
    struct visit *visit = &run->visit;
    *visit = (struct visit){.active = true,
                            .vertex = vertex,
                            .round = round,
                            .edge = NO_EDGE,
                            .start = run->clock,
                            .edge_start = run->clock};
    uint32_t first = run->sites[vertex].first_edge;
    for (uint32_t edge = first; edge != NO_EDGE; edge = run->links[edge].next)
        if (run->sites[edge_at(run, edge).source].stamp > run->links[edge].stamp &&
            !is_held_back(run, edge))
            visit->edge = first;
}

static struct loop *innermost(const struct cpa_run *run)
{
    return run->loops->len ? &g_array_index(run->loops, struct loop, run->loops->len - 1) : NULL;
}

static void end_visit(struct cpa_run *run)
{
    struct visit *visit = &run->visit;
    visit->active = false;
    if (visit->round == 0) {
        struct loop loop = {.head = run->position++};
        if (run->order->end[loop.head])
            g_array_append_val(run->loops, loop);
    } else if (run->sites[visit->vertex].stamp > visit->start) {
        run->position = innermost(run)->head + 1;
    } else {
        g_array_set_size(run->loops, run->loops->len - 1);
    }
}

static bool begin_next_visit(struct cpa_run *run)
{
    struct loop *loop = innermost(run);
    if (loop && run->order->end[loop->head] == run->position)
        begin_visit(run, loop->head, ++loop->round);
    else if (run->position < run->order->count)
        begin_visit(run, run->position, 0);
    return run->visit.active;
}

bool cpa_advance(struct cpa_run *run, struct budget *budget)
{
    struct visit *visit = &run->visit;
    for (bool going = true; going && budget_left(budget); budget_spend(budget, 1)) {
        if (visit->uninspected) {
            going = run->cpa->inspect(run->analysis, visit->uninspected);
            if (going)
                visit->uninspected = NULL;
        } else if (visit->successors.length) {
            going = admit_first_successor(run);
        } else if (!visit->active) {
            if (!begin_next_visit(run))
                return true;
        } else if (visit->edge != NO_EDGE) {
            going = follow_edge(run);
        } else {
            end_visit(run);
        }
    }
    return false;
}

/* `doomed` remembers the answers for ancestors, which keeps a whole pruning linear. */
static bool is_doomed(struct cpa_state *state, GHashTable *doomed)
{
    gpointer answer = NULL;
    struct cpa_state *known = state;
    while (known && !g_hash_table_lookup_extended(doomed, known, NULL, &answer))
        known = known->parent;
    for (; state != known; state = state->parent)
        g_hash_table_insert(doomed, state, answer);
    return answer != NULL;
}

static void reopen(struct cpa_run *run, uint32_t vertex)
{
    for (uint32_t edge = run->sites[vertex].first_edge; edge != NO_EDGE;
         edge = run->links[edge].next)
        run->links[edge].stamp = 0;
}

void cpa_prune(struct cpa_run *run, struct cpa_state *state)
{
    g_autoptr(GHashTable) doomed = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) removed = g_ptr_array_new();
    g_hash_table_insert(doomed, state, state);
    struct cpa_state *uninspected = run->visit.uninspected;
    abandon_visit(run);
    if (uninspected && !is_doomed(uninspected, doomed))
        run->visit.uninspected = uninspected;
    for (uint32_t vertex = 0; vertex < run->vertex_count; vertex++) {
        GPtrArray *reached = run->sites[vertex].reached;
        guint before = removed->len;
        for (guint index = reached->len; index-- > 0;)
            if (is_doomed(reached->pdata[index], doomed))
                g_ptr_array_add(removed, g_ptr_array_steal_index(reached, index));
        if (removed->len > before)
            reopen(run, vertex);
    }
    for (guint index = 0; index < removed->len; index++)
        free_state(run, removed->pdata[index]);
    g_array_set_size(run->loops, 0);
    run->position = 1;
}
