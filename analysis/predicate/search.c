#include "analysis/predicate/search.h"

#include "analysis/cpa/cpa.h"
#include "analysis/engine/pool.h"
#include "analysis/predicate/refinement.h"
#include "analysis/predicate/successors.h"

enum {
    FIRST_QUOTA = 4,
    MOST_OFFERS = 6,
    MOST_STATES = 200000
};

/* A check that has used up its refinements waits, so that it does not hold up the others' proofs.
 */
struct goal {
    enum {
        GOAL_DROPPED,
        GOAL_PURSUED,
        GOAL_POSTPONED
    } standing;
    uint32_t refinements;
};

struct search {
    struct abstraction abstraction;
    struct task *task;
    GArray *goals; /* by check_id */
    uint32_t quota;
    GArray *edges, *exits; /* of the blocks; for each edge, which exit of its source it is */
    struct cpa_run *run;
    uint32_t state_count;
    GPtrArray **returns; /* by block: the states that make up its summary */

    /* Why the run has paused, if not for the budget. */
    struct successors *successors;
    struct refinement *refinement;
    check_id refined;
    bool has_counters;
    GArray *invariant; /* of struct candidate, while the pool checks it */
    uint32_t offers;
    uint64_t stalled_work;
    bool is_over;
};

static struct goal *goal_of(const struct search *search, check_id check)
{
    return &g_array_index(search->goals, struct goal, check);
}

static bool is_pursued(const struct search *search, check_id check)
{
    return check < search->goals->len && search->task->open[check] &&
           goal_of(search, check)->standing == GOAL_PURSUED;
}

static bool pursues_any(const struct search *search)
{
    FOR_EACH_ID(check, search->goals)
        if (is_pursued(search, check))
            return true;
    return false;
}

/* A solver that gives no answer although work is left will not give one later. */
static bool pause_for_solver(struct search *search)
{
    search->is_over |= budget_left(&search->task->budget) != 0;
    return false;
}

static void release(void *analysis, void *value)
{
    ((struct search *)analysis)->state_count--;
    state_unref(value);
}

static bool transfer(void *analysis, const struct cpa_state *source, uint32_t edge,
                     GPtrArray *found)
{
    struct search *search = analysis;
    if (!search->successors) {
        uint32_t target = g_array_index(search->edges, struct graph_edge, edge).target;
        search->successors = successors_new(&search->abstraction, source->value,
                                            g_array_index(search->exits, uint32_t, edge));
        successors_spare(search->successors, cpa_reached(search->run, target));
    }
    if (!successors_find(search->successors, found))
        return pause_for_solver(search);
    search->state_count += found->len;
    g_clear_pointer(&search->successors, successors_free);
    return true;
}

static enum cpa_answer stop(void *analysis, const GPtrArray *reached,
                            const struct cpa_state *successor)
{
    budget_spend(&((struct search *)analysis)->task->budget, reached->len / 32);
    for (guint index = 0; index < reached->len; index++)
        if (state_covers(((struct cpa_state *)reached->pdata[index])->value, successor->value))
            return CPA_YES;
    return CPA_NO;
}

static bool has_counter(struct search *search, const struct abstract_state *state)
{
    const GArray *live = block_live(search->abstraction.blocks, state->block);
    bool found = false;
    for (uint32_t index = 0; index < state->count && state->literals[index].value; index++)
        found |= !precision_count(search->abstraction.precision,
                                  term_array_at(live, state->literals[index].rank),
                                  state->literals[index].value);
    return found;
}

static enum answer find_failure(struct search *search, struct abstract_state *state)
{
    struct abstraction *abstraction = &search->abstraction;
    const GArray *obligations = blocks_at(abstraction->blocks, state->block)->obligations;
    g_autoptr(GArray) query = term_array_new();
    abstraction_assume(abstraction, state, query);
    term_id any = TERM_FALSE;
    FOR_EACH(struct obligation, obligation, obligations)
        if (is_pursued(search, obligation->check))
            any = term_or(abstraction->terms, any,
                          abstraction_specialise(abstraction, obligation->failure));
    term_array_add(query, any);
    enum answer answer = solver_check(abstraction->solver, term_array_data(query), query->len);
    FOR_EACH(struct obligation, obligation, obligations)
        if (answer == ANSWER_SATISFIABLE && !search->refinement &&
            is_pursued(search, obligation->check) &&
            solver_value(abstraction->solver,
                         abstraction_specialise(abstraction, obligation->failure))) {
            search->refinement = refinement_new(abstraction, state, obligation->failure);
            search->refined = obligation->check;
        }
    return answer;
}

