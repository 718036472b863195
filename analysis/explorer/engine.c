/* The engine: an exact search, and beside it abstract searches of growing precision. */
#include "analysis/engine/engines.h"
#include "analysis/explorer/search.h"

enum {
    TURN = 20000,
    FAVOUR = 4,
    PATIENCE = 50000,           /* for a violation, where a conditional failure is known */
    HEAD_START = 30000,         /* of the exact search, which ends at once on many programs */
    GRACE = 100000,             /* of an abstract search, after its first doubt */
    ALLOWANCE = 6000000,        /* for one abstract search */
    HEAPLESS_ALLOWANCE = 300000 /* other engines are better at programs without linked data */
};

static const struct precision precisions[] = {
    {.constants = 2, .length = 1},
    {.constants = 8, .patience = 64, .length = 1, .orders_data = true},
    {.constants = 2, .length = 2, .relates = true, .keeps_names = true},
    {.constants = 12, .patience = 64, .length = 8, .relates = true, .keeps_names = true},
};

struct explorer {
    struct task *task;
    struct chart *chart;
    struct search *exact, *abstract;
    struct precision precision;
    uint32_t next_precision;
    uint64_t exact_work, abstract_work, abstract_deadline;
};

static void start_abstract_search(struct explorer *explorer)
{
    /* A heap that does not fold may do so with its double links read the other way round. */
    bool is_unbounded = explorer->abstract && explorer->abstract->is_unbounded;
    bool links_start_back = explorer->precision.links_start_back != is_unbounded;
    bool is_retry = is_unbounded && links_start_back && explorer->next_precision == 1;
    g_clear_pointer(&explorer->abstract, search_free);
    if (!explorer->chart->has_loop || explorer->next_precision == G_N_ELEMENTS(precisions))
        return;
    explorer->precision = precisions[is_retry ? 0 : explorer->next_precision++];
    explorer->precision.links_start_back = links_start_back;
    explorer->abstract = search_new(explorer->task, explorer->chart, &explorer->precision);
    explorer->abstract_deadline =
        explorer->abstract_work + (explorer->chart->has_heap ? ALLOWANCE : HEAPLESS_ALLOWANCE);
}

static void *start(struct task *task)
{
    struct explorer *explorer = g_new0(struct explorer, 1);
    explorer->task = task;
    explorer->chart = chart_new(task->program, task->harness);
    explorer->exact = search_new(task, explorer->chart, NULL);
    explorer->abstract_work = HEAD_START;
    start_abstract_search(explorer);
    return explorer;
}

static bool give_turn(struct search *search, uint64_t *work)
{
    uint64_t before = search->task->budget.spent;
    bool goes_on = search_advance(search, before + TURN);
    *work += search->task->budget.spent - before;
    return goes_on;
}

static void advance_exact(struct explorer *explorer)
{
    bool goes_on = give_turn(explorer->exact, &explorer->exact_work);
    if (!goes_on || explorer->exact_work > PATIENCE)
        search_replay_reserve(explorer->exact);
    if (goes_on)
        return;
    /* What an exact search of every path leaves open, no abstraction proves. */
    if (!explorer->exact->pending.length && !explorer->exact->is_incomplete)
        g_clear_pointer(&explorer->abstract, search_free);
    g_clear_pointer(&explorer->exact, search_free);
}

static void advance_abstract(struct explorer *explorer)
{
    bool goes_on = give_turn(explorer->abstract, &explorer->abstract_work);
    /* A search that has gone wrong may still prove other checks, but a finer one may prove all. */
    if (explorer->next_precision < G_N_ELEMENTS(precisions) &&
        search_has_doubts(explorer->abstract))
        explorer->abstract_deadline =
            MIN(explorer->abstract_deadline, explorer->abstract_work + GRACE);
    if (!goes_on || explorer->abstract_work > explorer->abstract_deadline)
        start_abstract_search(explorer);
}

/* Once small structures have shown no failure, an abstraction without doubts is the better bet. */
static bool is_exact_turn(const struct explorer *explorer)
{
    if (!explorer->exact || !explorer->abstract)
        return explorer->exact;
    bool is_promising = explorer->chart->has_heap && explorer->exact_work > HEAD_START &&
                        !search_has_doubts(explorer->abstract);
    return explorer->exact_work * (is_promising ? FAVOUR : 1) <= explorer->abstract_work;
}

static bool advance(void *state)
{
    struct explorer *explorer = state;
    while (budget_left(&explorer->task->budget) && explorer->task->open_count) {
        if (is_exact_turn(explorer))
            advance_exact(explorer);
        else if (explorer->abstract)
            advance_abstract(explorer);
        else
            break;
    }
    return explorer->exact || explorer->abstract;
}

static void finish(void *state)
{
    struct explorer *explorer = state;
    g_clear_pointer(&explorer->exact, search_free);
    g_clear_pointer(&explorer->abstract, search_free);
    chart_free(explorer->chart);
    g_free(explorer);
}

const struct engine explorer_engine = {"symex", NEEDS_PROGRAM, start, advance, finish};
