/* Bounded model checking. Loops are unrolled one by one up to a bound that grows, and their exits
   merge before the next begins, which keeps counters constant. When no run can pass the bound, what
   did not fail is proved. Recursion is inlined as deep as the bound. */
#include <string.h>

#include "analysis/engine/engines.h"
#include "analysis/engine/frontier.h"

enum {
    FIRST_ALLOWANCE = 30000,
    MOST_TERMS = 3000000,
    /* With this much work at hand, a model that cannot be built never will be. */
    AMPLE_WORK = 8000000
};

struct checker {
    struct task *task;
    struct solver *solver;
    uint32_t bound;
    /* Rounds that no run can leave do not count towards the bound, up to this many term steps. */
    uint64_t allowance, allowance_end;
    struct model *deep_model;
    struct blocks *deep_blocks;
    uint32_t recursion_depth;
    bool can_deepen;

    struct frontier *frontier; /* for the current bound, once it is built */
    term_id overrun;           /* some run passes the bound */
    bool *doubted;
};

static void *start(struct task *task)
{
    struct checker *checker = g_new(struct checker, 1);
    *checker = (struct checker){.task = task,
                                .solver = solver_new(task->smt, task->terms, &task->budget),
                                .bound = 1,
                                .allowance = FIRST_ALLOWANCE,
                                .can_deepen = task->model->has_shared_calls,
                                .doubted = g_new0(bool, task->program->unit->checks->len)};
    return checker;
}

static void finish(void *state)
{
    struct checker *checker = state;
    frontier_free(checker->frontier);
    blocks_free(checker->deep_blocks);
    model_free(checker->deep_model);
    solver_free(checker->solver);
    g_free(checker->doubted);
    g_free(checker);
}

static bool can_go_on(const struct checker *checker)
{
    return budget_left(&checker->task->budget) && checker->task->terms->count < MOST_TERMS;
}

/* How many states wait beyond the loop, or -1 if none ever can. */
static int64_t count_departures(const struct frontier *frontier, uint32_t head)
{
    const struct order *order = frontier->blocks->order;
    int64_t count = -1;
    for (uint32_t position = head; position < order->end[head]; position++)
        FOR_EACH(struct block_exit, exit,
                 blocks_at(frontier->blocks, order->vertex[position])->exits) {
            const GArray *waiting = frontier->waiting[exit->target];
            if (order->position[exit->target] - head >= order->end[head] - head)
                count = MAX(count, 0) + (waiting ? waiting->len : 0);
        }
    return count;
}

static void unroll_range(struct checker *checker, uint32_t position, uint32_t end);

static void cut_off(struct checker *checker, GArray **arrivals)
{
    if (*arrivals)
        FOR_EACH(struct arrival, arrival, *arrivals)
            checker->overrun = term_or(checker->task->terms, checker->overrun,
                                       paths_condition(&checker->frontier->paths, arrival->path));
    arrivals_drop(arrivals);
}

static void unroll_loop(struct checker *checker, uint32_t head)
{
    struct frontier *frontier = checker->frontier;
    const struct order *order = frontier->blocks->order;
    GArray **waiting = &frontier->waiting[order->vertex[head]];
    uint32_t rounds = 0;
    do {
        int64_t departures = count_departures(frontier, head);
        if (*waiting)
            frontier_execute(frontier, order->vertex[head], waiting);
        unroll_range(checker, head + 1, order->end[head]);
        rounds += departures < 0 || departures != count_departures(frontier, head) ||
                  checker->task->terms->steps > checker->allowance_end;
    } while (*waiting && rounds <= checker->bound && can_go_on(checker));
    cut_off(checker, waiting);
}

static void unroll_range(struct checker *checker, uint32_t position, uint32_t end)
{
    struct frontier *frontier = checker->frontier;
    const struct order *order = frontier->blocks->order;
    while (position < end) {
        uint32_t block = order->vertex[position];
        if (order->end[position])
            unroll_loop(checker, position);
        else if (frontier->waiting[block])
            frontier_execute(frontier, block, &frontier->waiting[block]);
        position = MAX(position + 1, order->end[position]);
    }
}

/* False when it needs a larger slice. */
static bool deepen(struct checker *checker)
{
    struct task *task = checker->task;
    bool has_ample_work = budget_left(&task->budget) >= AMPLE_WORK;
    struct model *whole =
        model_build(task->program, task->harness, task->terms, checker->bound, &task->budget);
    struct model *model = whole ? model_slice(whole, task->open) : NULL;
    struct blocks *blocks = model ? blocks_build(model, &task->budget) : NULL;
    model_free(whole);
    if (!blocks) {
        model_free(model);
        checker->can_deepen = !has_ample_work;
        return has_ample_work;
    }
    checker->can_deepen = model->nodes->len != (checker->deep_model ?: task->model)->nodes->len;
    blocks_free(checker->deep_blocks);
    model_free(checker->deep_model);
    checker->deep_model = model;
    checker->deep_blocks = blocks;
    checker->recursion_depth = checker->bound;
    return true;
}

static bool unroll(struct checker *checker)
{
    struct task *task = checker->task;
    if (checker->can_deepen && checker->recursion_depth < checker->bound && !deepen(checker))
        return false;
    checker->frontier = frontier_new(task, checker->deep_blocks ?: task->blocks);
    checker->overrun = TERM_FALSE;
    checker->allowance_end = task->terms->steps + checker->allowance;
    memset(checker->doubted, 0, task->program->unit->checks->len * sizeof(bool));
    frontier_seed(checker->frontier, 0, TERM_TRUE);
    unroll_range(checker, 0, checker->frontier->blocks->order->count);
    if (checker->frontier->is_broken || (!can_go_on(checker) && checker->overrun != TERM_FALSE))
        g_clear_pointer(&checker->frontier, frontier_free);
    return checker->frontier;
}

static enum answer decide(struct checker *checker)
{
    struct task *task = checker->task;
    if (!frontier_refute(checker->frontier, checker->solver, checker->doubted, bmc_engine.name))
        return ANSWER_UNKNOWN;
    enum answer passes_bound = solver_check(checker->solver, &checker->overrun, 1);
    if (passes_bound == ANSWER_UNSATISFIABLE)
        FOR_EACH_ID(check, task->program->unit->checks)
            if (!checker->doubted[check])
                task_prove(task, check, bmc_engine.name);
    return passes_bound;
}

static bool advance(void *state)
{
    struct checker *checker = state;
    struct task *task = checker->task;
    while (task->open_count && (checker->frontier || (can_go_on(checker) && unroll(checker)))) {
        enum answer passes_bound = decide(checker);
        if (passes_bound == ANSWER_UNKNOWN)
            return !budget_left(&task->budget);
        if (passes_bound == ANSWER_UNSATISFIABLE && !checker->can_deepen)
            return false;
        g_clear_pointer(&checker->frontier, frontier_free);
        checker->bound += 1 + checker->bound / 2;
        checker->allowance = MIN(2 * checker->allowance, (uint64_t)G_MAXUINT32);
    }
    return task->terms->count < MOST_TERMS;
}

const struct engine bmc_engine = {"bmc", NEEDS_BLOCKS, start, advance, finish};
