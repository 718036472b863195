/* Follows unsatisfiable cores backwards from the checks. */
#include "analysis/guess/trim.h"

#include "analysis/engine/pool.h"

struct trimmer {
    struct task *task;
    struct solver *solver;
    const GArray *candidates;
    enum need {
        NEED_NONE,
        NEED_PENDING, /* needed, and what it needs in turn is not yet known */
        NEED_FOLLOWED
    } * needs; /* by candidate */
    struct term_map map;
};

/* A candidate as it serves while some block runs. */
struct use {
    uint32_t candidate;
    term_id term;
};

static const struct candidate *candidate_at(const struct trimmer *trimmer, uint32_t index)
{
    return &g_array_index(trimmer->candidates, struct candidate, index);
}

/* `call` is NULL for the facts at the running block itself. */
static void add_uses(struct trimmer *trimmer, uint32_t block, const struct application *call,
                     GArray *uses)
{
    struct terms *terms = trimmer->task->terms;
    if (call)
        assignments_to_map(call->actuals, &trimmer->map);
    for (uint32_t index = 0; index < trimmer->candidates->len; index++) {
        struct use use = {index, candidate_at(trimmer, index)->fact};
        if (candidate_at(trimmer, index)->block != block)
            continue;
        if (call)
            use.term =
                term_implies(terms, call->guard, term_substitute(terms, use.term, &trimmer->map));
        g_array_append_val(uses, use);
    }
}

/* Whether `event` can happen in the block. If not, marks the candidates that rule it out. */
static enum answer rule_out(struct trimmer *trimmer, uint32_t block, term_id event)
{
    const struct blocks *blocks = trimmer->task->blocks;
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(struct use));
    add_uses(trimmer, block, NULL, uses);
    FOR_EACH(struct application, call, blocks_at(blocks, block)->applications)
        if (blocks->block_of_node[call->exit])
            add_uses(trimmer, blocks->block_of_node[call->exit] - 1, call, uses);

    g_autoptr(GArray) conjuncts = term_array_new();
    g_autoptr(GArray) optional = term_array_new();
    g_autoptr(GArray) core = term_array_new();
    pool_assumptions(trimmer->task->pool, block, conjuncts);
    FOR_EACH(struct use, use, uses)
        if (use->term != TERM_TRUE)
            term_array_add(trimmer->needs[use->candidate] ? conjuncts : optional, use->term);
    term_array_add(conjuncts, event);
    enum answer answer = solver_check_assuming(
        trimmer->solver, (const term_id *)(void *)conjuncts->data, conjuncts->len,
        (const term_id *)(void *)optional->data, optional->len, core);
    FOR_EACH(term_id, term, core)
        FOR_EACH(struct use, use, uses)
            if (use->term == *term && !trimmer->needs[use->candidate])
                trimmer->needs[use->candidate] = NEED_PENDING;
    return answer;
}

static bool follow_checks(struct trimmer *trimmer)
{
    struct task *task = trimmer->task;
    for (uint32_t block = 0; block < task->blocks->items->len; block++)
        FOR_EACH(struct obligation, obligation, blocks_at(task->blocks, block)->obligations)
            if (task->open[obligation->check] &&
                rule_out(trimmer, block, obligation->failure) == ANSWER_UNKNOWN &&
                !budget_left(&task->budget))
                return false;
    return true;
}

/* Finds what keeps the block's pending candidates true. */
static bool follow_block(struct trimmer *trimmer, uint32_t target)
{
    struct task *task = trimmer->task;
    term_id all = TERM_TRUE;
    for (uint32_t index = 0; index < trimmer->candidates->len; index++) {
        if (candidate_at(trimmer, index)->block == target &&
            trimmer->needs[index] == NEED_PENDING) {
            trimmer->needs[index] = NEED_FOLLOWED;
            all = term_and(task->terms, all, candidate_at(trimmer, index)->fact);
        }
    }
    for (uint32_t block = 0; block < task->blocks->items->len; block++) {
        FOR_EACH(struct block_exit, exit, blocks_at(task->blocks, block)->exits) {
            if (exit->target != target)
                continue;
            assignments_to_map(exit->assignments, &trimmer->map);
            term_id broken =
                term_not(task->terms, term_substitute(task->terms, all, &trimmer->map));
            if (rule_out(trimmer, block, term_and(task->terms, exit->guard, broken)) !=
                ANSWER_UNSATISFIABLE)
                return false;
        }
    }
    return true;
}

/* The last pending candidate's block, as needs flow backwards; or 0. */
static uint32_t pending_block(const struct trimmer *trimmer)
{
    const uint32_t *position = trimmer->task->blocks->order->position;
    uint32_t last = 0;
    for (uint32_t index = 0; index < trimmer->candidates->len; index++)
        if (trimmer->needs[index] == NEED_PENDING &&
            position[candidate_at(trimmer, index)->block] > position[last])
            last = candidate_at(trimmer, index)->block;
    return last;
}

bool trim_candidates(struct task *task, GArray *candidates, uint64_t work)
{
    struct trimmer trimmer = {.task = task,
                              .solver = solver_new(task->smt, task->terms, &task->budget),
                              .candidates = candidates,
                              .needs = g_new0(enum need, candidates->len + 1)};
    bool is_complete = follow_checks(&trimmer);
    uint64_t limit = task->budget.limit;
    task->budget.limit = MIN(limit, task->budget.spent + work);
    for (uint32_t block; is_complete && (block = pending_block(&trimmer));)
        is_complete = follow_block(&trimmer, block);
    task->budget.limit = limit;
    if (is_complete) {
        uint32_t kept = 0;
        for (uint32_t index = 0; index < candidates->len; index++)
            if (trimmer.needs[index])
                g_array_index(candidates, struct candidate, kept++) =
                    *candidate_at(&trimmer, index);
        g_array_set_size(candidates, kept);
    }
    solver_free(trimmer.solver);
    term_map_release(&trimmer.map);
    g_free(trimmer.needs);
    return is_complete || budget_left(&task->budget);
}
