#include "analysis/engine/pool.h"

enum {
    /* One query may use this much, or its part of what an offer starts with. */
    LEAST_QUERY_WORK = 40000,
    LEAST_QUANTIFIED_WORK = 250000,
    QUERIES_PER_OFFER = 6,
    TERM_STEPS_PER_WORK = 4
};

struct shelf {
    GArray *facts, *quantified;
    GArray *proposed;   /* of term_id: the candidates that stand, during an offer */
    GArray *dependents; /* of uint32_t: the blocks that skip a call which ends here */
    bool *discharged;   /* by obligation */
    bool needs_checking, needs_proving;
};

struct pool {
    struct task *task;
    struct solver *solver;
    struct quantifiers *quantifiers;
    struct shelf *shelves;
    uint32_t count, size, timeouts;
    uint32_t *undischarged; /* by check: how many blocks may still fail it */
    GHashTable *known;      /* the admitted facts, by block and term */
    struct term_map map;
    uint64_t query_work;
};

static uint32_t exit_block(const struct pool *pool, const struct application *application)
{
    return pool->task->blocks->block_of_node[application->exit] - 1;
}

struct pool *pool_new(struct task *task)
{
    struct pool *pool = g_new(struct pool, 1);
    *pool =
        (struct pool){.task = task,
                      .solver = solver_new(task->smt, task->terms, &task->budget),
                      .quantifiers = quantifiers_new(task->terms),
                      .shelves = g_new0(struct shelf, task->blocks->items->len),
                      .count = task->blocks->items->len,
                      .undischarged = g_new0(uint32_t, task->program->unit->checks->len),
                      .known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    for (uint32_t index = 0; index < pool->count; index++) {
        const GArray *obligations = blocks_at(task->blocks, index)->obligations;
        pool->shelves[index] = (struct shelf){.facts = term_array_new(),
                                              .quantified = term_array_new(),
                                              .proposed = term_array_new(),
                                              .dependents = g_array_new(FALSE, FALSE, sizeof index),
                                              .discharged = g_new0(bool, obligations->len),
                                              .needs_proving = true};
        FOR_EACH(struct obligation, obligation, obligations)
            pool->undischarged[obligation->check]++;
    }
    for (uint32_t index = 0; index < pool->count; index++)
        FOR_EACH(struct application, application, blocks_at(task->blocks, index)->applications)
            g_array_append_val(pool->shelves[exit_block(pool, application)].dependents, index);
    return pool;
}

void pool_free(struct pool *pool)
{
    for (uint32_t index = 0; index < pool->count; index++) {
        g_array_unref(pool->shelves[index].facts);
        g_array_unref(pool->shelves[index].quantified);
        g_array_unref(pool->shelves[index].proposed);
        g_array_unref(pool->shelves[index].dependents);
        g_free(pool->shelves[index].discharged);
    }
    solver_free(pool->solver);
    quantifiers_free(pool->quantifiers);
    term_map_release(&pool->map);
    g_hash_table_unref(pool->known);
    g_free(pool->undischarged);
    g_free(pool->shelves);
    g_free(pool);
}

struct quantifiers *pool_quantifiers(const struct pool *pool)
{
    return pool->quantifiers;
}

const GArray *pool_facts(const struct pool *pool, uint32_t block)
{
    return pool->shelves[block].facts;
}

uint32_t pool_timeouts(const struct pool *pool)
{
    return pool->timeouts;
}

uint32_t pool_size(const struct pool *pool)
{
    return pool->size;
}

static term_id conjunction(struct terms *terms, const GArray *parts)
{
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, part, parts)
        all = term_and(terms, all, *part);
    return all;
}

static term_id unquantified(struct pool *pool, const GArray *facts)
{
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, fact, facts)
        if (!quantifiers_in(pool->quantifiers, *fact))
            all = term_and(pool->task->terms, all, *fact);
    return all;
}

