/* Lets the lanes take turns on a query, with limits that grow until one of them answers. */
#include "analysis/smt/solver.h"

#include "analysis/smt/cases.h"
#include "analysis/smt/lemmas.h"
#include "analysis/smt/valuation.h"

enum {
    FIRST_LIMIT = 30000,
    GROWTH = 4,
    MOST_CASES = 8,
    LARGEST_INTAKE = 30000000, /* a larger query would not fit in memory */
    /* The lane that answered last gets this many times the others' share. */
    FAVOUR = 3
};

struct solver {
    struct smt *smt;
    struct terms *terms;
    struct budget *budget;
    struct lane *lanes[LANE_COUNT];
    enum lane_kind favourite;
    uint64_t first_limit;
    bool needs_more_budget; /* a lane could not even take in the current query */
    struct valuation *valuation;
    GArray *conjuncts; /* the query's, and then lemmas about arrays and products */
};

struct solver *solver_new(struct smt *smt, struct terms *terms, struct budget *budget)
{
    struct solver *solver = g_new0(struct solver, 1);
    solver->smt = smt;
    solver->terms = terms;
    solver->budget = budget;
    solver->first_limit = FIRST_LIMIT;
    solver->valuation = valuation_new(terms);
    solver->conjuncts = term_array_new();
    return solver;
}

void solver_free(struct solver *solver)
{
    if (!solver)
        return;
    for (int kind = 0; kind < LANE_COUNT; kind++)
        lane_free(solver->lanes[kind]);
    valuation_free(solver->valuation);
    g_array_unref(solver->conjuncts);
    g_free(solver);
}

static bool all_hold(struct solver *solver, const term_id *terms, uint32_t count)
{
    for (uint32_t index = 0; index < count; index++)
        if (!valuation_value(solver->valuation, terms[index]))
            return false;
    return true;
}

static bool model_holds(struct solver *solver, const struct query *query)
{
    return all_hold(solver, query->conjuncts, query->count) &&
           all_hold(solver, query->assumptions, query->assumption_count);
}

/* False when they add nothing. */
static bool add_lemmas(struct solver *solver, const GArray *lemmas, struct query *query)
{
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, lemma, lemmas)
        all = term_and(solver->terms, all, *lemma);
    FOR_EACH(term_id, conjunct, solver->conjuncts)
        if (*conjunct == all)
            return false;
    if (all == TERM_TRUE)
        return false;
    term_array_add(solver->conjuncts, all);
    query->conjuncts = (const term_id *)(void *)solver->conjuncts->data;
    query->count = solver->conjuncts->len;
    return true;
}

static void find_product_lemmas(struct solver *solver, GArray *lemmas)
{
    struct sketch sketch;
    sketch_init(&sketch, solver->terms, solver->lanes[LANE_INTEGERS]);
    g_array_set_size(lemmas, 0);
    algebra_lemmas(&sketch, solver->budget, lemmas);
    bound_lemmas(&sketch, solver->budget, lemmas);
    sketch_release(&sketch);
}

/* Clears `*useful` when more work in this lane cannot settle the query. */
static enum answer try_lane(struct solver *solver, enum lane_kind kind, struct query *query,
                            uint64_t limit, bool *useful)
{
    if (!solver->lanes[kind])
        solver->lanes[kind] = lane_new(solver->smt, solver->terms, kind);
    struct lane *lane = solver->lanes[kind];
    struct budget *budget = solver->budget;
    uint64_t intake = lane_intake(lane, query);
    if (intake > MIN(budget_left(budget), LARGEST_INTAKE)) {
        solver->needs_more_budget |= intake <= LARGEST_INTAKE;
        *useful = false;
    }
    if (!*useful || (kind != LANE_INTEGERS && intake > 2 * limit))
        return ANSWER_UNKNOWN;
    uint64_t end = budget->spent + MIN(MAX(limit, 2 * intake), budget_left(budget));
    for (int cases = 0; budget->spent < end;) {
        enum answer answer = lane_check(lane, query, end - budget->spent, &budget->spent);
        if (answer == ANSWER_UNKNOWN)
            *useful = budget->spent >= end;
        if (answer != ANSWER_SATISFIABLE)
            return answer;
        g_autoptr(GArray) lemmas = term_array_new();
        valuation_load(solver->valuation, lane, lemmas);
        budget_spend(budget, lane_terms(lane)->len);
        if (model_holds(solver, query))
            return ANSWER_SATISFIABLE;
        if (kind == LANE_INTEGERS)
            find_product_lemmas(solver, lemmas);
        bool is_refined = add_lemmas(solver, lemmas, query);
        if (!is_refined && kind == LANE_INTEGERS && cases++ < MOST_CASES) {
            g_array_set_size(lemmas, 0);
            case_lemmas(solver->terms, lane, solver->valuation, lemmas);
            is_refined = add_lemmas(solver, lemmas, query);
        }
        if (!is_refined) {
            *useful = false;
            break;
        }
    }
    return ANSWER_UNKNOWN;
}

