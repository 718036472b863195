/* Instances say no more than their quantified facts do, and enough for the reads at hand. */
#include "analysis/engine/quantifiers.h"
#include "analysis/smt/solver.h"
#include "analysis/term/match.h"

struct fixture {
    struct terms *terms;
    struct smt *smt;
    struct quantifiers *quantifiers;
    term_id first, second; /* arrays of four-byte elements */
    term_id place, limit;
    GArray *facts;
};

static void set_up(struct fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    struct terms *terms = terms_new();
    *fixture = (struct fixture){.terms = terms,
                                .smt = smt_new(),
                                .quantifiers = quantifiers_new(terms),
                                .facts = term_array_new()};
    fixture->first = term_array_variable(terms, 64, 32, true);
    fixture->second = term_array_variable(terms, 64, 32, true);
    fixture->place = term_variable(terms, 32, true);
    fixture->limit = term_variable(terms, 32, true);
}

static void tear_down(struct fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_array_unref(fixture->facts);
    quantifiers_free(fixture->quantifiers);
    smt_free(fixture->smt);
    terms_free(fixture->terms);
}

static term_id scaled(struct terms *terms, term_id index, uint32_t size)
{
    return term_multiply(terms, term_resize(terms, index, 64, true),
                         term_constant(terms, 64, size));
}

static term_id is_zero(struct fixture *fixture, term_id array, term_id index)
{
    struct terms *terms = fixture->terms;
    return term_equal_constant(terms, term_select(terms, array, scaled(terms, index, 4)), 0);
}

static term_id is_below_limit(struct fixture *fixture, term_id index)
{
    return term_less(fixture->terms, index, fixture->limit, true);
}

static term_id new_index(struct fixture *fixture, enum quantifier kind)
{
    return quantifiers_index(fixture->quantifiers, kind, 32, true, TERM_TRUE);
}

static bool follows(struct fixture *fixture, term_id fact)
{
    struct quantifiers *quantifiers = fixture->quantifiers;
    g_autoptr(GArray) topics = term_array_new();
    term_id known = quantifiers_assume(quantifiers, fixture->facts, topics);
    term_id goal = quantifiers_goal(quantifiers, fact, known);
    term_array_add(topics, goal);
    term_id query[] = {quantifiers_assume(quantifiers, fixture->facts, topics),
                       term_not(fixture->terms, goal)};
    struct budget budget = {.limit = WORK_PER_SECOND};
    struct solver *solver = solver_new(fixture->smt, fixture->terms, &budget);
    enum answer answer = solver_check(solver, query, G_N_ELEMENTS(query));
    solver_free(solver);
    g_assert_cmpint(answer, !=, ANSWER_UNKNOWN);
    return answer == ANSWER_UNSATISFIABLE;
}

static void test_universal(struct fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id index = new_index(fixture, FOR_ALL);
    term_id place = fixture->place;
    term_array_add(fixture->facts, term_implies(terms, is_below_limit(fixture, index),
                                                is_zero(fixture, fixture->first, index)));
    g_assert_true(follows(fixture, term_implies(terms, is_below_limit(fixture, place),
                                                is_zero(fixture, fixture->first, place))));
    term_id next = term_add_constant(terms, index, 1);
    g_assert_true(follows(fixture, term_implies(terms, is_below_limit(fixture, next),
                                                is_zero(fixture, fixture->first, next))));
    g_assert_false(follows(fixture, term_implies(terms, is_below_limit(fixture, index),
                                                 is_zero(fixture, fixture->first, next))));
    g_assert_false(follows(fixture, is_zero(fixture, fixture->first, place)));
}

static void test_existential(struct fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id index = new_index(fixture, FOR_SOME);
    term_id in_first = is_zero(fixture, fixture->first, index);
    term_id in_second = is_zero(fixture, fixture->second, index);
    term_array_add(fixture->facts, term_and(terms, is_below_limit(fixture, index), in_first));
    term_array_add(fixture->facts, in_second);
    g_assert_true(follows(fixture, in_first));
    term_id other = quantifiers_index(fixture->quantifiers, FOR_SOME, 32, true, in_first);
    g_assert_true(
        follows(fixture, term_and(terms, in_first, is_zero(fixture, fixture->second, other))));
    /* The two facts use one variable, yet need not hold at one place. */
    g_assert_false(follows(fixture, term_and(terms, in_first, in_second)));
    g_assert_false(follows(fixture, is_zero(fixture, fixture->first, new_index(fixture, FOR_ALL))));
}

static void test_store_is_a_witness(struct fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id index = new_index(fixture, FOR_SOME);
    term_id offset = scaled(terms, fixture->place, 4);
    term_id cleared = term_store(terms, fixture->first, offset, term_constant(terms, 32, 0));
    g_assert_true(follows(fixture, is_zero(fixture, cleared, index)));

    term_array_add(fixture->facts, is_zero(fixture, fixture->first, index));
    term_id spoiled = term_store(terms, fixture->first, offset, term_constant(terms, 32, 1));
    g_assert_false(follows(fixture, is_zero(fixture, spoiled, index)));
}

static void test_match(struct fixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    struct terms *terms = fixture->terms;
    term_id row = term_variable(terms, 32, true);
    term_id column = term_variable(terms, 32, true);
    struct binding bindings[] = {{column, NO_TERM}, {row, NO_TERM}};
    term_id pattern = term_add(terms, scaled(terms, row, 400), scaled(terms, column, 4));
    term_id next = term_add_constant(terms, fixture->limit, 1);
    term_id target = term_add(terms, scaled(terms, fixture->place, 400), scaled(terms, next, 4));
    g_assert_true(term_match(terms, pattern, target, bindings, 2));
    g_assert_cmpuint(bindings[0].value, ==, next);
    g_assert_cmpuint(bindings[1].value, ==, fixture->place);
    g_assert_false(term_match(terms, pattern, term_add_constant(terms, target, 2), bindings, 2));
    g_assert_false(term_match(terms, target, pattern, bindings, 2));
    g_assert_cmpint(term_coefficient(terms, term_negate(terms, pattern), row), ==, -400);
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_test_add("/quantifiers/universal", struct fixture, NULL, set_up, test_universal, tear_down);
    g_test_add("/quantifiers/existential", struct fixture, NULL, set_up, test_existential,
               tear_down);
    g_test_add("/quantifiers/store", struct fixture, NULL, set_up, test_store_is_a_witness,
               tear_down);
    g_test_add("/quantifiers/match", struct fixture, NULL, set_up, test_match, tear_down);
    return g_test_run();
}