/* What the block's quantified facts and candidates say that may bear on the topics. */
static term_id instances_for(struct pool *pool, uint32_t block, const GArray *topics)
{
    const struct shelf *shelf = &pool->shelves[block];
    g_autoptr(GArray) facts = g_array_copy(shelf->quantified);
    FOR_EACH(term_id, fact, shelf->proposed)
        if (quantifiers_in(pool->quantifiers, *fact))
            term_array_add(facts, *fact);
    if (!facts->len)
        return TERM_TRUE;
    uint64_t steps = pool->task->terms->steps;
    term_id instances = quantifiers_assume(pool->quantifiers, facts, topics);
    budget_spend(&pool->task->budget, (pool->task->terms->steps - steps) / TERM_STEPS_PER_WORK);
    return instances;
}

/* The block's own facts or candidates, and those of the calls that it skips. */
static void add_hypotheses(struct pool *pool, uint32_t block, bool are_proposed, GArray *conjuncts)
{
    struct terms *terms = pool->task->terms;
    const struct shelf *shelf = &pool->shelves[block];
    if (are_proposed)
        term_array_add(conjuncts, unquantified(pool, shelf->proposed));
    else
        g_array_append_vals(conjuncts, shelf->facts->data, shelf->facts->len);
    FOR_EACH(struct application, application, blocks_at(pool->task->blocks, block)->applications) {
        const struct shelf *callee = &pool->shelves[exit_block(pool, application)];
        term_id summary = unquantified(pool, are_proposed ? callee->proposed : callee->facts);
        assignments_to_map(application->actuals, &pool->map);
        if (summary != TERM_TRUE)
            term_array_add(conjuncts, term_implies(terms, application->guard,
                                                   term_substitute(terms, summary, &pool->map)));
    }
}

void pool_assumptions(struct pool *pool, uint32_t block, GArray *conjuncts)
{
    add_hypotheses(pool, block, false, conjuncts);
}

/* Whether one of the goals can be false while the block runs and `guard` holds. */
static enum answer ask(struct pool *pool, uint32_t block, term_id guard, GArray *goals)
{
    struct task *task = pool->task;
    g_autoptr(GArray) facts = term_array_new();
    g_autoptr(GArray) query = term_array_new();
    add_hypotheses(pool, block, false, facts);
    term_array_add(query, conjunction(task->terms, facts));
    term_array_add(query, guard);
    add_hypotheses(pool, block, true, query);
    g_autoptr(GArray) topics = g_array_copy(goals);
    term_array_add(topics, guard);
    term_id instances = instances_for(pool, block, topics);
    term_array_add(query, instances);
    term_array_add(query, term_not(task->terms, conjunction(task->terms, goals)));
    uint64_t limit = task->budget.limit;
    uint64_t work = MAX(pool->query_work, instances == TERM_TRUE ? 0 : LEAST_QUANTIFIED_WORK);
    task->budget.limit = MIN(limit, task->budget.spent + work);
    enum answer answer = solver_check(pool->solver, &g_array_index(query, term_id, 0), query->len);
    task->budget.limit = limit;
    pool->timeouts += answer == ANSWER_UNKNOWN && budget_left(&task->budget);
    return answer;
}

static void unsettle(struct pool *pool, uint32_t block, bool is_for_proving)
{
    struct shelf *shelf = &pool->shelves[block];
    *(is_for_proving ? &shelf->needs_proving : &shelf->needs_checking) = true;
    FOR_EACH(uint32_t, dependent, shelf->dependents) {
        struct shelf *caller = &pool->shelves[*dependent];
        *(is_for_proving ? &caller->needs_proving : &caller->needs_checking) = true;
    }
}

/* `goals` are the target's candidates, as they read before the exit. */
static void drop_candidate(struct pool *pool, uint32_t block, GArray *goals, guint index)
{
    g_array_remove_index(goals, index);
    g_array_remove_index(pool->shelves[block].proposed, index);
    unsettle(pool, block, false);
}

static void drop_falsified(struct pool *pool, uint32_t block, GArray *goals)
{
    for (guint index = goals->len; index-- > 0;)
        if (!solver_value(pool->solver, term_array_at(goals, index)))
            drop_candidate(pool, block, goals, index);
}