static uint32_t flags_of(const struct terms *terms, const struct query *query)
{
    uint32_t flags = 0;
    for (uint32_t index = 0; index < query->count; index++)
        flags |= term_get(terms, query->conjuncts[index]).flags;
    for (uint32_t index = 0; index < query->assumption_count; index++)
        flags |= term_get(terms, query->assumptions[index]).flags;
    return flags;
}

/* Only the integer lane can reason about polynomials, so it must get a turn. */
static bool would_starve_algebra(const struct solver *solver, const struct query *query)
{
    uint32_t flags = flags_of(solver->terms, query);
    return solver->favourite != LANE_INTEGERS && flags & TERM_HAS_NONLINEAR &&
           !(flags & TERM_HAS_FLOAT) && solver->first_limit * FAVOUR >= budget_left(solver->budget);
}

static enum answer race(struct solver *solver, struct query *query, GArray *core)
{
    bool useful[LANE_COUNT] = {true, !(flags_of(solver->terms, query) & TERM_HAS_FLOAT), true};
    solver->needs_more_budget = false;
    if (would_starve_algebra(solver, query)) {
        enum answer answer = try_lane(solver, LANE_INTEGERS, query, budget_left(solver->budget) / 3,
                                      &useful[LANE_INTEGERS]);
        if (answer == ANSWER_UNSATISFIABLE && core)
            lane_core(solver->lanes[LANE_INTEGERS], query, core);
        if (answer != ANSWER_UNKNOWN)
            return answer;
    }
    for (uint64_t limit = solver->first_limit; useful[0] || useful[1] || useful[2];
         limit *= GROWTH) {
        for (int turn = 0; turn < LANE_COUNT; turn++) {
            enum lane_kind kind = (solver->favourite + turn) % LANE_COUNT;
            if (!budget_left(solver->budget))
                return ANSWER_UNKNOWN;
            if (!useful[kind])
                continue;
            uint64_t before = solver->budget->spent;
            enum answer answer =
                try_lane(solver, kind, query, turn ? limit : limit * FAVOUR, &useful[kind]);
            if (answer == ANSWER_UNKNOWN)
                continue;
            if (answer == ANSWER_UNSATISFIABLE && core)
                lane_core(solver->lanes[kind], query, core);
            /* Starting from scratch is slow, so that lane stays first only for hard queries. */
            uint64_t cost = solver->budget->spent - before;
            solver->favourite = kind == LANE_WHOLE && cost < FIRST_LIMIT ? LANE_INTEGERS : kind;
            solver->first_limit = MAX(MAX(FIRST_LIMIT, cost), solver->first_limit / 2);
            return answer;
        }
    }
    /* An empty budget tells the caller that it may ask again with a larger one. */
    if (solver->needs_more_budget)
        budget_spend(solver->budget, budget_left(solver->budget));
    return ANSWER_UNKNOWN;
}

enum answer solver_check_assuming(struct solver *solver, const term_id *conjuncts, uint32_t count,
                                  const term_id *assumptions, uint32_t assumption_count,
                                  GArray *core)
{
    budget_spend(solver->budget, 1 + count / 16);
    g_array_set_size(solver->conjuncts, 0);
    for (uint32_t index = 0; index < count; index++) {
        if (conjuncts[index] == TERM_FALSE)
            return ANSWER_UNSATISFIABLE;
        if (conjuncts[index] != TERM_TRUE)
            term_array_add(solver->conjuncts, conjuncts[index]);
    }
    struct query query = {.conjuncts = (const term_id *)(void *)solver->conjuncts->data,
                          .count = solver->conjuncts->len,
                          .assumptions = assumptions,
                          .assumption_count = assumption_count};
    if (query.count || assumption_count)
        return race(solver, &query, core);
    valuation_load(solver->valuation, NULL, NULL);
    return ANSWER_SATISFIABLE;
}

enum answer solver_check(struct solver *solver, const term_id *conjuncts, uint32_t count)
{
    return solver_check_assuming(solver, conjuncts, count, NULL, 0, NULL);
}

wide_bits solver_value(struct solver *solver, term_id term)
{
    return valuation_value(solver->valuation, term);
}

void solver_elements(struct solver *solver, term_id array, GArray *elements)
{
    valuation_elements(solver->valuation, array, elements);
}
