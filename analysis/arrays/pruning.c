#include "analysis/arrays/pruning.h"

#include "analysis/arrays/cube.h"
#include "analysis/cfa/id_set.h"
#include "analysis/engine/pool.h"

enum {
    WORK_PER_QUESTION = 30000,
    /* A hazard is dealt with in one piece, which may run this far past the slice. */
    MOST_OVERRUN = 60000,
    WORK_PER_OBLIGATION = 8
};

struct pruner {
    struct task *task;
    struct solver *solver;
    GHashTable *givens; /* answers of is_given, by block and literal */
};

struct pruner *pruner_new(struct task *task)
{
    struct pruner *pruner = g_new(struct pruner, 1);
    *pruner = (struct pruner){task, solver_new(task->smt, task->terms, &task->budget),
                              g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return pruner;
}

void pruner_free(struct pruner *pruner)
{
    solver_free(pruner->solver);
    g_hash_table_unref(pruner->givens);
    g_free(pruner);
}

bool pruner_allows(struct pruner *pruner, uint32_t block, struct hazard hazard)
{
    struct task *task = pruner->task;
    term_id remedy = quantifiers_goal(pool_quantifiers(task->pool), hazard.remedy, hazard.cube);
    term_id facts = TERM_TRUE;
    FOR_EACH(term_id, fact, pool_facts(task->pool, block))
        facts = term_and(task->terms, facts, *fact);
    term_id query[] = {facts, hazard.cube, term_not(task->terms, remedy)};
    uint64_t limit = task->budget.limit;
    task->budget.limit = MIN(task->budget.spent + WORK_PER_QUESTION, limit + MOST_OVERRUN);
    enum answer answer = solver_check(pruner->solver, query, G_N_ELEMENTS(query));
    task->budget.limit = limit;
    return answer != ANSWER_UNSATISFIABLE;
}

/* Whether some check fails exactly where the literal does, on the way to the other literals. */
static bool is_earlier_check(struct pruner *pruner, const struct loop *loop, term_id literal,
                             const GArray *literals)
{
    struct terms *terms = pruner->task->terms;
    term_id opposite = term_not(terms, literal);
    FOR_EACH(struct obligation, obligation, blocks_at(loop->blocks, loop->head)->obligations) {
        budget_spend(&pruner->task->budget, WORK_PER_OBLIGATION);
        g_autoptr(GArray) failing = cube_literals(terms, obligation->failure);
        bool is_on_the_way = id_set_has(failing, opposite);
        FOR_EACH(term_id, other, failing)
            is_on_the_way = is_on_the_way && (*other == opposite || id_set_has(literals, *other) ||
                                              id_set_has(loop->range, term_not(terms, *other)));
        if (is_on_the_way)
            return true;
    }
    return false;
}

/* A bound on a counter stays, as it will have to bound an index. */
static bool is_given(struct pruner *pruner, const struct loop *loop, term_id literal)
{
    struct task *task = pruner->task;
    if (quantifiers_in(pool_quantifiers(task->pool), literal) ||
        mentions_any(task->terms, literal, loop->counted))
        return false;
    gint64 key = (gint64)loop->head << 32 | literal;
    gpointer answer;
    if (!g_hash_table_lookup_extended(pruner->givens, &key, NULL, &answer)) {
        struct hazard opposite = {term_not(task->terms, literal), TERM_FALSE};
        answer = GINT_TO_POINTER(!pruner_allows(pruner, loop->head, opposite));
        g_hash_table_insert(pruner->givens, g_memdup2(&key, sizeof key), answer);
    }
    return answer;
}

term_id pruner_essentials(struct pruner *pruner, const struct loop *loop, term_id cube)
{
    struct terms *terms = pruner->task->terms;
    g_autoptr(GArray) literals = cube_literals(terms, cube);
    g_autoptr(GArray) kept = term_array_new();
    FOR_EACH(term_id, literal, literals)
        if (has_reads(terms, *literal) ? !is_earlier_check(pruner, loop, *literal, literals)
                                       : !is_given(pruner, loop, *literal))
            term_array_add(kept, *literal);
    return cube_of(terms, kept);
}