/* Too hard together, so each on its own. One that is still too hard is given up. */
static bool check_singly(struct pool *pool, uint32_t source, const struct block_exit *exit,
                         GArray *goals)
{
    for (guint index = goals->len; index-- > 0;) {
        g_autoptr(GArray) goal = term_array_new();
        term_array_add(goal, term_array_at(goals, index));
        enum answer answer = ask(pool, source, exit->guard, goal);
        if (answer == ANSWER_UNKNOWN && !budget_left(&pool->task->budget))
            return false;
        if (answer != ANSWER_UNSATISFIABLE)
            drop_candidate(pool, exit->target, goals, index);
    }
    return true;
}

/* A goal that some index satisfies becomes a choice among likely ones. */
static void choose_witnesses(struct pool *pool, uint32_t source, term_id guard, GArray *goals)
{
    struct terms *terms = pool->task->terms;
    g_autoptr(GArray) no_topics = term_array_new();
    term_id known = NO_TERM;
    FOR_EACH(term_id, goal, goals) {
        if (quantifiers_in(pool->quantifiers, *goal) != FOR_SOME)
            continue;
        if (!known)
            known = term_and(terms, guard, instances_for(pool, source, no_topics));
        *goal = quantifiers_goal(pool->quantifiers, *goal, known);
    }
}

static bool check_exit(struct pool *pool, uint32_t source, const struct block_exit *exit)
{
    struct terms *terms = pool->task->terms;
    g_autoptr(GArray) goals = term_array_new();
    assignments_to_map(exit->assignments, &pool->map);
    FOR_EACH(term_id, candidate, pool->shelves[exit->target].proposed)
        term_array_add(goals, term_substitute(terms, *candidate, &pool->map));
    choose_witnesses(pool, source, exit->guard, goals);
    for (;;) {
        budget_spend(&pool->task->budget, goals->len);
        enum answer answer = ask(pool, source, exit->guard, goals);
        if (answer == ANSWER_UNSATISFIABLE)
            return true;
        if (answer == ANSWER_UNKNOWN)
            return check_singly(pool, source, exit, goals);
        drop_falsified(pool, exit->target, goals);
    }
}

static bool check_block(struct pool *pool, uint32_t block)
{
    pool->shelves[block].needs_checking = false;
    FOR_EACH(struct block_exit, exit, blocks_at(pool->task->blocks, block)->exits)
        if (pool->shelves[exit->target].proposed->len && !check_exit(pool, block, exit))
            return false;
    return true;
}

static bool find_inductive_subset(struct pool *pool)
{
    const struct order *order = pool->task->blocks->order;
    for (uint32_t block = 0; block < pool->count; block++)
        pool->shelves[block].needs_checking = true;
    for (uint32_t position = 0; position < order->count;) {
        if (!pool->shelves[order->vertex[position]].needs_checking)
            position++;
        else if (check_block(pool, order->vertex[position]))
            position = 0;
        else
            return false;
    }
    return true;
}

static gint64 key_of(struct candidate candidate)
{
    return (gint64)candidate.block << 32 | candidate.fact;
}

static bool contains(GHashTable *set, struct candidate candidate)
{
    gint64 key = key_of(candidate);
    return g_hash_table_contains(set, &key);
}

static bool insert(GHashTable *set, struct candidate candidate)
{
    gint64 key = key_of(candidate);
    return g_hash_table_add(set, g_memdup2(&key, sizeof key));
}

/* A fact about any other variable would pass for unchanged where that variable is not tracked. */
static bool is_well_formed(struct pool *pool, struct candidate candidate)
{
    const struct blocks *blocks = pool->task->blocks;
    g_autoptr(GArray) strangers = term_array_new();
    term_map_clear(&pool->map);
    FOR_EACH(term_id, variable,
             model_node(blocks->model, blocks_at(blocks, candidate.block)->node)->live)
        term_map_set(&pool->map, *variable, 1);
    term_collect_variables(pool->task->terms, candidate.fact, &pool->map, strangers);
    FOR_EACH(term_id, stranger, strangers)
        if (!quantifiers_in(pool->quantifiers, *stranger))
            return false;
    return candidate.block && candidate.fact != TERM_TRUE &&
           quantifiers_in(pool->quantifiers, candidate.fact) != (FOR_ALL | FOR_SOME);
}

