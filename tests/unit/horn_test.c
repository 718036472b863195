#include "analysis/smt/horn.h"

#include "analysis/term/walk.h"

/* x = 0, y = 0; while (x < n) x += 1, y += step; */
struct loop {
    struct terms *terms;
    struct horn *horn;
    term_id x, y, n, goes_on;
    term_id start[3], next[3];
    GArray *parameters;
};

static struct loop loop_new(struct horn_settings settings, uint32_t step)
{
    struct terms *terms = terms_new();
    struct loop loop = {.terms = terms, .horn = horn_new(terms, settings)};
    loop.x = term_variable(terms, 32, true);
    loop.y = term_variable(terms, 32, true);
    loop.n = term_variable(terms, 32, true);
    term_id current[] = {loop.x, loop.y, loop.n};
    loop.parameters = g_array_append_vals(term_array_new(), current, 3);
    term_id increment = term_constant(terms, 32, step);
    loop.start[0] = loop.start[1] = term_constant(terms, 32, 0);
    loop.next[0] = term_add_constant(terms, loop.x, 1);
    loop.next[1] = term_add(terms, loop.y, increment);
    loop.start[2] = loop.next[2] = loop.n;
    loop.goes_on = term_and(terms, term_less(terms, loop.x, loop.n, true),
                            term_fits(terms, TERM_ADD_FITS, loop.y, increment, true));
    uint32_t head = horn_add_relation(loop.horn, loop.parameters);
    horn_add_clause(loop.horn, NULL, 0, TERM_TRUE, &(struct horn_atom){head, loop.start});
    horn_add_clause(loop.horn, &(struct horn_atom){head, current}, 1, loop.goes_on,
                    &(struct horn_atom){head, loop.next});
    return loop;
}

static enum answer loop_solve(struct loop *loop, term_id bad, struct budget *budget)
{
    struct horn_atom premise = {0, (const term_id *)(void *)loop->parameters->data};
    horn_add_clause(loop->horn, &premise, 1, bad, NULL);
    return horn_solve(loop->horn, budget);
}

static void loop_free(struct loop *loop)
{
    horn_free(loop->horn);
    g_array_unref(loop->parameters);
    terms_free(loop->terms);
}

static term_id after(const struct loop *loop, term_id fact, const term_id values[3])
{
    struct term_map map = {0};
    for (guint index = 0; index < 3; index++)
        term_map_set(&map, term_array_at(loop->parameters, index), values[index]);
    term_id result = term_substitute(loop->terms, fact, &map);
    term_map_release(&map);
    return result;
}

static void assert_lemmas_exclude(const struct loop *loop, term_id bad)
{
    struct terms *terms = loop->terms;
    g_autoptr(GArray) lemmas = term_array_new();
    horn_lemmas(loop->horn, 0, lemmas);
    term_id invariant = TERM_TRUE;
    FOR_EACH(term_id, lemma, lemmas)
        invariant = term_and(terms, invariant, *lemma);
    term_id escapes =
        term_and(terms, loop->goes_on, term_not(terms, after(loop, invariant, loop->next)));
    term_id flaw = term_or(terms, term_not(terms, after(loop, invariant, loop->start)),
                           term_and(terms, invariant, term_or(terms, bad, escapes)));
    struct budget budget = {.limit = WORK_PER_SECOND};
    struct smt *smt = smt_new();
    struct solver *solver = solver_new(smt, terms, &budget);
    g_assert_cmpint(solver_check(solver, &flaw, 1), ==, ANSWER_UNSATISFIABLE);
    solver_free(solver);
    smt_free(smt);
}

static void test_lemmas_are_an_invariant(void)
{
    for (int is_idealised = 0; is_idealised < 2; is_idealised++) {
        struct loop loop = loop_new((struct horn_settings){.is_idealised = is_idealised}, 3);
        struct budget budget = {.limit = WORK_PER_SECOND};
        term_id bad = term_less(loop.terms, loop.y, loop.x, true);
        g_assert_cmpint(loop_solve(&loop, bad, &budget), ==, ANSWER_SATISFIABLE);
        assert_lemmas_exclude(&loop, bad);
        loop_free(&loop);
    }
}

static void test_reachable_failure(void)
{
    struct loop loop = loop_new((struct horn_settings){0}, 3);
    struct budget budget = {.limit = WORK_PER_SECOND};
    term_id bad = term_equal_constant(loop.terms, loop.y, 9);
    g_assert_cmpint(loop_solve(&loop, bad, &budget), ==, ANSWER_UNSATISFIABLE);
    loop_free(&loop);
}

static void test_budget_holds(void)
{
    struct loop loop = loop_new((struct horn_settings){0}, 3);
    struct budget budget = {.limit = 200000};
    term_id bad = term_equal_constant(loop.terms, loop.y, 3000000);
    g_assert_cmpint(loop_solve(&loop, bad, &budget), ==, ANSWER_UNKNOWN);
    g_assert_cmpuint(budget.spent, >=, budget.limit);
    g_assert_cmpuint(budget.spent, <, 2 * budget.limit);
    loop_free(&loop);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/horn/lemmas-are-an-invariant", test_lemmas_are_an_invariant);
    g_test_add_func("/horn/reachable-failure", test_reachable_failure);
    g_test_add_func("/horn/budget-holds", test_budget_holds);
    return g_test_run();
}
