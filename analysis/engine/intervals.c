/* Intervals take part twice. First they prove what they can on the model alone, with no solver.
   If checks stay open, they offer their ranges to the pool. */
#include "analysis/domain/facts.h"
#include "analysis/domain/intervals.h"
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"

struct session {
    struct task *task;
    GArray *candidates; /* once the fixpoint is reached */
};

static void *start(struct task *task)
{
    struct session *session = g_new0(struct session, 1);
    session->task = task;
    if (!task->intervals)
        task->intervals = intervals_new(task->model, &task->budget);
    return session;
}

static void finish(void *state)
{
    struct session *session = state;
    g_clear_pointer(&session->candidates, g_array_unref);
    g_free(session);
}

static bool prove(void *state)
{
    struct session *session = state;
    struct task *task = session->task;
    if (!intervals_advance(task->intervals))
        return true;
    g_autofree bool *may_fail = g_new0(bool, task->program->unit->checks->len);
    FOR_EACH_ID(check, task->program->unit->checks)
        may_fail[check] = !task->open[check];
    if (intervals_check(task->intervals, may_fail))
        FOR_EACH_ID(check, task->program->unit->checks)
            if (!may_fail[check])
                task_prove(task, check, interval_engine.name);
    return false;
}

static void add_candidates(struct session *session, uint32_t block)
{
    struct task *task = session->task;
    node_id node = blocks_at(task->blocks, block)->node;
    g_autoptr(GArray) facts = term_array_new();
    if (!intervals_reach(task->intervals, node))
        term_array_add(facts, TERM_FALSE);
    else
        FOR_EACH(term_id, variable, model_node(task->model, node)->live)
            if (!term_is_array(task->terms, *variable) &&
                term_width(task->terms, *variable) <= RANGE_WIDEST)
                range_facts(task->terms, *variable,
                            intervals_range(task->intervals, node, *variable), facts);
    FOR_EACH(term_id, fact, facts)
        g_array_append_vals(session->candidates, &(struct candidate){block, *fact}, 1);
}

static bool offer(void *state)
{
    struct session *session = state;
    struct task *task = session->task;
    if (!session->candidates) {
        if (!intervals_advance(task->intervals))
            return true;
        session->candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
        for (uint32_t block = 1; block < task->blocks->items->len; block++)
            add_candidates(session, block);
    }
    return session->candidates->len &&
           !pool_offer(task->pool, session->candidates, interval_engine.name);
}

const struct engine interval_engine = {"intervals", NEEDS_MODEL, start, prove, finish};
const struct engine interval_fact_engine = {"intervals", NEEDS_BLOCKS, start, offer, finish};