static void propose(struct pool *pool, const GArray *candidates)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    FOR_EACH(struct candidate, candidate, candidates)
        if (!contains(pool->known, *candidate) && insert(seen, *candidate) &&
            is_well_formed(pool, *candidate))
            term_array_add(pool->shelves[candidate->block].proposed, candidate->fact);
}

static void admit(struct pool *pool, uint32_t block)
{
    struct shelf *shelf = &pool->shelves[block];
    FOR_EACH(term_id, fact, shelf->proposed) {
        bool is_quantified = quantifiers_in(pool->quantifiers, *fact);
        term_array_add(is_quantified ? shelf->quantified : shelf->facts, *fact);
        pool->size += !is_quantified;
    }
    unsettle(pool, block, true);
}

static void conclude_offer(struct pool *pool, GArray *candidates, bool admits)
{
    g_autoptr(GHashTable) standing =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (uint32_t block = 0; block < pool->count; block++) {
        struct shelf *shelf = &pool->shelves[block];
        FOR_EACH(term_id, fact, shelf->proposed)
            insert(admits ? pool->known : standing, (struct candidate){block, *fact});
        if (admits && shelf->proposed->len)
            admit(pool, block);
        g_array_set_size(shelf->proposed, 0);
    }
    guint kept = 0;
    FOR_EACH(struct candidate, candidate, candidates)
        if (contains(pool->known, *candidate) || contains(standing, *candidate))
            g_array_index(candidates, struct candidate, kept++) = *candidate;
    g_array_set_size(candidates, kept);
}

static struct obligation obligation_at(const struct pool *pool, uint32_t block, guint index)
{
    return g_array_index(blocks_at(pool->task->blocks, block)->obligations, struct obligation,
                         index);
}

/* Discharges those of the obligations, given by index, that cannot fail. */
static bool discharge(struct pool *pool, uint32_t block, GArray *indices)
{
    while (indices->len) {
        g_autoptr(GArray) goals = term_array_new();
        FOR_EACH(guint, index, indices)
            term_array_add(goals,
                           term_not(pool->task->terms, obligation_at(pool, block, *index).failure));
        enum answer answer = ask(pool, block, TERM_TRUE, goals);
        if (answer == ANSWER_UNKNOWN)
            return false;
        for (guint position = indices->len; position-- > 0;) {
            guint index = g_array_index(indices, guint, position);
            struct obligation obligation = obligation_at(pool, block, index);
            if (answer == ANSWER_SATISFIABLE && !solver_value(pool->solver, obligation.failure))
                continue;
            pool->shelves[block].discharged[index] = answer == ANSWER_UNSATISFIABLE;
            pool->undischarged[obligation.check] -= answer == ANSWER_UNSATISFIABLE;
            g_array_remove_index(indices, position);
        }
    }
    return true;
}

/* What is too hard now is tried again at the next offer, which may have more work at hand. */
static void prove_in_block(struct pool *pool, uint32_t block)
{
    struct shelf *shelf = &pool->shelves[block];
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint index = 0; index < blocks_at(pool->task->blocks, block)->obligations->len; index++)
        if (!shelf->discharged[index] && pool->task->open[obligation_at(pool, block, index).check])
            g_array_append_val(indices, index);
    shelf->needs_proving = !discharge(pool, block, indices);
}

bool pool_offer(struct pool *pool, GArray *candidates, const char *engine)
{
    struct task *task = pool->task;
    pool->query_work = MAX(LEAST_QUERY_WORK, budget_left(&task->budget) / QUERIES_PER_OFFER);
    propose(pool, candidates);
    bool is_inductive = find_inductive_subset(pool);
    conclude_offer(pool, candidates, is_inductive);
    if (!is_inductive)
        return false;
    bool is_finished = true;
    for (uint32_t block = pool->count; block-- > 0;) {
        if (pool->shelves[block].needs_proving)
            prove_in_block(pool, block);
        is_finished &= !pool->shelves[block].needs_proving;
    }
    FOR_EACH_ID(check, task->program->unit->checks)
        if (!pool->undischarged[check])
            task_prove_by_invariants(task, check, engine);
    return is_finished || budget_left(&task->budget);
}
