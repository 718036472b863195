/* The lemmas about products hold for all values, and settle what bit-blasting cannot. */
#include "analysis/guess/evaluator.h"
#include "analysis/smt/lemmas.h"

enum {
    NARROW = 3,
    WIDE = 6,
    VARIABLES = 3,
    ROUNDS = 400
};

struct fixture {
    struct terms *terms;
    GRand *random;
    term_id variables[VARIABLES];
};

static uint32_t below(const struct fixture *fixture, uint32_t limit)
{
    return (uint32_t)g_rand_int_range(fixture->random, 0, (gint32)limit);
}

static term_id random_comparison(const struct fixture *fixture, int depth);

static term_id random_term(const struct fixture *fixture, uint32_t width, int depth)
{
    struct terms *terms = fixture->terms;
    uint32_t kind = depth ? below(fixture, 10) : 10 + below(fixture, 4);
    if (kind == 10)
        return term_constant(terms, width, (wide_bits)below(fixture, 6) - 2);
    bool is_signed = below(fixture, 2);
    if (kind > 10)
        return term_resize(terms, fixture->variables[kind - 11], width, is_signed);
    term_id left = random_term(fixture, kind ? width : NARROW + WIDE - width, depth - 1);
    term_id right = random_term(fixture, width, (int)below(fixture, (uint32_t)depth));
    switch (kind) {
    case 0:
        return term_resize(terms, left, width, is_signed);
    case 1:
        return term_if(terms, random_comparison(fixture, 0), left, right);
    case 2:
        return term_divide(terms, left, right, is_signed);
    case 3:
    case 4:
        return term_add(terms, left, right);
    case 5:
        return term_subtract(terms, left, right);
    default:
        return term_multiply(terms, left, right);
    }
}

static term_id random_comparison(const struct fixture *fixture, int depth)
{
    uint32_t width = below(fixture, 2) ? NARROW : WIDE;
    term_id left = random_term(fixture, width, depth);
    term_id right = random_term(fixture, width, depth / 2);
    if (!depth)
        return term_less(fixture->terms, left, right, below(fixture, 2));
    if (below(fixture, 5))
        return term_equal(fixture->terms, left, right);
    return term_fits(fixture->terms, TERM_MULTIPLY_FITS, left, right, below(fixture, 2));
}

static void assert_valid(const struct fixture *fixture, term_id lemma)
{
    struct evaluator evaluator;
    evaluator_init(&evaluator, fixture->terms);
    for (uint32_t values = 0; values < 1U << NARROW * VARIABLES; values++) {
        evaluator_clear(&evaluator);
        for (int index = 0; index < VARIABLES; index++)
            evaluator_bind(&evaluator, fixture->variables[index],
                           values >> NARROW * index & wide_mask(NARROW));
        g_assert_true(evaluator_value(&evaluator, lemma) == 1);
    }
    evaluator_release(&evaluator);
}

static void test_lemmas_are_valid(void)
{
    struct fixture fixture = {terms_new(), g_rand_new_with_seed(1), {0}};
    for (int index = 0; index < VARIABLES; index++)
        fixture.variables[index] = term_variable(fixture.terms, NARROW, index % 2);
    struct smt *smt = smt_new();
    struct lane *lane = lane_new(smt, fixture.terms, LANE_INTEGERS);
    struct budget budget = {0};
    uint32_t count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        term_id conjuncts[4];
        for (int index = 0; index < 4; index++)
            conjuncts[index] = random_comparison(&fixture, index);
        conjuncts[3] = term_not(fixture.terms, conjuncts[3]);
        struct query query = {.conjuncts = conjuncts, .count = 4};
        if (lane_check(lane, &query, 20000, &budget.spent) != ANSWER_SATISFIABLE)
            continue;
        g_autoptr(GArray) lemmas = term_array_new();
        struct sketch sketch;
        sketch_init(&sketch, fixture.terms, lane);
        algebra_lemmas(&sketch, &budget, lemmas);
        bound_lemmas(&sketch, &budget, lemmas);
        sketch_release(&sketch);
        FOR_EACH(term_id, lemma, lemmas) {
            count += *lemma != TERM_TRUE;
            assert_valid(&fixture, *lemma);
        }
    }
    g_test_message("%u lemmas", count);
    g_assert_cmpuint(count, >, ROUNDS / 20);
    lane_free(lane);
    smt_free(smt);
    g_rand_free(fixture.random);
    terms_free(fixture.terms);
}

/* From 2 * sum = n * (n + 1), the same for sum + n + 1 and n + 1; but not for sum + n. */
static void test_step_of_a_sum(void)
{
    struct terms *terms = terms_new();
    struct smt *smt = smt_new();
    struct budget budget = {.limit = WORK_PER_SECOND};
    struct solver *solver = solver_new(smt, terms, &budget);
    term_id sum = term_variable(terms, 64, false), count = term_variable(terms, 64, false);
    term_id next = term_add_constant(terms, count, 1);
    for (int is_right = 1; is_right >= 0; is_right--) {
        term_id later = term_add(terms, sum, is_right ? next : count);
        term_id conjuncts[] = {
            term_equal(terms, term_add(terms, sum, sum), term_multiply(terms, count, next)),
            term_not(terms,
                     term_equal(terms, term_add(terms, later, later),
                                term_multiply(terms, next, term_add_constant(terms, next, 1))))};
        g_assert_cmpint(solver_check(solver, conjuncts, 2), ==,
                        is_right ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE);
    }
    solver_free(solver);
    smt_free(smt);
    terms_free(terms);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/algebra/lemmas-are-valid", test_lemmas_are_valid);
    g_test_add_func("/algebra/step-of-a-sum", test_step_of_a_sum);
    return g_test_run();
}