static bool inspect(void *analysis, struct cpa_state *node)
{
    struct search *search = analysis;
    struct abstract_state *state = node->value;
    search->stalled_work = state->node ? search->stalled_work : 0;
    state->node = node;
    search->has_counters = has_counter(search, state);
    search->is_over |= search->state_count > MOST_STATES;
    if (search->has_counters || search->is_over)
        return false;
    enum answer answer = find_failure(search, state);
    return answer == ANSWER_UNKNOWN ? pause_for_solver(search) : answer == ANSWER_UNSATISFIABLE;
}

static const struct cpa predicate_cpa = {
    .release = release, .transfer = transfer, .stop = stop, .inspect = inspect};

static void restart_tree(struct search *search)
{
    const struct blocks *blocks = search->abstraction.blocks;
    g_autoptr(GArray) nothing = g_array_new(FALSE, FALSE, sizeof(struct literal));
    g_clear_pointer(&search->successors, successors_free);
    cpa_free(search->run);
    search->state_count = 1;
    search->run = cpa_new(&predicate_cpa, search, blocks->items->len, search->edges, blocks->order,
                          abstract_state_new(0, NULL, 0, nothing));
}

/* Summaries are least fixpoints: at first no call returns. */
static void restart(struct search *search)
{
    for (guint block = 0; block < search->abstraction.blocks->items->len; block++) {
        g_ptr_array_set_size(search->returns[block], 0);
        search->abstraction.summaries[block] = TERM_FALSE;
    }
    restart_tree(search);
}

static void add_edges(struct search *search, uint32_t block)
{
    const GArray *exits = blocks_at(search->abstraction.blocks, block)->exits;
    for (uint32_t exit = 0; exit < exits->len; exit++) {
        struct graph_edge edge = {block, g_array_index(exits, struct block_exit, exit).target};
        g_array_append_val(search->edges, edge);
        g_array_append_val(search->exits, exit);
    }
}

struct search *abstract_search_new(struct task *task, const struct blocks *blocks,
                                   const GArray *checks, bool tracks_values)
{
    guint block_count = blocks->items->len;
    struct search *search = g_new(struct search, 1);
    *search =
        (struct search){.abstraction = {.task = task,
                                        .terms = task->terms,
                                        .blocks = blocks,
                                        .solver = solver_new(task->smt, task->terms, &task->budget),
                                        .precision = precision_new(blocks, tracks_values),
                                        .summaries = g_new(term_id, block_count)},
                        .task = task,
                        .goals = g_array_new(FALSE, TRUE, sizeof(struct goal)),
                        .quota = FIRST_QUOTA,
                        .edges = g_array_new(FALSE, FALSE, sizeof(struct graph_edge)),
                        .exits = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                        .returns = g_new(GPtrArray *, block_count)};
    FOR_EACH(check_id, check, checks) {
        g_array_set_size(search->goals, MAX(search->goals->len, *check + 1));
        goal_of(search, *check)->standing = GOAL_PURSUED;
    }
    for (uint32_t block = 0; block < block_count; block++) {
        add_edges(search, block);
        search->returns[block] = g_ptr_array_new_with_free_func(state_unref);
    }
    restart(search);
    return search;
}

void abstract_search_free(struct search *search)
{
    if (!search)
        return;
    successors_free(search->successors);
    refinement_free(search->refinement);
    cpa_free(search->run);
    for (guint block = 0; block < search->abstraction.blocks->items->len; block++)
        g_ptr_array_unref(search->returns[block]);
    g_free(search->returns);
    g_clear_pointer(&search->invariant, g_array_unref);
    g_array_unref(search->goals);
    g_array_unref(search->edges);
    g_array_unref(search->exits);
    solver_free(search->abstraction.solver);
    precision_free(search->abstraction.precision);
    g_free(search->abstraction.summaries);
    term_map_release(&search->abstraction.values);
    term_map_release(&search->abstraction.scratch);
    g_free(search);
}

void search_suggest(struct search *search, const GArray *predicates)
{
    FOR_EACH(struct candidate, predicate, predicates)
        precision_add(search->abstraction.precision, predicate->block, predicate->fact);
}

/* Takes up the postponed checks again, with more patience. */
static void resume_postponed(struct search *search)
{
    FOR_EACH(struct goal, goal, search->goals)
        if (goal->standing == GOAL_POSTPONED)
            *goal = (struct goal){.standing = GOAL_PURSUED};
    search->quota *= 2;
    search->is_over = !pursues_any(search);
    restart(search);
}

static bool has_summaries(const struct search *search)
{
    for (guint block = 0; block < search->abstraction.blocks->items->len; block++)
        if (search->returns[block]->len)
            return true;
    return false;
}

/* The predicates that it has piled up would slow the other checks down. */
static void postpone(struct search *search, struct goal *goal)
{
    goal->standing = GOAL_POSTPONED;
    if (!pursues_any(search))
        return;
    FOR_EACH(struct goal, other, search->goals)
        other->refinements = 0;
    precision_forget(search->abstraction.precision);
    restart(search);
}

