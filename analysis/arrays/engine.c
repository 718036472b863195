/* Invariants over ranges of arrays: it proposes them, and the pool keeps those that are inductive.
 */
#include "analysis/arrays/backward.h"
#include "analysis/arrays/counting.h"
#include "analysis/arrays/forward.h"
#include "analysis/engine/engines.h"
#include "analysis/engine/pool.h"

/* A refused candidate may only have lacked work, or a fact that another engine finds later. So the
   last attempts repeat, each once there is news of that kind. */
static const enum aim attempts[] = {AIM_PROOF, AIM_FAILURE, AIM_HARD_PROOF, AIM_HARD_PROOF,
                                    AIM_HARD_PROOF};

struct arrays {
    struct task *task;
    struct loop *loops;
    uint32_t attempt;
    enum {
        STAGE_START,
        STAGE_SCALARS,
        STAGE_SEARCH,
        STAGE_OFFER
    } stage;
    struct backward *search;
    GArray *candidates;
    GArray *standing; /* those that the current offer has not refuted */
    /* Of the last offer: */
    uint32_t pool_size;
    bool was_hard;
};

static void *start(struct task *task)
{
    struct arrays *arrays = g_new(struct arrays, 1);
    *arrays = (struct arrays){.task = task,
                              .loops = loops_new(task->blocks, &task->budget),
                              .candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate)),
                              .standing = g_array_new(FALSE, FALSE, sizeof(struct candidate))};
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

static bool has_news(const struct arrays *arrays)
{
    return arrays->was_hard || arrays->pool_size != pool_size(arrays->task->pool);
}

static void begin_offer(struct arrays *arrays)
{
    g_array_unref(arrays->standing);
    arrays->standing = g_array_copy(arrays->candidates);
    arrays->was_hard = false;
}

static bool offer(struct arrays *arrays)
{
    struct pool *pool = arrays->task->pool;
    uint32_t timeouts = pool_timeouts(pool);
    bool is_over = pool_offer(pool, arrays->standing, array_engine.name);
    arrays->was_hard |= pool_timeouts(pool) != timeouts;
    arrays->pool_size = pool_size(pool);
    return is_over;
}

static void begin_search(struct arrays *arrays)
{
    arrays->search =
        backward_new(arrays->task, arrays->loops, attempts[arrays->attempt], arrays->candidates);
    arrays->stage = STAGE_SEARCH;
}

static void end_attempt(struct arrays *arrays)
{
    arrays->attempt++;
    arrays->stage = STAGE_START;
}

/* The facts about scalars go first, as they cut the search short. */
static void begin_attempt(struct arrays *arrays)
{
    struct task *task = arrays->task;
    g_array_set_size(arrays->candidates, 0);
    for (guint block = 0; block < task->blocks->items->len; block++)
        counting_candidates(&arrays->loops[block], task->pool, arrays->candidates);
    forward_candidates(arrays->loops, &task->budget, arrays->candidates);
    if (arrays->attempt) {
        begin_search(arrays);
        return;
    }
    begin_offer(arrays);
    arrays->stage = STAGE_SCALARS;
}

static void end_search(struct arrays *arrays)
{
    enum aim aim = attempts[arrays->attempt];
    bool is_new = aim == AIM_PROOF || has_news(arrays) || backward_went_further(arrays->search);
    g_clear_pointer(&arrays->search, backward_free);
    if (aim == AIM_FAILURE || !is_new) {
        end_attempt(arrays);
        return;
    }
    begin_offer(arrays);
    arrays->stage = STAGE_OFFER;
}

static bool repeats(const struct arrays *arrays)
{
    return arrays->attempt && arrays->attempt < G_N_ELEMENTS(attempts) &&
           attempts[arrays->attempt] == attempts[arrays->attempt - 1];
}

/* False when the rest has to wait for a later turn. */
static bool step(struct arrays *arrays)
{
    switch (arrays->stage) {
    case STAGE_START:
        if (repeats(arrays) && !has_news(arrays))
            return false;
        begin_attempt(arrays);
        return true;
    case STAGE_SCALARS:
        if (!offer(arrays))
            return false;
        begin_search(arrays);
        return true;
    case STAGE_SEARCH:
        if (!backward_run(arrays->search))
            return false;
        end_search(arrays);
        return true;
    default:
        if (!offer(arrays))
            return false;
        end_attempt(arrays);
        return !repeats(arrays);
    }
}

static bool advance(void *state)
{
    struct arrays *arrays = state;
    struct task *task = arrays->task;
    bool goes_on = walks_an_array(arrays);
    while (goes_on && task->open_count && budget_left(&task->budget) && step(arrays))
        goes_on = arrays->attempt < G_N_ELEMENTS(attempts);
    return goes_on && arrays->attempt < G_N_ELEMENTS(attempts);
}

const struct engine array_engine = {"arrays", NEEDS_BLOCKS, start, advance, finish};
