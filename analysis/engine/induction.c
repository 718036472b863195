/* k-induction over large blocks. A check is proved when it cannot fail in the first k + 1 blocks of
   a run, nor after any k blocks that start at any cut point, pass every check and keep the pool's
   invariants. */
#include "analysis/engine/engines.h"
#include "analysis/engine/frontier.h"
#include "analysis/engine/pool.h"

enum {
    DEEPEST = 48
};

struct induction {
    struct task *task;
    struct solver *base_solver, *step_solver;
    struct frontier *base;
    uint32_t base_depth; /* how many blocks of each run are known not to fail */
    bool is_base_pending;
    bool *doubted; /* by check: it fails in the base case, though no replay does */
    uint32_t depth;
    uint32_t pool_size; /* when `depth` last started again */
};

static void restart_base(struct induction *induction)
{
    struct task *task = induction->task;
    frontier_free(induction->base);
    g_free(induction->doubted);
    induction->base = frontier_new(task, task->blocks);
    induction->doubted = g_new0(bool, task->program->unit->checks->len);
    induction->base_depth = 0;
    induction->is_base_pending = false;
    if (task->model->has_shared_calls)
        induction->base->assumptions = term_array_new();
    frontier_seed(induction->base, 0, TERM_TRUE);
}

static void *start(struct task *task)
{
    struct induction *induction = g_new(struct induction, 1);
    *induction =
        (struct induction){.task = task,
                           .base_solver = solver_new(task->smt, task->terms, &task->budget),
                           .step_solver = solver_new(task->smt, task->terms, &task->budget)};
    restart_base(induction);
    return induction;
}

static void finish(void *state)
{
    struct induction *induction = state;
    frontier_free(induction->base);
    solver_free(induction->base_solver);
    solver_free(induction->step_solver);
    g_free(induction->doubted);
    g_free(induction);
}

static bool check_base(struct induction *induction)
{
    if (induction->base->is_broken)
        restart_base(induction);
    while (induction->base_depth <= induction->depth) {
        if (!induction->is_base_pending)
            frontier_advance(induction->base);
        induction->is_base_pending = !frontier_refute(induction->base, induction->base_solver,
                                                      induction->doubted, induction_engine.name);
        if (induction->is_base_pending)
            return false;
        g_array_set_size(induction->base->failures, 0);
        induction->base_depth++;
    }
    return true;
}

static struct frontier *unroll_step(struct induction *induction)
{
    struct task *task = induction->task;
    struct frontier *step = frontier_new(task, task->blocks);
    step->assumptions = term_array_new();
    guint count = task->blocks->items->len;
    for (guint block = 1; block < count; block++)
        frontier_seed(step, block, count == 2 ? TERM_TRUE : term_variable(task->terms, 1, false));
    for (uint32_t layer = 0; layer <= induction->depth; layer++) {
        g_array_set_size(step->failures, 0);
        frontier_advance(step);
    }
    return step;
}

/* Adds to `resisting` the checks that the step case does not prove. */
static bool check_step(struct induction *induction, bool *resisting)
{
    struct frontier *step = unroll_step(induction);
    enum answer answer = step->is_broken ? ANSWER_UNKNOWN : ANSWER_SATISFIABLE;
    term_array_add(step->assumptions, NO_TERM);
    term_id *query = &g_array_index(step->assumptions, term_id, 0);
    while (answer == ANSWER_SATISFIABLE) {
        query[step->assumptions->len - 1] = frontier_any_failure(step, resisting);
        answer = solver_check(induction->step_solver, query, step->assumptions->len);
        FOR_EACH(struct obligation, obligation, step->failures)
            if (answer == ANSWER_SATISFIABLE &&
                solver_value(induction->step_solver, obligation->failure))
                resisting[obligation->check] = true;
    }
    frontier_free(step);
    return answer == ANSWER_UNSATISFIABLE;
}

static bool try_depth(struct induction *induction)
{
    struct task *task = induction->task;
    guint count = task->program->unit->checks->len;
    if (!check_base(induction))
        return false;
    g_autofree bool *resisting = g_memdup2(induction->doubted, count * sizeof(bool));
    if (!check_step(induction, resisting))
        return false;
    for (check_id check = 1; check < count; check++)
        if (!resisting[check])
            task_prove_by_invariants(task, check, induction_engine.name);
    return true;
}

/* It never gives up, as another engine may yet add an invariant. */
static bool advance(void *state)
{
    struct induction *induction = state;
    struct task *task = induction->task;
    if (induction->pool_size != pool_size(task->pool)) {
        induction->depth = 0;
        /* New summaries of calls may clear a doubt. */
        if (task->model->has_shared_calls)
            restart_base(induction);
    }
    induction->pool_size = pool_size(task->pool);
    while (task->open_count && induction->depth <= DEEPEST && budget_left(&task->budget) &&
           try_depth(induction))
        induction->depth += 1 + induction->depth / 3;
    return true;
}

const struct engine induction_engine = {"kind", NEEDS_BLOCKS, start, advance, finish};
