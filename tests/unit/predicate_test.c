#include "analysis/predicate/projection.h"
#include "analysis/predicate/state.h"

struct fixture {
    struct terms *terms;
    struct smt *smt;
    struct budget budget;
    struct solver *solver;
    term_id x, y, input;
};

static void set_up(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    fixture->terms = terms_new();
    fixture->smt = smt_new();
    fixture->budget = (struct budget){.limit = WORK_PER_SECOND};
    fixture->solver = solver_new(fixture->smt, fixture->terms, &fixture->budget);
    fixture->x = term_variable(fixture->terms, 32, true);
    fixture->y = term_variable(fixture->terms, 32, true);
    fixture->input = term_variable(fixture->terms, 32, true);
}

static void tear_down(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    solver_free(fixture->solver);
    smt_free(fixture->smt);
    terms_free(fixture->terms);
}

static void assert_equivalent(struct fixture *fixture, const GArray *conjuncts, term_id expected)
{
    term_id all = TERM_TRUE;
    FOR_EACH(term_id, conjunct, conjuncts)
        all = term_and(fixture->terms, all, *conjunct);
    term_id differ = term_xor(fixture->terms, all, expected);
    g_assert_cmpint(solver_check(fixture->solver, &differ, 1), ==, ANSWER_UNSATISFIABLE);
}

/* Projects onto x and y, at a model in which `choice` holds too. */
static void assert_projection(struct fixture *fixture, term_id formula, term_id choice,
                              term_id expected)
{
    g_autoptr(GArray) kept = term_array_new();
    g_autoptr(GArray) conjuncts = term_array_new();
    g_autoptr(GArray) literals = term_array_new();
    term_array_add(kept, fixture->x);
    term_array_add(kept, fixture->y);
    term_array_add(conjuncts, formula);
    g_assert_cmpint(solver_check(fixture->solver, (term_id[]){formula, choice}, 2), ==,
                    ANSWER_SATISFIABLE);
    project(fixture->terms, fixture->solver, conjuncts, kept, literals);
    assert_equivalent(fixture, literals, expected);
}

static void test_equation(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id formula =
        term_and(terms, term_equal(terms, term_add_constant(terms, fixture->input, 3), fixture->x),
                 term_less(terms, fixture->input, fixture->y, true));
    assert_projection(fixture, formula, TERM_TRUE,
                      term_less(terms, term_add_constant(terms, fixture->x, -3), fixture->y, true));
}

static void test_bounds(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id formula = term_and(terms, term_less_equal(terms, fixture->x, fixture->input, true),
                               term_less_equal(terms, fixture->input, fixture->y, true));
    assert_projection(fixture, formula, TERM_TRUE,
                      term_less_equal(terms, fixture->x, fixture->y, true));
}

static void test_branch(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id taken = term_equal_constant(terms, fixture->input, 7);
    term_id formula = term_equal_constant(terms, term_if(terms, taken, fixture->x, fixture->y), 5);
    assert_projection(fixture, formula, taken, term_equal_constant(terms, fixture->x, 5));
    assert_projection(fixture, formula, term_not(terms, taken),
                      term_equal_constant(terms, fixture->y, 5));
}

/* A negative number leaves its variable unknown. */
static struct abstract_state *state_of(struct fixture *fixture, int x, int y)
{
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(struct literal));
    for (uint32_t rank = 0; rank < 2; rank++) {
        term_id value = term_constant(fixture->terms, 32, rank ? y : x);
        struct literal literal = {
            rank, term_equal(fixture->terms, rank ? fixture->y : fixture->x, value), value};
        if ((rank ? y : x) >= 0)
            g_array_append_val(literals, literal);
    }
    return abstract_state_new(1, NULL, 0, literals);
}

static void test_states(struct fixture *fixture, gconstpointer unused G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(state_unref);
    g_autoptr(GArray) facts = term_array_new();
    states_describe(terms, states, facts);
    assert_equivalent(fixture, facts, TERM_FALSE);

    g_ptr_array_add(states, state_of(fixture, 1, 5));
    g_ptr_array_add(states, state_of(fixture, 2, 5));
    g_array_set_size(facts, 0);
    states_describe(terms, states, facts);
    term_id five = term_equal_constant(terms, fixture->y, 5);
    g_assert_cmpuint(term_array_at(facts, 0), ==, five);
    assert_equivalent(fixture, facts,
                      term_and(terms, five,
                               term_or(terms, term_equal_constant(terms, fixture->x, 1),
                                       term_equal_constant(terms, fixture->x, 2))));

    g_ptr_array_add(states, state_of(fixture, -1, 5));
    g_assert_true(state_covers(states->pdata[2], states->pdata[0]));
    g_assert_false(state_covers(states->pdata[0], states->pdata[2]));
    g_assert_false(state_covers(states->pdata[0], states->pdata[1]));
    g_array_set_size(facts, 0);
    states_describe(terms, states, facts);
    assert_equivalent(fixture, facts, five);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/projection/equation", struct fixture, NULL, set_up, test_equation, tear_down);
    g_test_add("/projection/bounds", struct fixture, NULL, set_up, test_bounds, tear_down);
    g_test_add("/projection/branch", struct fixture, NULL, set_up, test_branch, tear_down);
    g_test_add("/states/cover-and-describe", struct fixture, NULL, set_up, test_states, tear_down);
    return g_test_run();
}
