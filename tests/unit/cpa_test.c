/* The fixpoint loop, on an analysis that keeps each value of one counter as a state of its own. */
#include "analysis/cpa/cpa.h"

/* Vertex 1 is a loop that counts to LIMIT through vertex 2, and then leaves for vertex 3. */
static const struct graph_edge graph[] = {{0, 1}, {1, 2}, {2, 1}, {1, 3}};

enum {
    STEP_EDGE = 1,
    EXIT_EDGE = 3,
    LIMIT = 5
};

struct counting {
    bool pauses, has_paused;
    GArray *edges;
    struct order *order;
    struct cpa_run *run;
};

static int count_of(const struct cpa_state *state)
{
    return *(int *)state->value;
}

static void release(void *analysis, void *value)
{
    (void)analysis;
    g_free(value);
}

static enum cpa_answer covers(void *analysis, const struct cpa_state *big,
                              const struct cpa_state *small)
{
    (void)analysis;
    return count_of(big) == count_of(small) ? CPA_YES : CPA_NO;
}

static bool transfer(void *analysis, const struct cpa_state *source, uint32_t edge,
                     GPtrArray *successors)
{
    struct counting *counting = analysis;
    counting->has_paused = counting->pauses && !counting->has_paused;
    if (counting->has_paused)
        return false;
    int next = count_of(source) + (edge == STEP_EDGE);
    if (next <= LIMIT && (edge != EXIT_EDGE || next == LIMIT))
        g_ptr_array_add(successors, g_memdup2(&next, sizeof next));
    return true;
}

static const struct cpa counter = {.release = release, .covers = covers, .transfer = transfer};

static void run_to_end(struct counting *counting)
{
    while (!cpa_advance(counting->run, &(struct budget){.limit = counting->pauses ? 2 : 1000}))
        g_assert_true(counting->pauses);
    g_assert_cmpuint(cpa_reached(counting->run, 1)->len, ==, LIMIT + 1);
    g_assert_cmpuint(cpa_reached(counting->run, 3)->len, ==, 1);
    g_assert_cmpint(*(int *)cpa_value(counting->run, 3), ==, LIMIT);
}

static void test_counting(gconstpointer pauses)
{
    struct counting counting = {.pauses = pauses,
                                .edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge))};
    g_array_append_vals(counting.edges, graph, G_N_ELEMENTS(graph));
    counting.order = order_new(4, counting.edges);
    counting.run = cpa_new(&counter, &counting, 4, counting.edges, counting.order, g_new0(int, 1));
    run_to_end(&counting);

    cpa_prune(counting.run, cpa_reached(counting.run, 1)->pdata[2]);
    g_assert_cmpuint(cpa_reached(counting.run, 1)->len, ==, 2);
    g_assert_null(cpa_value(counting.run, 3));
    run_to_end(&counting);

    cpa_free(counting.run);
    order_free(counting.order);
    g_array_unref(counting.edges);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/cpa/in-one-go", NULL, test_counting);
    g_test_add_data_func("/cpa/with-pauses", "pauses", test_counting);
    return g_test_run();
}
