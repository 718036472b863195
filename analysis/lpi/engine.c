/* Runs policy iteration at ever finer precisions, and offers each fixpoint to the pool. */
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"
#include "analysis/lpi/iteration.h"
#include "analysis/lpi/precision.h"

struct lpi {
    struct task *task;
    struct solver *solver;
    struct guidance guidance;
    enum {
        LEARNING,
        ITERATING,
        OFFERING,
        FINISHED
    } phase;
    uint32_t stage; /* the next */
    struct iteration *iteration;
    GArray *candidates;
};

static void *start(struct task *task)
{
    struct lpi *lpi = g_new0(struct lpi, 1);
    lpi->task = task;
    lpi->solver = solver_new(task->smt, task->terms, &task->budget);
    lpi->candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    /* Offering nothing proves the checks that need no invariant. */
    lpi->phase = OFFERING;
    guidance_init(&lpi->guidance);
    return lpi;
}

static void learn(struct lpi *lpi)
{
    enum answer answer = lpi->stage < precision_stage_count()
                             ? guidance_learn(&lpi->guidance, lpi->task, lpi->solver)
                             : ANSWER_UNSATISFIABLE;
    if (answer == ANSWER_UNKNOWN)
        return;
    GArray *sites = NULL;
    while (answer == ANSWER_SATISFIABLE && !sites && lpi->stage < precision_stage_count())
        sites = precision_of_stage(lpi->task, &lpi->guidance, lpi->stage++);
    if (sites)
        lpi->iteration = iteration_new(lpi->task, lpi->solver, sites);
    lpi->phase = sites ? ITERATING : FINISHED;
}

static void iterate(struct lpi *lpi)
{
    if (!iteration_advance(lpi->iteration))
        return;
    g_array_set_size(lpi->candidates, 0);
    iteration_candidates(lpi->iteration, lpi->candidates);
    g_clear_pointer(&lpi->iteration, iteration_free);
    lpi->phase = OFFERING;
}

static bool advance(void *state)
{
    struct lpi *lpi = state;
    while (lpi->phase != FINISHED && lpi->task->open_count && budget_left(&lpi->task->budget)) {
        if (lpi->phase == LEARNING)
            learn(lpi);
        else if (lpi->phase == ITERATING)
            iterate(lpi);
        else if (pool_offer(lpi->task->pool, lpi->candidates, lpi_engine.name))
            lpi->phase = LEARNING;
        else
            break;
    }
    return lpi->phase != FINISHED;
}

static void finish(void *state)
{
    struct lpi *lpi = state;
    if (lpi->iteration)
        iteration_free(lpi->iteration);
    guidance_release(&lpi->guidance);
    g_array_unref(lpi->candidates);
    solver_free(lpi->solver);
    g_free(lpi);
}

const struct engine lpi_engine = {"lpi", NEEDS_BLOCKS, start, advance, finish};
