/* Invariants over ranges of arrays: it proposes them, and the pool keeps those that are inductive.
 */
#include "analysis/arrays/backward.h"
#include "analysis/arrays/counting.h"
#include "analysis/arrays/forward.h"
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"

enum {
    /* A refused candidate may only have lacked work, or a fact that another engine finds later. */
    MOST_OFFERS = 4
};

struct arrays {
    struct task *task;
    struct loop *loops;
    enum {
        STAGE_COUNTERS,
        STAGE_SEARCH,
        STAGE_OFFER,
        STAGE_WAIT
    } stage;
    struct backward *search;
    GArray *candidates;
    GArray *standing; /* those that the current offer has not refuted */
    uint32_t offers;
    bool was_hard;      /* the pool gave a question up during the last offer */
    uint32_t pool_size; /* after the last offer */
};

static void *start(struct task *task)
{
    struct arrays *arrays = g_new(struct arrays, 1);
    *arrays = (struct arrays){.task = task,
                              .loops = loops_new(task->blocks, &task->budget),
                              .candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate))};
    for (guint block = 0; block < task->blocks->items->len; block++)
        counting_candidates(&arrays->loops[block], task->pool, arrays->candidates);
    forward_candidates(arrays->loops, &task->budget, arrays->candidates);
    arrays->standing = g_array_copy(arrays->candidates);
    return arrays;
}

static void finish(void *state)
{
    struct arrays *arrays = state;
    backward_free(arrays->search);
    loops_free(arrays->loops);
    g_array_unref(arrays->candidates);
    g_array_unref(arrays->standing);
    g_free(arrays);
}

static bool walks_an_array(const struct arrays *arrays)
{
    for (guint block = 0; block < arrays->task->blocks->items->len; block++)
        if (arrays->loops[block].accesses->len)
            return true;
    return false;
}

static void begin_offer(struct arrays *arrays)
{
    g_array_unref(arrays->standing);
    arrays->standing = g_array_copy(arrays->candidates);
    arrays->was_hard = false;
    arrays->stage = STAGE_OFFER;
}

static bool offer(struct arrays *arrays)
{
    struct pool *pool = arrays->task->pool;
    uint32_t timeouts = pool_timeouts(pool);
    bool is_over = pool_offer(pool, arrays->standing, array_engine.name);
    arrays->was_hard |= pool_timeouts(pool) != timeouts;
    return is_over;
}

static bool advance(void *state)
{
    struct arrays *arrays = state;
    struct task *task = arrays->task;
    if (!walks_an_array(arrays))
        return false;
    if (arrays->stage == STAGE_COUNTERS && offer(arrays)) {
        arrays->search = backward_new(task, arrays->loops, arrays->candidates);
        arrays->stage = STAGE_SEARCH;
    }
    if ((arrays->stage == STAGE_SEARCH && backward_run(arrays->search)) ||
        (arrays->stage == STAGE_WAIT &&
         (arrays->was_hard || arrays->pool_size != pool_size(task->pool))))
        begin_offer(arrays);
    if (arrays->stage == STAGE_OFFER && offer(arrays)) {
        arrays->pool_size = pool_size(task->pool);
        arrays->offers++;
        arrays->stage = STAGE_WAIT;
    }
    return arrays->offers < MOST_OFFERS;
}

const struct engine array_engine = {"arrays", NEEDS_BLOCKS, start, advance, finish};
