#include "analysis/engine/frontier.h"

#include "analysis/engine/pool.h"
#include "analysis/model/metering.h"

struct frontier *frontier_new(struct task *task, const struct blocks *blocks)
{
    struct frontier *frontier = g_new(struct frontier, 1);
    *frontier = (struct frontier){.task = task,
                                  .blocks = blocks,
                                  .unrolling = unrolling_new(task->terms, blocks),
                                  .waiting = g_new0(GArray *, blocks->items->len),
                                  .failures = g_array_new(FALSE, FALSE, sizeof(struct obligation))};
    paths_init(&frontier->paths, task->terms);
    return frontier;
}

void frontier_free(struct frontier *frontier)
{
    if (!frontier)
        return;
    for (guint block = 0; block < frontier->blocks->items->len; block++)
        arrivals_drop(&frontier->waiting[block]);
    unrolling_free(frontier->unrolling);
    paths_clear(&frontier->paths);
    g_free(frontier->waiting);
    g_array_unref(frontier->failures);
    g_clear_pointer(&frontier->assumptions, g_array_unref);
    g_free(frontier);
}

static const GArray *live_at(const struct frontier *frontier, uint32_t block)
{
    return model_node(frontier->blocks->model, blocks_at(frontier->blocks, block)->node)->live;
}

void frontier_seed(struct frontier *frontier, uint32_t block, term_id condition)
{
    const GArray *live = live_at(frontier, block);
    struct arrival arrival = {paths_extend(&frontier->paths, 0, condition),
                              g_memdup2(live->data, live->len * sizeof(term_id))};
    arrivals_add(&frontier->waiting[block], arrival);
}

static void assume_pool(struct frontier *frontier, uint32_t block, term_id reached)
{
    struct terms *terms = frontier->task->terms;
    g_autoptr(GArray) facts = term_array_new();
    pool_assumptions(frontier->task->pool, block, facts);
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, fact, facts)
        all = term_and(terms, all, unrolling_instantiate(frontier->unrolling, *fact));
    term_array_add(frontier->assumptions, term_implies(terms, reached, all));
}

static void note_failures(struct frontier *frontier, const struct block *block, term_id reached)
{
    FOR_EACH(struct obligation, obligation, block->obligations) {
        if (!frontier->task->open[obligation->check])
            continue;
        term_id failure = term_and(frontier->task->terms, reached,
                                   unrolling_instantiate(frontier->unrolling, obligation->failure));
        if (failure != TERM_FALSE)
            g_array_append_val(frontier->failures,
                               ((struct obligation){obligation->check, failure}));
    }
}

void frontier_execute(struct frontier *frontier, uint32_t index, GArray **arrivals)
{
    struct terms *terms = frontier->task->terms;
    uint64_t beginning = metering_begin(terms, &frontier->task->budget);
    const struct block *block = blocks_at(frontier->blocks, index);
    struct arrival state =
        arrivals_merge(&frontier->paths, arrivals, live_at(frontier, index)->len);
    term_id reached = paths_condition(&frontier->paths, state.path);
    unrolling_enter(frontier->unrolling, index, reached, state.values);
    g_free(state.values);
    if (frontier->assumptions)
        assume_pool(frontier, index, reached);
    note_failures(frontier, block, reached);
    FOR_EACH(struct block_exit, exit, block->exits) {
        path_id path = paths_extend(&frontier->paths, state.path,
                                    unrolling_instantiate(frontier->unrolling, exit->guard));
        if (paths_condition(&frontier->paths, path) != TERM_FALSE)
            arrivals_add(&frontier->waiting[exit->target],
                         (struct arrival){path, unrolling_exit_values(frontier->unrolling, exit)});
    }
    frontier->is_broken |= !metering_end(terms, &frontier->task->budget, beginning);
}

bool frontier_advance(struct frontier *frontier)
{
    guint count = frontier->blocks->items->len;
    g_autofree GArray **layer = frontier->waiting;
    frontier->waiting = g_new0(GArray *, count);
    bool has_run = false;
    for (guint block = 0; block < count; block++) {
        has_run |= layer[block] != NULL;
        if (layer[block])
            frontier_execute(frontier, block, &layer[block]);
    }
    return has_run;
}

term_id frontier_any_failure(const struct frontier *frontier, const bool *skipped)
{
    term_id any = TERM_FALSE;
    FOR_EACH(struct obligation, obligation, frontier->failures)
        if (frontier->task->open[obligation->check] && !skipped[obligation->check])
            any = term_or(frontier->task->terms, any, obligation->failure);
    return any;
}

static void replay_model(struct frontier *frontier, struct solver *solver, bool *doubted,
                         const char *engine)
{
    struct task *task = frontier->task;
    struct scenario *scenario = unrolling_scenario(frontier->unrolling, solver, task->harness);
    FOR_EACH(struct obligation, obligation, frontier->failures) {
        check_id check = obligation->check;
        if (!task->open[check] || doubted[check] || !solver_value(solver, obligation->failure))
            continue;
        task_refute(task, check, scenario, engine);
        doubted[check] = task->open[check];
    }
    scenario_free(scenario);
}

static bool refute_under(struct frontier *frontier, struct solver *solver, term_id restriction,
                         bool *doubted, const char *engine)
{
    for (;;) {
        g_autoptr(GArray) query =
            frontier->assumptions ? g_array_copy(frontier->assumptions) : term_array_new();
        term_array_add(query, frontier_any_failure(frontier, doubted));
        term_array_add(query, restriction);
        enum answer answer = solver_check(solver, &g_array_index(query, term_id, 0), query->len);
        if (answer != ANSWER_SATISFIABLE)
            return answer == ANSWER_UNSATISFIABLE;
        replay_model(frontier, solver, doubted, engine);
    }
}

/* Runs that the interpreter can follow come first. */
bool frontier_refute(struct frontier *frontier, struct solver *solver, bool *doubted,
                     const char *engine)
{
    term_id is_tame = term_not(frontier->task->terms, unrolling_liberty(frontier->unrolling));
    return !frontier->is_broken && refute_under(frontier, solver, is_tame, doubted, engine) &&
           (is_tame == TERM_TRUE || refute_under(frontier, solver, TERM_TRUE, doubted, engine));
}