static void refine(struct search *search)
{
    uint32_t open_before = search->task->open_count;
    enum refinement_end end = refinement_advance(search->refinement);
    if (end == REFINEMENT_PAUSED) {
        pause_for_solver(search);
        return;
    }
    struct goal *goal = goal_of(search, search->refined);
    struct abstract_state *pivot =
        end == REFINEMENT_SPURIOUS ? refinement_pivot(search->refinement) : NULL;
    g_clear_pointer(&search->refinement, refinement_free);
    if (!pivot && search->task->open_count == open_before)
        goal->standing = GOAL_DROPPED;
    if (pivot && ++goal->refinements >= search->quota)
        postpone(search, goal);
    else if (pivot && (precision_drop_counters(search->abstraction.precision, true) ||
                       has_summaries(search)))
        restart(search);
    else if (pivot)
        cpa_prune(search->run, pivot->node);
}

/* Adds the state to those kept, unless one covers it, and removes those that it covers. */
static bool keep_uncovered(GPtrArray *kept, struct abstract_state *state)
{
    for (guint index = 0; index < kept->len; index++)
        if (state_covers(kept->pdata[index], state))
            return false;
    for (guint index = kept->len; index-- > 0;)
        if (state_covers(state, kept->pdata[index]))
            g_ptr_array_remove_index_fast(kept, index);
    g_ptr_array_add(kept, state_ref(state));
    return true;
}

static bool gather(const struct search *search, uint32_t block, GPtrArray *kept)
{
    const GPtrArray *reached = cpa_reached(search->run, block);
    bool grew = false;
    for (guint index = 0; index < reached->len; index++)
        grew |= keep_uncovered(kept, ((struct cpa_state *)reached->pdata[index])->value);
    return grew;
}

static bool grow_summaries(struct search *search)
{
    const struct blocks *blocks = search->abstraction.blocks;
    bool grew = false;
    for (uint32_t block = 0; block < blocks->items->len; block++) {
        if (!model_node(blocks->model, blocks_at(blocks, block)->node)->is_shared_exit ||
            !gather(search, block, search->returns[block]))
            continue;
        g_autoptr(GArray) facts = term_array_new();
        states_describe(search->task->terms, search->returns[block], facts);
        term_id *summary = &search->abstraction.summaries[block];
        *summary = TERM_TRUE;
        FOR_EACH(term_id, fact, facts)
            *summary = term_and(search->task->terms, *summary, *fact);
        grew = true;
    }
    return grew;
}

static GArray *describe_tree(const struct search *search)
{
    GArray *invariant = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (uint32_t block = 1; block < search->abstraction.blocks->items->len; block++) {
        g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(state_unref);
        g_autoptr(GArray) facts = term_array_new();
        uint32_t large = abstraction_pool_block(&search->abstraction, block);
        if (large == NOT_REACHED)
            continue;
        gather(search, block, states);
        states_describe(search->task->terms, states, facts);
        FOR_EACH(term_id, fact, facts) {
            struct candidate candidate = {large, *fact};
            g_array_append_val(invariant, candidate);
        }
    }
    return invariant;
}

/* The pool gives up facts that are too hard for the work at hand. These are known to be inductive,
   so all of them are offered again in a later slice. False until then. */
static bool offer(struct search *search)
{
    g_autoptr(GArray) candidates = g_array_copy(search->invariant);
    bool is_checked = pool_offer(search->task->pool, candidates, "predicate");
    if (pursues_any(search) && (!is_checked || ++search->offers < MOST_OFFERS))
        return false;
    g_clear_pointer(&search->invariant, g_array_unref);
    search->offers = 0;
    FOR_EACH(struct goal, goal, search->goals)
        if (goal->standing == GOAL_PURSUED)
            goal->standing = GOAL_DROPPED;
    return true;
}

uint64_t abstract_search_stalled_work(const struct search *search)
{
    return search->invariant ? 0 : search->stalled_work;
}

bool abstract_search_has_invariant(const struct search *search)
{
    return search->invariant;
}

static void explore(struct search *search)
{
    if (cpa_advance(search->run, &search->task->budget)) {
        if (grow_summaries(search))
            restart_tree(search);
        else
            search->invariant = describe_tree(search);
    } else if (search->has_counters) {
        search->has_counters = false;
        precision_drop_counters(search->abstraction.precision, false);
        restart(search);
    }
}

bool abstract_search_advance(struct search *search)
{
    search->stalled_work += budget_left(&search->task->budget);
    while (!search->is_over && budget_left(&search->task->budget)) {
        if (search->refinement && !is_pursued(search, search->refined))
            g_clear_pointer(&search->refinement, refinement_free);
        if (search->invariant && !offer(search))
            break;
        if (search->refinement)
            refine(search);
        else if (pursues_any(search))
            explore(search);
        else
            resume_postponed(search);
    }
    return !search->is_over;
}
